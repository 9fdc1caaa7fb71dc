"""Released rows and copies made by hand, and reading what is written from them."""

import io
from datetime import date, datetime

import docx
import pdfplumber

from annotate.sheets.copy import Letterhead, Line, Patient, PatientCopy, Review
from annotate.sheets.family import FamilySheet
from annotate.sheets.paper import Table
from annotate.sheets.writers.word import as_docx
from summaries.blocks import Kind
from translation.orders import Dose, Medicine, Period, Unit, write_medicine

REVIEW = Review("李醫師", datetime(2026, 1, 2, 9, 5), 1)
TITLES = {
    "allergies": "過敏史",
    "discharge_diagnosis": "出院診斷",
    "course": "住院治療經過",
    "discharge_medication": "出院用藥",
    "discharge_instructions": "出院指示",
    "follow_up": "追蹤計畫",
}


def line(source, target, section="course", **more):
    fields = {"starts_line": False, "withheld": False, "on_sheet": section != "course", **more}
    return Line(
        source=source,
        target=target,
        section_key=section,
        section_number=list(TITLES).index(section),
        english_title=section,
        chinese_title=TITLES[section],
        **fields,
    )


def told(target, source="", section="discharge_instructions", marker="", **more):
    layout = {"marker": marker} if marker else {}
    return line(source, target, section, **{"starts_line": True, "layout": layout, **more})


def dose(amount="1", times=1, **more):
    often = {"times": times, "period": Period.DAY if times else None}
    return Dose(**{"amount": amount, "unit": Unit.TABLET, **often, **more})


def order(*doses, name="Drugol", withheld=False, **more):
    medicine = Medicine(name, doses=doses, **more)
    fields = {"kind": Kind.MEDICINE, "medicines": [medicine.stored()], "withheld": withheld}
    return told(write_medicine(medicine), name, "discharge_medication", **fields)


def copy_of(*lines, review=REVIEW, **more):
    for position, each in enumerate(lines):
        each.position = position
    patient = Patient("王小明", "A123", "7", date(2025, 12, 28), date(2026, 1, 2))
    return PatientCopy(Letterhead("測試醫院", "02-0000-0000"), patient, lines, review, **more)


def parts_of(*lines, voice=None, **more):
    """The sheet's content, by each part's Chinese title."""
    copy = copy_of(*lines, **more)
    paper = (FamilySheet(copy, voice) if voice else FamilySheet(copy)).paper()
    return {part.title.chinese: part.content for part in paper.parts}


def grid_of(*lines, **more):
    tables = (it for content in parts_of(*lines, **more).values() for it in content)
    return next((it.rows for it in tables if isinstance(it, Table)), [])


def read_docx(papers):
    return docx.Document(io.BytesIO(as_docx(papers)))


def docx_text(papers):
    return "\n".join(node.text for node in read_docx(papers).element.xpath("//w:t"))


def pdf_pages(content):
    with pdfplumber.open(io.BytesIO(content)) as pdf:
        upright = (page.filter(lambda it: it.get("upright", True)) for page in pdf.pages)
        return [page.dedupe_chars().extract_text(use_text_flow=True) for page in upright]
