"""The starter pack's terms, for use without a database."""

from collections.abc import Iterator
from functools import cache

from language.entries import STARTER_SOURCE, Entry
from language.lexicon import Lexicon
from language.slots import SlotClass
from language.starter import starter_terms
from language.tagger import Tagger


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
