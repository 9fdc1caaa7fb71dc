"""A real table as lines. One that lays out a form is taken apart; one of data keeps its cells."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import takewhile, zip_longest

from summaries.characters import run_together
from summaries.columns import is_header
from summaries.fields import field_of_label
from summaries.headings import find_heading
from summaries.tables import piped

MAX_COLUMNS = 100

Cells = Sequence[str]


def table_text(rows: Sequence[Cells]) -> str:
    """A cell may hold several lines. One that is merged downwards is given in each of its rows."""
    rows = [[cell.strip("\n") if cell.strip() else "" for cell in row] for row in rows]
    return "\n".join(["", *_lines([row for row in rows if any(row)]), ""])


def _lines(rows: Sequence[Cells]) -> Iterator[str]:
    is_form = any(_is_heading(row[0]) and not _heads_data(row) for row in rows)
    in_data = False
    at = 0
    while at < len(rows):
        row = rows[at]
        filled = [cell for cell in row if cell]
        following = rows[at + 1] if at + 1 < len(rows) else []
        at += 1
        if _stands_beside(row, following, in_data, is_form):
            beside = [row, *takewhile(lambda each: each[0] == row[0], rows[at:])]  # noqa: B023
            yield from _beside_heading(row[0], [each[1:] for each in beside])
            at, in_data = at + len(beside) - 1, False
        elif len(filled) == 1 and (not in_data or _ends_data(filled[0], following)):
            yield from ["", filled[0]] if in_data or _is_heading(filled[0]) else filled
            in_data = False
        elif not in_data and not _heads_data(row) and any(map(_is_a_page, filled)):
            yield from (f"{cell}\n" for cell in filled)
        else:
            if not in_data and _heads_data(row):
                in_data = True
                if _is_lower_header(row, following):
                    row = [lower or upper for upper, lower in zip_longest(row, following)]
                    at += 1
            yield piped([_flat(cell) for cell in row])


def _flat(cell: str) -> str:
    return reduce(run_together, cell.split("\n"), "")


def _is_heading(cell: str) -> bool:
    heading = len(cell) < 100 and find_heading(_flat(cell), after_gap=True, previous=None)
    return bool(heading and heading.kind and not heading.inline)


def _heads_data(row: Cells) -> bool:
    cells = [_flat(cell) for cell in row]
    return is_header(cells, needs=2 if len(row) < 3 else 1) and not field_of_label(cells[0])


def _is_lower_header(upper: Cells, lower: Cells) -> bool:
    shares_cell = any(above and above == below for above, below in zip(upper, lower, strict=False))
    return shares_cell and is_header(lower, needs=1)


def _stands_beside(row: Cells, following: Cells, in_data: bool, is_form: bool) -> bool:
    """Whether the first cell is a heading, with its section in the rest of the row."""
    others = sum(map(bool, row[1:]))
    if not row[0] or not others or field_of_label(_flat(row[0])) not in ("", "allergies"):
        return False
    if others > 1:
        is_merged = bool(following) and following[0] == row[0] and _heads_data(row[1:])
        is_paired = len(row) == 4 and _is_heading(row[2]) and not _heads_data(row)
        return _is_heading(row[0]) and (is_merged or is_paired)
    if _is_heading(row[0]):
        return not _heads_data(row) and not (in_data and " " not in row[0] and row[0].isascii())
    is_label = re.fullmatch(r"[^\d☑☐□■]{2,40}", _flat(row[0])) is not None
    return is_form and is_label and not in_data and not _heads_data(row)


def _beside_heading(cell: str, rows: Sequence[Cells]) -> Iterator[str]:
    title = _flat(cell).rstrip(":： ")
    first = rows[0]
    text = "".join(first).strip()
    if field_of_label(title) == "allergies" and len(rows) == 1 and "|" not in text:
        yield f"{title}: {'; '.join(text.splitlines())}"
        return
    yield ""
    yield f"{title}:" if _is_heading(cell) else f"【{title.strip('【】')}】"
    if len(rows) == 1 and len(first) == 3 and _is_heading(first[1]):
        yield first[0]
        yield from _beside_heading(first[1], [first[2:]])
    else:
        yield from _lines([row for row in rows if any(row)])


def _ends_data(cell: str, following: Cells) -> bool:
    return _is_heading(cell) or _is_a_page(cell) or sum(map(bool, following)) < 2


def _is_a_page(cell: str) -> bool:
    """Whether the cell holds a table or a section of its own."""
    lines = cell.strip().split("\n")
    return len(lines) > 1 and any(line.startswith("|") or _is_heading(line) for line in lines)
