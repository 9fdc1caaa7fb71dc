"""Finding tables among lines: piped, tab-separated or aligned with spaces."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from language.tokens import HAS_HAN
from summaries.aligned import Ruler, segments
from summaries.boxes import ANY_BOX
from summaries.characters import narrow, run_together, width
from summaries.columns import Column, column_of, holds_medicines, is_header
from summaries.markers import split_marker
from summaries.medicines import (
    goes_on,
    has_dose,
    has_frequency,
    is_order,
    starts_with_drug,
    with_names_whole,
)
from summaries.occasions import occasion_in
from summaries.pages import Line
from summaries.sections import action_of_title
from summaries.subheadings import is_a_title, is_of_several, is_only_an_action, may_head
from summaries.unaligned import Unaligned

_PIPE = re.compile(r"(?<!\\)\|")
_GAP = re.compile(r"\S(?:  |\u3000|\xa0\xa0)\s*\S")
_LABELLED = re.compile(r"[^\W\d_][\w /.()'-]{0,30}[:：] ?\S")
_ROW_NUMBER = re.compile(r"\(?\d{1,2}[.)、]?|[-*•]")
_NOTE = re.compile(r"(?i)[*※(（→]|(?:note|remark|sig|comment)s?\b|備註|註|用法|說明")


class Row(NamedTuple):
    cells: list[str]
    marker: str = ""


@dataclass
class Table:
    header: list[str]  # Empty if it has none.
    rows: list[Row]
    end: int  # The first line after it.


def table_at(
    lines: Sequence[Line], start: int, *, expects_medicines: bool, may_hold_medicines: bool = True
) -> Table | None:
    """The table whose first row is this line."""
    text = lines[start].text
    if _PIPE.search(text):
        found = _delimited(lines, start, "|")
    elif "\t" in text.strip():
        found = _delimited(lines, start, "\t")
    elif _GAP.search(text):
        found = _aligned(lines, start, expects_medicines)
    elif text.count(",") > 1 and is_header(text.split(","), needs=text.count(",") + 1):
        found = _delimited(lines, start, ",")
    else:
        found = _unaligned(lines, start) if may_hold_medicines else None
    if found is None:
        return None
    header, raw, end = found
    return _tidied(header, raw, end, holds_medicines(header, is_expected=expects_medicines))


def pipe_cells(text: str) -> list[str]:
    text = text.strip()
    cells = _PIPE.split(text)
    cells = cells[text.startswith("|") : -1 if len(cells) > 1 and not cells[-1] else None]
    return [" ".join(cell.replace("\\|", "|").split()) for cell in cells]


def piped(cells: Sequence[str]) -> str:
    """A row of a real table as a line that is read back cell for cell."""
    return "| " + " | ".join(" ".join(cell.replace("|", "\\|").split()) for cell in cells) + " |"


class _Raw(NamedTuple):
    cells: list[str]
    # Whether the layout shows it to be more of the row above. None if only its words can.
    wraps: bool | None = None
    room: int = 0  # The width of its first filled column, if that is fixed.


_Found = tuple[list[str], list[_Raw], int]


def _is_list_of_boxes(cells: Sequence[str]) -> bool:
    boxed = [cell for cell in cells if ANY_BOX.search(cell)]
    filled = list(filter(None, cells))
    return bool(boxed) and (
        len(filled) <= 2 * len(boxed) or any(len(each) > 1 for each in boxed[1:])
    )


def _delimited(lines: Sequence[Line], start: int, separator: str) -> _Found | None:
    def cells_of(line: Line) -> list[str]:
        if separator == "|":
            return pipe_cells(line.text) if _PIPE.search(line.text) else []
        cells = [" ".join(cell.split()) for cell in line.text.split(separator)]
        return cells if len(cells) > (1 if separator == "\t" else 2) else []

    first = cells_of(lines[start])
    filled = list(filter(None, first))
    has_header = is_header(first) or _heads_figures(first, map(cells_of, lines[start + 1 :][:2]))
    if not has_header and (
        len(filled) < 2
        or _is_list_of_boxes(first)
        or all(map(_LABELLED.match, filled))
        or (len(filled) == 2 and _ROW_NUMBER.fullmatch(filled[0]))
    ):
        return None
    if separator == "\t" and has_header:
        # Tabs that only line the columns up leave empty headings.
        first = [first[0], *filter(None, first[1:])]
    raw: list[_Raw] = []
    end = at = start + has_header
    rules = 0
    while at < len(lines):
        line, cells = lines[at], cells_of(lines[at])
        following = cells_of(lines[at + 1]) if at + 1 < len(lines) else []
        at += 1
        if line.is_rule:
            rules += bool(raw and following)
            continue
        if line.is_blank and not cells:
            if has_header and len(following) == len(first) and not is_header(following, needs=2):
                continue
            break
        if not cells:
            is_inside = len(following) == len(first) and not is_header(following, needs=2)
            if not (has_header and (is_inside or (raw and _is_tail(line.text)))):
                break
            cells = [" ".join(line.text.split())]
        elif cells == first and has_header:
            end = at
            continue
        elif (raw and is_header(cells, needs=max(2, len(cells) - 1))) or (
            _is_list_of_boxes(cells) and not (has_header and len(cells) == len(first))
        ):
            break
        if separator == "\t" and has_header and any(cells[len(first) :]):
            cells = _without_padding(cells, len(first))
        is_ruled_off = lines[at - 2].is_rule or not raw
        raw.append(_Raw(cells, False if is_ruled_off else None))
        end = at
    if rules >= 2 or (rules and len(raw) > 2 and has_header and _second_lines_are_sparse(raw)):
        raw = [row._replace(wraps=row.wraps is None and "" in row.cells) for row in raw]
    is_bordered = lines[start].text.lstrip().startswith("|")
    if not raw or (len(raw) + has_header < 2 and not is_bordered and len(filled) < 3):
        return None
    return first if has_header else [], raw, end


def _second_lines_are_sparse(raw: Sequence[_Raw]) -> bool:
    return all("" in row.cells for row in raw if row.wraps is None)


def _is_tail(text: str) -> bool:
    text = text.strip()
    return not split_marker(text)[0] and not text[0].isupper() and goes_on(text)


def _without_padding(cells: list[str], count: int) -> list[str]:
    filled = [cells[0], *filter(None, cells[1:])]
    return filled if len(filled) <= count + 1 else cells


def _heads_figures(cells: Sequence[str], below: Iterator[list[str]]) -> bool:
    """Unknown headings, such as dates or tests' names, over a row of figures."""
    if len(cells) < 3 or not is_header(cells, needs=0) or ANY_BOX.search("".join(cells)):
        return False
    if any(map(_LABELLED.match, cells)) or any(map(has_frequency, cells)):
        return False
    is_plain = [
        not re.search(r"\d", cell) or re.fullmatch(r"[\d/.-]{3,10}|\D+\d\D*", cell)
        for cell in cells
    ]
    row = next(filter(None, below), [])
    figures = sum(bool(re.match(r"[<>]?\d", cell)) for cell in row)
    return all(is_plain) and abs(len(row) - len(cells)) <= 1 and 2 * figures >= len(row) > 0


