import io
from datetime import datetime
from types import SimpleNamespace

import docx
import pytest

from annotate.workbench.copies.layout import Patient, PatientCopy, Review
from annotate.workbench.copies.text import as_text
from annotate.workbench.copies.word import as_docx

AWKWARD = "Hb <7 & plt >50 &lt; Crohn's [x] a|b"
REVIEW = Review("李醫師", datetime(2026, 1, 2, 9, 5), 1)


def line(source, target, section="course", **more):
    number, title = {"course": (0, "住院治療經過"), "discharge_medication": (1, "出院用藥")}[
        section
    ]
    fields = {"starts_line": False, "withheld": False, "english_title": section, **more}
    return SimpleNamespace(
        source=source,
        target=target,
        section_key=section,
        section_number=number,
        chinese_title=title,
        **fields,
    )


def copy_of(*lines, review=REVIEW, bilingual=False):
    return PatientCopy("測試醫院", Patient("王小明", "A123", "7"), list(lines), review, bilingual)


def read_docx(copy):
    return docx.Document(io.BytesIO(as_docx(copy)))


def docx_text(copy):
    return "\n".join(node.text for node in read_docx(copy).element.xpath("//w:t"))


WRITERS = pytest.mark.parametrize("write", [as_text, docx_text])


@WRITERS
def test_medicines_come_first_and_the_reviewer_and_governing_record_are_named(write):
    text = write(copy_of(line("Fever.", "發燒。"), line("ASA", "ASA一顆", "discharge_medication")))
    assert text.index("出院用藥") < text.index("ASA一顆") < text.index("住院治療經過")
    assert "譯文審閱：李醫師" in text
    assert "以英文病歷為準" in text
    assert [word for word in ("Fever", "草稿", "節錄") if word in text] == []


@WRITERS
def test_withheld_text_and_its_emptied_section_appear_in_neither_language(write):
    secret = line("HIV drug", "愛滋用藥", "discharge_medication", withheld=True)
    text = write(copy_of(line("Fever.", "發燒。"), secret, bilingual=True))
    assert "Fever." in text
    assert "節錄" in text
    assert [word for word in ("HIV", "愛滋", "出院用藥") if word in text] == []


@WRITERS
def test_awkward_characters_are_unchanged(write):
    assert write(copy_of(line(AWKWARD, AWKWARD), bilingual=True)).count(AWKWARD) == 2


def test_sentences_run_on_but_numbers_never_fuse():
    copy = copy_of(
        line("a", "發燒。"),
        line("b", "血紅素10"),
        line("c", "3天後"),
        line("d", "", starts_line=True),
    )
    paragraphs = [paragraph.chinese for paragraph in copy.sections[0].paragraphs]
    assert paragraphs == ["發燒。血紅素10　3天後", "〔未翻譯〕d"]


@pytest.mark.parametrize("review", [REVIEW, None])
def test_every_docx_page_is_a4_and_has_hospital_patient_number_and_any_draft_mark(review):
    page = read_docx(copy_of(line("Fever.", "發\x0b燒。"), review=review)).sections[0]
    header = "\n".join(paragraph.text for paragraph in page.header.paragraphs)
    assert (round(page.page_width.mm), round(page.page_height.mm)) == (210, 297)
    assert all(part in header for part in ("測試醫院", "王小明", "A123"))
    assert ("草稿" in header) == (review is None)
    assert page.footer._element.xpath("//w:fldSimple/@w:instr") == ["PAGE", "NUMPAGES"]


def test_a_text_draft_is_marked_at_both_ends_and_in_each_section():
    lines = line("Fever.", "發燒。"), line("ASA", "ASA", "discharge_medication")
    assert as_text(copy_of(*lines, review=None)).count("草稿") == 4
    assert "草稿" not in as_text(copy_of(*lines))
