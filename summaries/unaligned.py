"""A table of medicines whose columns are only a space apart, as text copied out of a PDF is."""

import re
from collections.abc import Sequence

from summaries.columns import Column, column_of
from summaries.medicines import SHORTHAND

_TIMING = rf"(?:{SHORTHAND}|\b[ap]c\b)"
_CELLS = {
    Column.NUMBER: r"(\d{1,2}[.)]?) ",
    Column.CODE: r"(\S+) ",
    Column.DRUG: r"(\S.*?) ",
    Column.DOSE: r"([\d½][\d./-]* ?(?:#|[a-zµμ]{1,7}|[顆粒錠包滴])?) ",
    Column.FREQUENCY: rf"({_TIMING}(?:[ &/]+{_TIMING})*) ",
    Column.ROUTE: r"(?:([a-z]{2,5}|口服|外用) )?",
    Column.SUPPLY: r"(?:(\d{1,3}(?: ?(?:days?|天))?) )?",
}
_TWO_WORDS = re.compile(r"(?i)(?:drug|medication|generic) name|\S+")


class Unaligned:
    """Its cells are told apart by what they hold."""

    def __init__(self, headings: Sequence[str], pattern: str) -> None:
        self.headings, self._row = list(headings), re.compile(pattern, re.IGNORECASE)

    @classmethod
    def under(cls, header: str) -> "Unaligned | None":
        headings = _TWO_WORDS.findall(header) if len(header) < 100 else []
        columns = [column_of(heading) for heading in headings]
        cells = [
            r"(\S{1,7}) " if heading.casefold() in ("unit", "單位") else _CELLS[column]
            for heading, column in zip(headings, columns, strict=True)
            if column and (column in _CELLS or heading.casefold() in ("unit", "單位"))
        ]
        is_table = len(cells) == len(columns) >= 3 and columns.count(Column.DRUG) == 1
        return cls(headings, "".join(cells)) if is_table and Column.FREQUENCY in columns else None

    def cells(self, line: str) -> list[str] | None:
        match = self._row.fullmatch(" ".join(line.split()) + " ") if len(line) < 200 else None
        return list(match.groups("")) if match else None
