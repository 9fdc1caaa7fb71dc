"""The 133 UMLS semantic types, and the class that MedSum gives each unless told otherwise."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from language.slots import SlotClass


class SemanticType(NamedTuple):
    tui: str
    name: str
    slot_class: SlotClass | None


@cache
def semantic_types() -> list[SemanticType]:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as lines:
        return [
            SemanticType(row["tui"], row["name"], SlotClass(row["class"]) if row["class"] else None)
            for row in csv.DictReader(lines, delimiter="\t")
        ]
