import pytest

from annotate.sheets.full import full_translation
from annotate.sheets.writers.text import as_text
from summaries.blocks import Kind
from tests.unit.sheets import papers
from tests.unit.sheets.papers import REVIEW, copy_of, line

AWKWARD = "Hb <7 & plt >50 &lt; Crohn's [x] a|b"


def read_docx(copy):
    return papers.read_docx([full_translation(copy)])


def docx_text(copy):
    return papers.docx_text([full_translation(copy)])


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


def test_a_table_stays_a_table_with_its_empty_cells():
    rows = ["項目 | 1/1 | 單位", "鉀 |  | mmol/L"]
    copy = copy_of(*(line("", row, kind=Kind.TABLE_ROW) for row in rows))
    [table] = read_docx(copy).tables
    assert [cell.text for cell in table.rows[1].cells] == ["鉀", "", "mmol/L"]
    assert rows[1] in as_text(copy)
