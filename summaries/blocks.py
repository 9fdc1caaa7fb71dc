"""A piece of a section, and a row of the workbench. Readers of every format give these."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from typing import Any, Self

CELL_SEPARATOR = " | "


class Kind(StrEnum):
    FIELD = "field"
    SENTENCE = "sentence"
    INSTRUCTION = "instruction"
    MEDICINE = "medicine"
    BOX = "box"
    TABLE_ROW = "table_row"


@dataclass(frozen=True, slots=True)
class Block:
    """`text` has no list marker or box. A row's is its cells, joined by `CELL_SEPARATOR`."""

    text: str
    kind: Kind = Kind.SENTENCE
    starts_line: bool = False
    marker: str = ""  # The list's number or bullet.
    ticked: bool | None = None  # Any kind may stand behind a box; plain items are of kind BOX.
    field: str = ""  # Which header field it is; its `cells` are the label and the value.
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # The headings of its table, one for each cell.
    is_header: bool = False  # The row that holds those headings.
    # What the heading above a medicine says of it: "stop", "hold", "new", "change" or "continue".
    action: str = ""
    # A line nearby that may or may not be meant for this block. The layout does not tell.
    unplaced: str = ""
    # A title above a medicine that only names a symptom, and may mean that it is taken as needed.
    occasion: str = ""

    @property
    def written(self) -> str:
        """The text behind its marker and box."""
        box = {None: "", True: "☑", False: "☐"}[self.ticked]
        return " ".join(filter(None, [self.marker, box, self.text]))

    def layout(self) -> dict[str, Any]:
        """What is stored beside the text, the kind and `starts_line`."""
        defaults = {each.name: each.default for each in fields(self)}
        return {
            name: value
            for name, value in asdict(self).items()
            if name not in ("text", "kind", "starts_line") and value != defaults[name]
        }

    @classmethod
    def from_stored(
        cls, text: str, kind: str, starts_line: bool, layout: Mapping[str, Any]
    ) -> Self:
        rows = {name: tuple(layout.get(name, ())) for name in ("cells", "columns")}
        return cls(text, Kind(kind), starts_line, **{**layout, **rows})
