"""The starter pack's terms, for use without a database."""

from collections.abc import Iterator
from functools import cache

from core.starter import starter_terms
from terminology.entries import STARTER_SOURCE, Entry
from terminology.lexicon import Lexicon
from terminology.slots import SlotClass
from terminology.tagger import Tagger


def starter_entries() -> Iterator[Entry]:
    for row in starter_terms():
        yield Entry(
            row["english"],
            SlotClass(row["class"]),
            row["chinese"],
            source=STARTER_SOURCE,
            ambiguous="ambiguous" in row["note"],
        )


@cache
def starter_tagger() -> Tagger:
    return Tagger(Lexicon(starter_entries()))
