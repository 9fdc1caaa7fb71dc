"""Copies as an A4 docx file."""

import io
import re
from collections.abc import Sequence

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm, Pt, RGBColor
from docx.styles.style import ParagraphStyle
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from annotate.sheets.paper import Paper, Part, Table, Text

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
INK = RGBColor(0x1B, 0x25, 0x30)
GREY = RGBColor(0x40, 0x48, 0x50)
RED = RGBColor(0xB4, 0x23, 0x18)
CHINESE_FONT = "Microsoft JhengHei"
_MARGIN_MM, _WIDTH_MM = 14, 182
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_docx(papers: Sequence[Paper]) -> bytes:
    document, first = docx.Document(), papers[0]
    properties = document.core_properties
    properties.title, properties.author, properties.comments = first.title.chinese, "MedSum", ""
    _define_styles(document, 12 if first.is_dense else 14)
    _set_up_pages(document, first)
    for paper in papers:
        title = document.add_paragraph(_both(paper.title), "Heading 1")
        title.paragraph_format.page_break_before = paper is not first
        facts = "　　".join(f"{label}：{value}" for label, value in paper.facts)
        document.add_paragraph(_clean(facts), "Large" if paper.is_sheet else "Detail")
        for part in paper.parts:
            _add_part(document, part, paper.is_sheet)
        for note in paper.notes:
            last = document.add_paragraph(_both(note, "\n"), "Detail")
            last.paragraph_format.space_before = Pt(8)
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def _define_styles(document: Document, large: float) -> None:
    for name in ("Large", "Cell", "Other", "Detail", "Draft"):
        document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    for name, size, colour, before, after in [
        ("Normal", 12, INK, 0, 4),
        ("Heading 1", 18, INK, 0, 4),
        ("Heading 2", 14, INK, 7, 2),
        ("Large", large, INK, 0, 1),
        ("Cell", large - 1, INK, 0, 0),
        ("Other", 10, GREY, 0, 2),
        ("Detail", 10.5, INK, 0, 1),
        ("Draft", 13, RED, 0, 4),
        ("Header", 10, GREY, 0, 4),
        ("Footer", 10, GREY, 0, 0),
    ]:
        style: ParagraphStyle = document.styles[name]
        style.font.size, style.font.color.rgb = Pt(size), colour
        style.paragraph_format.space_before = Pt(before)
        style.paragraph_format.space_after = Pt(after)
        # Word gives a Chinese font's lines nearly twice their height.
        style.paragraph_format.line_spacing = Pt(size * 1.3)
        run_properties = style.element.get_or_add_rPr()
        fonts = run_properties.get_or_add_rFonts()
        fonts.attrib.clear()  # The template's theme fonts would win over ours.
        for script, font in [
            ("ascii", "Calibri"),
            ("hAnsi", "Calibri"),
            ("eastAsia", CHINESE_FONT),
        ]:
            fonts.set(qn(f"w:{script}"), font)
        run_properties.append(_element("w:lang", eastAsia="zh-TW"))
    document.styles["Draft"].font.bold = True


def _set_up_pages(document: Document, paper: Paper) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.bottom_margin = Mm(_MARGIN_MM)
    page.top_margin, page.header_distance, page.footer_distance = Mm(18), Mm(9), Mm(7)
    head = "　｜　".join(filter(None, [paper.hospital, paper.identity]))
    page.header.paragraphs[0].text = _clean(head)
    if paper.mark:
        page.header.add_paragraph(paper.mark, "Draft")
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer.add_run("第 ")
    _add_field(footer, "PAGE")
    footer.add_run(" 頁，共 ")
    _add_field(footer, "NUMPAGES")
    footer.add_run(" 頁")


def _add_part(document: Document, part: Part, is_sheet: bool) -> None:
    if part.title.chinese:
        document.add_paragraph(_both(part.title), "Heading 2")
    for item in part.content:
        if isinstance(item, Table):
            _add_table(document, item)
            continue
        paragraph = document.add_paragraph(style="Large" if is_sheet else "Normal")
        if part.style == "box":
            _frame(paragraph)
        if is_sheet:
            layout = paragraph.paragraph_format
            layout.left_indent, layout.first_line_indent = Mm(4.5), Mm(-4.5)
            layout.tab_stops.add_tab_stop(Mm(4.5))
            paragraph.add_run("•\t")
        paragraph.add_run(_clean(item.chinese))
        if item.note:
            paragraph.add_run(f"　{_clean(item.note)}").font.size = Pt(10.5)
        if item.other:
            paragraph.add_run(f"\n{_clean(item.other)}").font.size = Pt(12 if is_sheet else 9.5)
        paragraph.paragraph_format.keep_together = True


def _add_table(document: Document, table: Table) -> None:
    grid = document.add_table(rows=0, cols=len(table.shares), style="Table Grid")
    grid.autofit = False
    for column, share in zip(grid.columns, table.shares, strict=True):
        column.width = Mm(_WIDTH_MM * share / sum(table.shares))
    for texts in filter(None, [table.head, *table.rows]):
        row, at, is_head = grid.add_row(), 0, texts is table.head
        row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
        if is_head:
            row._tr.get_or_add_trPr().append(_element("w:tblHeader"))
        cells = row.cells
        for text in texts:
            cell = cells[at].merge(cells[at + text.span - 1]) if text.span > 1 else cells[at]
            _fill(cell, text, is_head or (at in table.centred and text.span == 1))
            at += text.span


def _fill(cell: _Cell, text: Text, is_centred: bool) -> None:
    first = cell.paragraphs[0]
    first.style = "Cell"
    first.add_run(_clean(text.chinese)).bold = is_centred
    for more in filter(None, [text.other, text.note]):
        cell.add_paragraph(_clean(more), "Other")
    for paragraph in cell.paragraphs if is_centred else ():
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER


def _frame(paragraph: Paragraph) -> None:
    """Word draws one box around neighbours with the same border."""
    border = _element("w:pBdr")
    for side in ("top", "left", "bottom", "right"):
        border.append(_element(f"w:{side}", val="single", sz="12", space="3", color="000000"))
    paragraph._p.get_or_add_pPr().append(border)


def _both(text: Text, between: str = "　") -> str:
    return _clean(between.join(filter(None, [text.chinese, text.other])))


def _add_field(paragraph: Paragraph, instruction: str) -> None:
    field = _element("w:fldSimple", instr=instruction)
    field.append(paragraph.add_run("1").element)
    paragraph._p.append(field)


def _element(tag: str, **attributes: str) -> BaseOxmlElement:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
