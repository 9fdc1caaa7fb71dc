"""Laying out the full translation."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from annotate.sheets.copy import Paragraph, PatientCopy
from annotate.sheets.dates import Calendar
from annotate.sheets.paper import Paper, Part, Table, Text
from summaries.blocks import CELL_SEPARATOR


def full_translation(copy: PatientCopy) -> Paper:
    parts = [
        Part(
            Text(section.title),
            list(_content(section.paragraphs, copy.calendar)),
            "box" if section.is_key else "prose",
        )
        for section in copy.sections
    ]
    return Paper(
        Text(copy.title),
        copy.hospital.name,
        copy.identity,
        copy.draft_mark,
        copy.facts(copy.calendar),
        parts,
        [Text(note.chinese, note.english) for note in copy.notes],
        watermark=copy.watermark,
    )


def _content(paragraphs: Sequence[Paragraph], calendar: Calendar) -> Iterator[Text | Table]:
    for columns, group in groupby(paragraphs, key=_columns):
        texts = [Text(calendar.in_era(each.chinese), each.english) for each in group]
        if columns == 1:
            yield from texts
            continue
        rows = [_cells(text, columns) for text in texts]
        widest = (max(len(row[at].chinese.encode()) for row in rows) for at in range(columns))
        yield Table([], rows, [min(max(width, 6), 30) + 3 for width in widest])


def _columns(paragraph: Paragraph) -> int:
    return len(_split(paragraph.chinese)) if paragraph.is_table_row else 1


def _cells(row: Text, columns: int) -> list[Text]:
    english = _split(row.other)
    pairs = zip_longest(_split(row.chinese), english[:columns], fillvalue="")
    return [Text(chinese, "" if other == chinese else other) for chinese, other in pairs]


def _split(text: str) -> list[str]:
    return [cell.strip() for cell in text.split(CELL_SEPARATOR.strip())]
