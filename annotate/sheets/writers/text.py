"""The patient's copy as plain text. It has no pages, so a draft is marked at every section."""

from annotate.sheets.copy import Paragraph, PatientCopy
from annotate.sheets.dates import Calendar

RULE = "─" * 32


def as_text(copy: PatientCopy) -> str:
    mark = copy.draft_mark and f"※ {copy.draft_mark} ※"
    facts = [f"{label}：{value}" for label, value in copy.facts(Calendar())]
    blocks = [[mark, copy.hospital.name, copy.title, *facts, RULE]]
    for section in copy.sections:
        heading = section.title and f"{'★' if section.is_key else ''}【{section.title}】"
        blocks.append([heading, mark, *_texts(section.paragraphs)])
    blocks.append([RULE, *_texts(copy.notes), copy.identity, mark])
    return "\n\n".join("\n".join(filter(None, block)) for block in blocks) + "\n"


def _texts(paragraphs: list[Paragraph]) -> list[str]:
    return [text for each in paragraphs for text in (each.chinese, each.english)]
