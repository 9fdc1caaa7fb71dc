"""Cutting lines into cells by where they stand under a header."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from language.tokens import HAN
from summaries.characters import width
from summaries.columns import column_of

_SEGMENT = re.compile(r"\S+(?:[ \xa0]\S+)*")
_STRETCHED = re.compile(rf"(?<!\S)[{HAN}](?:[ \u3000]+[{HAN}](?!\S))+")
_SLACK = 1
_WIDEST_ROW = 400  # A longer line is prose, whatever gaps it has.

Measure = Callable[[str], int]


class Segment(NamedTuple):
    start: int
    end: int
    text: str


def segments(line: str, measure: Measure = width) -> list[Segment]:
    """The line's runs of words between gaps of two spaces or more."""
    line = line.expandtabs()
    if len(line) > _WIDEST_ROW:
        return [Segment(0, len(line), line.strip())]
    found = []
    at = column = 0
    for match in _SEGMENT.finditer(line):
        start = column + measure(line[at : match.start()])
        at, column = match.end(), start + measure(match[0])
        found.append(Segment(start, column, match[0].replace("\xa0", " ")))
    return found


class Ruler:
    """The columns of one table."""

    def __init__(self, header: str, below: Sequence[str]) -> None:
        header = _STRETCHED.sub(_closed_up, header)
        below = list(takewhile(lambda line: not line.strip() or len(line) < 300, below))
        # Some systems pad Chinese by its width and others by its length.
        self.measure: Measure = max((width, len), key=lambda each: _fit(header, below, each))
        rows = [segments(line, self.measure) for line in below]
        self.columns = [
            part for each in segments(header, self.measure) for part in self._parted(each, rows)
        ]
        first = next((row for row in rows if len(row) > 1), [])
        if first and first[0].end < self.columns[0].start and len(first) > len(self.columns):
            self.columns.insert(0, Segment(first[0].start, first[0].end, ""))
        self.headings = [column.text for column in self.columns]
        if len(first) == len(self.columns) and not all(map(self._lines_up, first)):
            self.columns = first  # The header is set otherwise than its rows.
        self._margin = first[0].start if first else 0

    def cells(self, line: str) -> list[str]:
        found = segments(line, self.measure)
        if len(found) == len(self.columns) and not all(map(self._lines_up, found)):
            return [each.text for each in found]
        if len(found) > 1:
            found = [part for each in found for part in self._cut(each)]
        cells = [""] * len(self.columns)
        for each in found:
            at = self._column_of(each)
            cells[at] = f"{cells[at]} {each.text}".strip()
        return cells

    def is_row(self, line: str, at_least: int = 2) -> bool:
        found = segments(line, self.measure)
        if len(found) < at_least or re.search(r"^[^\d]{1,30}[:：]", found[0].text):
            return False
        is_full = len(found) == len(self.columns) and at_least == 2
        return is_full or sum(map(self._lines_up, found)) >= max(at_least, len(found) / 2)

    def is_set_in(self, line: str) -> bool:
        return segments(line, self.measure)[0].start > self._margin

    def fits(self, line: str) -> bool:
        """Whether the line stays within the first column."""
        return segments(line, self.measure)[-1].end < self.columns[1].start

    def room(self, cells: Sequence[str]) -> int:
        at = next(at for at, cell in enumerate(cells) if cell)
        starts = [column.start for column in self.columns[at : at + 2]]
        return starts[-1] - starts[0]

    def _lines_up(self, segment: Segment) -> bool:
        return any(_distance(segment, column) <= _SLACK for column in self.columns)

    def _column_of(self, segment: Segment) -> int:
        for at, column in enumerate(self.columns):
            if abs(segment.start - column.start) <= _SLACK:
                return at
        for at, column in enumerate(self.columns):
            if segment.start < column.end and column.start < segment.end:
                is_overflow = at > 0 and segment.end - column.start < column.start - segment.start
                return at - (is_overflow and abs(segment.end - column.end) > _SLACK)
        before = [at for at, column in enumerate(self.columns) if column.start <= segment.start]
        return before[-1] if before else 0

    def _cut(self, segment: Segment) -> list[Segment]:
        """A full cell leaves only one space before the next."""
        starts = {column.start for column in self.columns}
        return _cut_at(segment, self.measure, lambda start, _rest: start in starts)

    def _parted(self, heading: Segment, rows: list[list[Segment]]) -> list[Segment]:
        """Two headings with only one space between them."""
        filled = [row for row in rows[:6] if len(row) > 2]

        def starts_column(start: int, rest: str) -> bool:
            under = sum(any(start <= each.start <= heading.end for each in row) for row in filled)
            return 2 * under > len(filled) and column_of(rest) is not None

        return _cut_at(heading, self.measure, starts_column)


def _cut_at(
    segment: Segment, measure: Measure, is_cut: Callable[[int, str], bool]
) -> list[Segment]:
    parts = []
    start, begin = segment.start, 0
    for space in re.finditer(" ", segment.text[:300]):
        column = segment.start + measure(segment.text[: space.end()])
        if is_cut(column, segment.text[space.end() :]):
            parts.append(Segment(start, column - 1, segment.text[begin : space.start()]))
            start, begin = column, space.end()
    return [*parts, Segment(start, segment.end, segment.text[begin:])]


def _distance(first: Segment, second: Segment) -> float:
    """How far they are from being set flush left, flush right or centred."""
    left, right = first.start - second.start, first.end - second.end
    return min(abs(left), abs(right), abs(left + right) / 2)


def _fit(header: str, below: Sequence[str], measure: Measure) -> int:
    starts = {each.start for each in segments(header, measure)}
    return sum(each.start in starts for line in below[:8] for each in segments(line, measure))


def _closed_up(match: re.Match[str]) -> str:
    """藥  名 as one heading, where it stood."""
    word = "".join(match[0].split())
    return word + " " * (width(match[0]) - width(word)) if column_of(word) else match[0]