def _aligned(lines: Sequence[Line], start: int, expects_medicines: bool) -> _Found | None:
    first = [each.text for each in segments(lines[start].text)]
    below = ([each.text for each in segments(line.text)] for line in lines[start + 1 : start + 3])
    if ANY_BOX.search(lines[start].text) or any(map(_LABELLED.match, first)):
        return None
    has_header = is_header(first, needs=2 if len(first) < 4 else 1) or _heads_figures(first, below)
    if not has_header and (len(first) < 3 or expects_medicines):
        return None
    ruler = Ruler(lines[start].text, [line.text for line in lines[start + 1 : start + 40]])
    if not has_header:
        return _unheaded(lines, start, ruler)

    def is_row(at: int) -> bool:
        return at < len(lines) and ruler.is_row(lines[at].text)

    def is_next_header(at: int) -> bool:
        return is_header([each.text for each in segments(lines[at].text)], needs=2)

    raw: list[_Raw] = []
    end = start + 1
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if line.is_blank:
            following = lines[at + 1].text if at + 1 < len(lines) else ""
            is_wrapped = following.strip() and ruler.is_set_in(following) and _is_tail(following)
            if line.is_rule or is_wrapped or (is_row(at + 1) and not is_next_header(at + 1)):
                continue
            break
        cells = ruler.cells(line.text)
        if line.text.split() == lines[start].text.split():
            ruler = Ruler(line.text, [each.text for each in lines[at + 1 : at + 40]])
        elif at == start + 1 and _is_more_header(cells):
            ruler.headings = list(map(run_together, ruler.headings, cells))
        elif _is_list_of_boxes([each.text for each in segments(line.text)]) and not is_row(at):
            break
        elif is_row(at):
            if raw and is_header(cells, needs=max(2, len(cells) - 1)):
                break
            raw.append(_Raw(cells, room=ruler.room(cells)))
        elif (
            raw
            and not lines[at - 1].is_blank
            and (ruler.is_set_in(line.text) or _is_open(raw[-1], cells))
        ):
            raw.append(_Raw(cells, True))
        elif (is_row(at + 1) and not is_next_header(at + 1)) or (
            raw and not lines[at - 1].is_blank and ruler.fits(line.text) and _is_name(line.text)
        ):
            raw.append(_Raw(cells, room=ruler.room(cells)))
        elif raw and not lines[at - 1].is_blank and _is_tail(line.text):
            raw.append(_Raw(cells, True))
        else:
            break
        end = at + 1
    return (ruler.headings, raw, end) if raw else None


