import io
import json

import pytest
from django.core.management import CommandError, call_command

from summaries.models import Summary
from tests.unit.sheets.papers import pdf_pages
from translation.catalogue.models import ModelVersion
from translation.catalogue.versions import live_version, model_folder

pytestmark = pytest.mark.usefixtures("drafting_model")


@pytest.fixture
def medsum(tmp_path):
    def run(command, content, *options, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        output = io.StringIO()
        call_command(command, str(path), *options, stdout=output, stderr=io.StringIO())
        return output.getvalue().splitlines()

    return run


def test_the_papers_example_from_imported_files(medsum):
    terms = "english\tclass\tchinese\nPort-A implantation\tSURGERY\t人工血管置放術\n"
    medsum("import_terms", terms, "--approved", name="terms.tsv")
    patterns = "english\tchinese\nSURGERY was performed on DATE\t在 DATE 施行 SURGERY\n"
    medsum("import_patterns", patterns, "--approved", name="patterns.tsv")

    sentence = "Port-A implantation was performed on 2009/10/9."
    row = json.loads(*medsum("translate", sentence, "--json"))
    assert 0.5 < row.pop("confidence") <= 1
    assert row == {
        "source": sentence,
        "target": "在2009年10月9日施行人工血管置放術。",
        "flags": [],
        "kind": "sentence",
        "must_read": False,
    }


def test_a_summary_is_drafted_by_section_and_not_stored(medsum):
    lines = medsum("translate", "Chief Complaint:\nFever for 3 days. Cough.\n")
    assert lines[0] == "【主訴】"
    assert ["發燒" in lines[1], "咳嗽" in lines[2]] == [True, True]
    assert not Summary.objects.exists()


def test_the_sheet_has_every_allergy_in_chinese(medsum, tmp_path):
    summary = "Allergy: sulfasalazine\nCourse:\nHe is allergic to sulfa.\nDiet:\nAvoid salt."
    medsum("translate", summary, "--sheet", str(tmp_path / "sheet.pdf"))
    [page] = pdf_pages((tmp_path / "sheet.pdf").read_bytes())
    assert ["磺胺" in page, "sulfasalazine" in page] == [True, True]


def test_lines_are_answered_one_for_one(medsum):
    rows = map(json.loads, medsum("translate", "Fever. Cough.\n\nNausea\n", "--lines", "--json"))
    assert [row["source"] for row in rows] == ["Fever. Cough.", "", "Nausea"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", [], "empty"),
        (b"\x00\x01\x02\xff" * 50, [], "not text"),
        ("word " * 50_000, [], "limit"),
        ("word " * 2000, ["--lines"], "row 1: The sentence is longer"),
        ("Fever.", ["--engine", "other"], "no engine called"),
    ],
    ids=["empty", "binary", "long summary", "long line", "engine"],
)
def test_bad_input_is_refused_with_its_cause(medsum, content, options, cause):
    with pytest.raises(CommandError, match=cause):
        medsum("translate", content, *options)


def test_evaluate_scores_against_the_references(medsum):
    [draft] = medsum("translate", "Fever for 3 days.", "--lines")

    def scores(reference):
        row = json.dumps({"en": "Fever for 3 days.", "zh": reference})
        return json.loads(*medsum("evaluate", row, "--json"))

    assert [scores(draft)[name] for name in ("chrf", "ter")] == [100, 0]
    assert scores("完全不同的句子")["chrf"] == 0


def test_train_keeps_the_live_model_when_the_new_one_is_worse(medsum, drafting_model):
    report = medsum("train", "Fever was noted.\t發現發燒。", "--without-starter", name="pairs.tsv")
    assert "is not used" in report[0]
    assert live_version() == drafting_model


def test_train_builds_a_model_that_the_next_draft_uses(medsum):
    pairs = [
        ("Fever was zorbled.", "發燒已佐布。"),
        ("Cough was zorbled.", "咳嗽已佐布。"),
        ("Nausea was zorbled today.", "噁心今天已佐布。"),
    ]
    medsum(
        "train", "\n".join(map("\t".join, pairs)), "--without-starter", "--force", name="pairs.tsv"
    )

    assert ModelVersion.objects.count() == 2
    assert "|||" in (model_folder(live_version()) / "phrase-table.txt").read_text()
    assert medsum("translate", "Headache was zorbled.", "--lines") == ["頭痛已佐布。"]
