"""Whole summaries in many layouts give the medicines and instructions that they hold."""

import json
from pathlib import Path

import pytest

from core.files import File
from summaries.blocks import Kind
from summaries.documents import Document, prepare
from summaries.readers import read_documents
from summaries.samples import sample_summaries
from summaries.sections import Role
from summaries.splitting import sections_of
from tests.saved_as import as_docx, as_html, as_pdf, as_rtf, parts

SAMPLES = sample_summaries()


def expected(name):
    return json.loads((Path(__file__).parent / "expected" / f"{name}.json").read_text("utf-8"))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_read_whole(name):
    wanted = expected(name)
    document = prepare(Document(SAMPLES[name]))
    assert {key: str(getattr(document, key) or "") for key in wanted["patient"]} == wanted[
        "patient"
    ]
    assert list(document.allergies) == wanted["allergies"]

    blocks = [(s.setting.role, block) for s in sections_of(document) for block in s.blocks]
    medicines = [block for _, block in blocks if block.kind is Kind.MEDICINE]
    taken = [block.text for block in medicines if block.action not in ("stop", "past")]
    assert len(taken) == len(wanted["medicines"])
    for text, medicine in zip(taken, wanted["medicines"], strict=True):
        assert all(
            str(medicine[key] or "") in text for key in ("name", "strength", "amount", "days")
        )
    assert [b.text.split()[0] for b in medicines if b.action == "stop"] == wanted["stopped"]
    assert [
        block.text
        for role, block in blocks
        if block.kind is Kind.INSTRUCTION or (block.ticked and role is Role.INSTRUCTIONS)
    ] == wanted["instructions"]
    assert [block.text for _, block in blocks if block.ticked is False] == wanted["unticked"]


def orders(content):
    (document,) = read_documents(File("summary", content))
    blocks = [block for section in sections_of(document) for block in section.blocks]
    return (
        document.chart_number,
        document.allergies,
        [
            (block.kind, block.action, block.ticked, block.text.replace("|", " ").split())
            for block in blocks
            if block.kind in (Kind.MEDICINE, Kind.INSTRUCTION, Kind.BOX)
        ],
    )


@pytest.mark.parametrize("with_tables", [False, True], ids=["lines", "tables"])
@pytest.mark.parametrize("save", [as_docx, as_html, as_pdf, as_rtf])
@pytest.mark.parametrize("name", ["cesarean", "chemotherapy", "heart-failure"])
def test_each_format_gives_what_the_text_gives(name, save, with_tables):
    content = save(parts(SAMPLES[name], with_tables=with_tables))
    assert orders(content) == orders(SAMPLES[name].encode())