def _is_open(above: _Raw, cells: Sequence[str]) -> bool:
    return any(
        a.count("(") > a.count(")") and ")" in b for a, b in zip(above.cells, cells, strict=True)
    )


def _is_more_header(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    is_heading = (column_of(cell) or re.fullmatch(r"[(（]\D*[)）]", cell) for cell in filled)
    return len(filled) < len(cells) and all(is_heading) and not re.search(r"\d", "".join(filled))


def _unaligned(lines: Sequence[Line], start: int) -> _Found | None:
    table = Unaligned.under(lines[start].text)
    if table is None:
        return None
    raw: list[_Raw] = []
    name_at = list(map(column_of, table.headings)).index(Column.DRUG)
    end = start + 1
    for line in islice(lines, end, None):
        text = line.text.strip()
        if cells := table.cells(text):
            raw.append(_Raw(cells, False))
        elif text and (is_order(text, is_expected=False) or (raw and _is_tail(text))):
            raw.append(_Raw([*[""] * name_at, text], not is_order(text, is_expected=False)))
        elif not line.is_rule:
            break
        end += 1
    return (table.headings, raw, end) if raw else None


def _is_name(text: str) -> bool:
    text = text.strip()
    return not split_marker(text)[0] and text[-1] not in ".:：。" and not _LABELLED.match(text)


def _unheaded(lines: Sequence[Line], start: int, ruler: Ruler) -> _Found | None:
    end = start
    while end < len(lines) and ruler.is_row(lines[end].text, at_least=3):
        end += 1
    raw = [_Raw(ruler.cells(line.text), False) for line in lines[start:end]]
    return ([], raw, end) if len(raw) > 1 else None


def _tidied(header: list[str], raw: list[_Raw], end: int, of_medicines: bool) -> Table:
    """Rows of equal length, without their numbers, and with wrapped lines joined."""
    is_numbered = bool(header) and (
        column_of(header[0]) is Column.NUMBER
        or (not header[0] and bool(_ROW_NUMBER.fullmatch(raw[0].cells[0])))
    )
    header = header[is_numbered:]
    count = len(header) or max(len(row.cells) for row in raw)
    columns = list(map(column_of, header))
    # Some systems print a second line, such as the generic name, under most of the rows.
    short = [sum(map(bool, row.cells)) == 1 for row in raw]
    seconds = sum(after and not before for before, after in pairwise(short))
    has_second_lines = of_medicines and seconds >= max(2, short.count(False) / 2)
    rows: list[Row] = []
    above: list[str] = []
    for each in raw:
        cells, marker = list(each.cells), ""
        has_number = _ROW_NUMBER.fullmatch(narrow(cells[0])) is not None and any(cells[1:])
        if is_numbered and (has_number or not cells[0]):
            marker = cells.pop(0)
        elif is_numbered and len(cells) > count and not any(cells[1:]):
            del cells[1]
        elif has_number and header and any(cells[count:]):
            marker = cells.pop(0)
        if not marker and cells and not each.wraps and (of_medicines or not header):
            marker, cells[0] = split_marker(cells[0])
            if marker in ("*", "※") and not any(cells[1:]):
                marker, cells[0] = "", each.cells[0] or cells[0]
        cells[count - 1 :] = [" ".join(filter(None, cells[count - 1 :]))]
        cells += [""] * (count - len(cells))
        if not any(cells):
            continue
        wraps = each.wraps
        if of_medicines and _stands_across(cells, above, columns, is_set_in=bool(wraps)):
            wraps = False
        if wraps is None and rows and header and not marker:
            if has_second_lines and sum(map(bool, cells)) == 1 < sum(map(bool, above)):
                text = "".join(cells)
                wraps = not is_order(text, is_expected=False) and not action_of_title(text)
                wraps = wraps or _wraps_medicine(
                    cells, above, columns, bool(rows[-1].marker), each.room
                )
            elif of_medicines:
                wraps = _wraps_medicine(cells, above, columns, bool(rows[-1].marker), each.room)
            else:
                wraps = _wraps_result(cells)
        if wraps and rows and not marker:
            rows[-1].cells[:] = map(run_together, rows[-1].cells, cells)
        else:
            rows.append(Row(list(cells), marker))
        above = cells
    if of_medicines:
        rows = [row._replace(cells=list(map(with_names_whole, row.cells))) for row in rows]
    return Table(header, rows, end)


def _stands_across(
    cells: list[str], above: list[str], columns: list[Column | None], *, is_set_in: bool
) -> bool:
    """Whether the row is a line such as "Stop before surgery", which may head the rows below."""
    text = "".join(cells)
    if (
        text not in cells
        or (_NOTE.match(text) and not is_only_an_action(text))
        or "".join(above).count("(") > "".join(above).count(")")
    ):
        return False
    at = cells.index(text)
    is_across = at == 0 or columns[at] in (Column.DRUG, Column.ITEM)
    # A longer Chinese line is more likely the name of the drug above.
    is_occasion = occasion_in(text) and (text[0].isupper() or len(text) <= 4)
    is_heading = bool(is_occasion) or may_head(text)
    return is_across and is_heading and (not is_set_in or is_of_several(text))


def _wraps_medicine(
    cells: list[str], above: list[str], columns: list[Column | None], is_numbered: bool, room: int
) -> bool:
    def under(*wanted: Column, row: list[str] = cells) -> str:
        return " ".join(c for c, kind in zip(row, columns, strict=True) if c and kind in wanted)

    name = under(Column.DRUG, Column.ITEM)
    if under(Column.DOSE) and has_frequency(under(Column.FREQUENCY)):
        return False  # An order, or a step of a taper, of its own.
    if action_of_title(name) and not goes_on(name) and not has_dose(name) and name[:1].isupper():
        return False  # "STOP taking:" heads the rows below.
    if is_a_title(name) and name[:1].isupper() and name == "".join(cells) and not _NOTE.match(name):
        return False
    if not name or is_numbered or _NOTE.match(name):
        return True
    if under(Column.SUPPLY, Column.CODE) or (under(Column.ROUTE) and under(Column.FREQUENCY)):
        return False
    name_above = under(Column.DRUG, Column.ITEM, row=above)
    if (
        goes_on(name)
        or name_above.count("(") > name_above.count(")")
        or name_above.endswith(("/", "+", "-", ","))
    ):
        return True
    if under(Column.DOSE, Column.FREQUENCY) or has_frequency(name):
        return False
    if HAS_HAN.match(name) and not HAS_HAN.search(name_above):
        return True
    was_full = room > 0 and width(name_above) + width(name.split()[0]) + 3 > room
    is_other_drug = starts_with_drug(name) and (has_dose(name_above) or not was_full)
    return not is_other_drug and (
        was_full or name[0].islower() or has_dose(name) > has_dose(name_above)
    )


def _wraps_result(cells: list[str]) -> bool:
    if any(re.match(r"[<>]?\d", cell) for cell in cells) or 2 * cells.count("") < len(cells):
        return False
    first = next(filter(None, cells))
    return first[0].islower() or first[0] in "(（" or not cells[0]
