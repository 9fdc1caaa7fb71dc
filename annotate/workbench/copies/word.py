"""The patient's copy as an A4 docx file."""

import io
import re

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm, Pt, RGBColor
from docx.styles.style import ParagraphStyle
from docx.text.paragraph import Paragraph

from annotate.workbench.copies.layout import CopySection, PatientCopy

INK = RGBColor(0x1B, 0x25, 0x30)
GREY = RGBColor(0x50, 0x5B, 0x66)
RED = RGBColor(0xB4, 0x23, 0x18)
CHINESE_FONT = "Microsoft JhengHei"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_docx(copy: PatientCopy) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = copy.title, "MedSum", ""
    _define_styles(document)
    _set_up_pages(document, copy)

    document.add_paragraph(copy.title, "Heading 1")
    for label, value in copy.facts:
        document.add_paragraph(_clean(f"{label}：{value}"), "Detail")
    for section in copy.sections:
        _add_section(document, section)
    document.add_paragraph()
    for text in (text for note in copy.notes for text in note if text):
        document.add_paragraph(text, "Detail")

    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def _define_styles(document: Document) -> None:
    for name in ("English", "Detail", "Draft"):
        document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    for name, size, colour, before, after in [
        ("Normal", 12, INK, 0, 4),
        ("Heading 1", 18, INK, 0, 8),
        ("Heading 2", 13, INK, 12, 4),
        ("English", 9.5, GREY, 0, 7),
        ("Detail", 10.5, INK, 0, 1),
        ("Draft", 13, RED, 0, 4),
        ("Header", 10, GREY, 0, 4),
        ("Footer", 10, GREY, 0, 0),
    ]:
        style: ParagraphStyle = document.styles[name]
        style.font.size, style.font.color.rgb = Pt(size), colour
        style.paragraph_format.space_before = Pt(before)
        style.paragraph_format.space_after = Pt(after)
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


def _set_up_pages(document: Document, copy: PatientCopy) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.bottom_margin = Mm(20)
    page.top_margin = Mm(26)
    page.header.paragraphs[0].text = _clean(
        "　｜　".join(filter(None, [copy.hospital, copy.identity]))
    )
    if copy.draft_mark:
        page.header.add_paragraph(copy.draft_mark, "Draft")
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer.add_run("第 ")
    _add_field(footer, "PAGE")
    footer.add_run(" 頁，共 ")
    _add_field(footer, "NUMPAGES")
    footer.add_run(" 頁")


def _add_section(document: Document, section: CopySection) -> None:
    if section.title:
        document.add_paragraph(_clean(section.title), "Heading 2")
    box = document.add_table(rows=0, cols=1, style="Table Grid") if section.is_key else None
    for paragraph in section.paragraphs:
        cell = box.add_row().cells[0] if box else None
        chinese = cell.paragraphs[0] if cell else document.add_paragraph()
        chinese.add_run(_clean(paragraph.chinese)).bold = section.is_key
        if cell:
            chinese.paragraph_format.space_before = Pt(4)
        if paragraph.english:
            chinese.paragraph_format.keep_with_next = True
            chinese.paragraph_format.space_after = Pt(0)
            (cell or document).add_paragraph(_clean(paragraph.english), "English")


def _add_field(paragraph: Paragraph, instruction: str) -> None:
    field = _element("w:fldSimple", instr=instruction)
    field.append(paragraph.add_run("1").element)
    paragraph._p.append(field)


def _element(tag: str, **attributes: str) -> BaseOxmlElement:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
