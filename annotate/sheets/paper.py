"""A copy as it is laid out. The page, the docx and the PDF are each written from this."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class Text:
    chinese: str
    other: str = ""  # The same in the paper's other language.
    note: str = ""  # In smaller type.
    span: int = 1  # Columns, in a table.


@dataclass(frozen=True, slots=True)
class Table:
    head: list[Text]
    rows: list[list[Text]]
    shares: list[int]  # Of the width, for each column.
    centred: tuple[int, ...] = ()  # The columns whose cells are centred and strong.


@dataclass(frozen=True, slots=True)
class Part:
    title: Text
    content: list[Text | Table]
    style: Literal["prose", "list", "box"] = "list"


class Fact(NamedTuple):
    label: str
    value: str


@dataclass(frozen=True)
class Paper:
    title: Text
    hospital: str
    identity: str  # For the top of every page.
    mark: str  # Says that it is a draft, or no longer in force.
    facts: list[Fact]
    parts: list[Part]
    notes: list[Text] = field(default_factory=list)
    language: str = "en"  # Of each `Text.other`.
    is_sheet: bool = False  # In large type, with the other language beside the Chinese.
    watermark: str = ""

    @property
    def is_dense(self) -> bool:
        """Whether a writer that cannot measure should take the smaller of its large types."""
        lines = sum(1 + sum(map(_lines, part.content)) for part in self.parts)
        return lines > 32


def _lines(item: Text | Table) -> float:
    if isinstance(item, Table):
        return 1.7 * (len(item.rows) + 1)
    return 1 + len(item.chinese) // 36 + bool(item.other) + 0.7 * bool(item.note)
