"""Short texts that are no sentences: a table's cell, a field's value, the item beside a box."""

import re
from dataclasses import dataclass
from functools import cache

from language.figures.moments import ROC_OFFSET
from language.slots import SlotClass
from language.tagger import Tagger
from language.text import plain
from summaries.dates import is_day_first, read_date
from translation.orders.grammar.leaves import DICTIONARY_COST
from translation.orders.grammar.notation import FOLDER
from translation.orders.grammar.reading import Reading, finished
from translation.orders.written import Engine
from translation.pieces import Origin, Piece

_DATE = re.compile(
    r"(?<![\d/.-])(?:\d{2,4}([/.-])\d\d?\1\d\d?|\d\d?([/.-])\d\d?\2\d{4}|"
    r"\d\d? [A-Za-z]{3,9},? \d{4}|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4})(?![\d/-]|\.\d)"
)
_HAS_WORD = re.compile("[A-Za-z]").search


@dataclass(frozen=True)
class Labels:
    tagger: Tagger
    engine: Engine | None = None
    context: str = ""

    def read(self, text: str) -> Reading:
        return Reading(self.tagger.tag(text, self.context))

    def by_rule(self, text: str, *prefers: SlotClass) -> str | None:
        """From the list of labels, the terms, or the grammar. None if none of them knows it."""
        if not _HAS_WORD(text):
            return text
        if listed := _listed().get(" ".join(plain(text).casefold().split()).strip(":.")):
            return listed
        if term := self.term(text, *prefers):
            return term
        phrase = self.read(text).whole("NP", "WHEN", "FREQ", "LABEL")
        return finished(phrase.text) if phrase and phrase.cost < DICTIONARY_COST else None

    def term(self, text: str, *prefers: SlotClass) -> str:
        """Nothing, unless it is a term with one meaning, or with one of the classes preferred."""
        entries = self.tagger.lexicon.lookup(plain(text))
        wanted = [entry for entry in entries if entry.slot_class in prefers]
        if wanted or (entries and not entries[0].ambiguous):
            return (wanted or entries)[0].chinese or text
        return ""

    def pieces(self, text: str, *prefers: SlotClass) -> list[Piece]:
        chinese = self.by_rule(text, *prefers)
        if chinese is not None:
            return [Piece(chinese, Origin.RULE)]
        if self.engine is None:
            return [Piece(text, Origin.UNKNOWN)]
        drafted = self.engine(text).pieces  # Their spans are in the label, not in its block.
        return [Piece(piece.text.rstrip("。"), piece.origin) for piece in drafted]

    def with_dates(self, text: str) -> str:
        """A date that could be two days, and that the summary does not settle, is left."""
        return _DATE.sub(lambda found: self.date(found[0]) or found[0], text)

    def date(self, written: str) -> str:
        day = read_date(written, is_day_first(self.context))
        if day is None:
            return ""
        year = f"{day.year}" if str(day.year) in written else f"民國{day.year - ROC_OFFSET}"
        return f"{year}年{day.month}月{day.day}日"

    def unsettled_dates(self, text: str) -> list[str]:
        return [found[0] for found in _DATE.finditer(text) if found[2] and not self.date(found[0])]


@cache
def _listed() -> dict[str, str]:
    rows = (
        line.split("\t") for line in (FOLDER / "labels.tsv").read_text("utf-8").splitlines()[1:]
    )
    return {word: chinese for words, chinese in rows for word in words.split("|")}
