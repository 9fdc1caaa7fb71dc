"""A table's row: words are translated, and values and their marks stay in their cells."""

import re
from collections.abc import Iterator
from dataclasses import replace

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.slots import SlotClass
from language.text import plain
from language.tokens import HAS_HAN
from summaries.blocks import CELL_SEPARATOR, Block
from translation.checks import check_translation
from translation.orders.labels import Labels
from translation.pieces import Origin, Piece

TABLE = "table"
_CELLS = gettext_noop("The English row has %(english)s cells, but the Chinese has %(chinese)s.")
_VALUE = gettext_noop("The cell “%(english)s” has become “%(chinese)s”.")

_UNITS = (
    "mg|mcg|ug|ng|pg|gm?|kg|[dmuf]?l|[mun]?mol|meq|[mu]?iu|k?u|mmhg|cmh2o|[cm]m|sec|s|min|hr?|"
    "hpf|lpf|cfu|cumm|mm3|m2|mosm|feu|bpm|x|e|c|k|m"
)
# Figures with units, ranges and marks, and the letters of a sensitivity report.
_IS_VALUE = re.compile(
    rf"(?:[^A-Za-z]|(?<![A-Za-z])(?:HH?|LL?|[SRIN]|(?i:{_UNITS}))(?![A-Za-z]))*"
).fullmatch
_IS_NAME = re.compile(r"[A-Z][a-z]?").fullmatch  # K and Mg are tests before they are units.
_WITH_UNIT = re.compile(r"(.*?\S) ?([(\[].*[)\]])").fullmatch
_MONTH_AND_DAY = re.compile(r"(0?[1-9]|1[0-2])/(0?[1-9]|[12]\d|3[01])( .*)?").fullmatch
_IS_DATE_COLUMN = re.compile("(?i)date|day|日期").search
_DATE_ORDERS = ("12/31/2000", "31/12/2000")
_PREFERRED = (SlotClass.TEST, SlotClass.PLACE)


def write_row(block: Block, labels: Labels) -> list[Piece]:
    pieces = []
    for index, cell in enumerate(_cells(block)):
        pieces += [Piece(CELL_SEPARATOR, Origin.RULE)] * bool(index)
        kept = _kept(block, index, labels)
        pieces += _words(cell, labels) if kept is None else [Piece(kept, Origin.RULE)]
    return pieces


def check_row(block: Block, chinese: str, labels: Labels) -> Iterator[Flag]:
    cells = _cells(block)
    drafted = [cell.strip() for cell in re.split("[|｜]", chinese)]
    expected = sum(1 + cell.count("|") for cell in cells)
    if len(drafted) != expected:
        counts = {"english": str(expected), "chinese": str(len(drafted))}
        yield Flag(TABLE, Severity.ERROR, _CELLS, counts)
    if len(drafted) != len(cells):
        return
    for index, (cell, written) in enumerate(zip(cells, drafted, strict=True)):
        kept = _kept(block, index, labels)
        if kept is not None:
            # The summary's other dates, which settled the draft's, are not known here.
            readings = (replace(labels, context=each).with_dates(cell) for each in _DATE_ORDERS)
            if _figures(written) not in map(_figures, (kept, cell, *readings)):
                yield Flag(TABLE, Severity.ERROR, _VALUE, {"english": cell, "chinese": written})
        elif _words(cell, labels) != [Piece(written, Origin.RULE)]:
            flags = check_translation(labels.tagger.tag(cell), written)
            yield from (replace(flag, source_span=None, target_span=None) for flag in flags)


def _cells(block: Block) -> tuple[str, ...]:
    return block.cells or tuple(block.text.split(CELL_SEPARATOR))


def _figures(cell: str) -> list[str]:
    """What an edit may not change. It may spell a mark out, or reword the Chinese."""
    cell = plain(cell).replace("偏高", " H").replace("偏低", " L")
    return re.findall(r"\d+(?:\.\d+)?|[A-Za-z]+|[<>≤≥+↑↓]", cell)


def _kept(block: Block, index: int, labels: Labels) -> str | None:
    """The cell as it stays, if it has no English words."""
    cell = _cells(block)[index].strip()
    heading = "".join(block.columns[index : index + 1])
    if (block.is_header or _IS_DATE_COLUMN(heading)) and (day := _MONTH_AND_DAY(cell)):
        return f"{int(day[1])}月{int(day[2])}日{day[3] or ''}"
    is_first = index == 0 or block.is_header
    dated = labels.with_dates(cell)
    return dated if _IS_VALUE(plain(dated)) and not (is_first and _IS_NAME(cell)) else None


def _words(cell: str, labels: Labels) -> list[Piece]:
    if HAS_HAN.search(cell):  # Its own gloss.
        return [Piece(cell, Origin.RULE)]
    name, unit = cell, ""
    if (parts := _WITH_UNIT(cell)) and _IS_VALUE(plain(parts[2])):
        name, unit = parts[1], f"（{parts[2][1:-1]}）"
    pieces = labels.pieces(name, *_PREFERRED)
    if len(pieces) == 1:
        return [replace(pieces[0], text=pieces[0].text + unit)]
    return [*pieces, Piece(unit, Origin.RULE)]
