"""A Chinese sentence, read into the same facts as the English that it translates."""

import re
from collections.abc import Iterator
from functools import cached_property

from language.analysis import Analysis
from language.anchors import Anchor, occurrences, place
from language.facts import Mention
from language.figures.moments import Moment, find_moments
from language.flags import Span
from language.sentence import Sentence, thing_mention
from language.slots import SlotClass
from language.text import Language, blank
from language.tokens import HAN

_HAN_RUN = re.compile(f"[{HAN}]+").finditer
_BARE_HOUR = re.compile(r"[\d一二兩三四五六七八九十]+ ?時").fullmatch
_LONGEST_TERM = 14


class ChineseAnalysis(Sentence):
    """The English says which terms to look for, and how to read a date in bare digits."""

    language = Language.CHINESE

    def __init__(self, text: str, source: Analysis) -> None:
        self.text, self.source = text, source

    @cached_property
    def moments(self) -> list[Moment]:
        found = [moment for moment in find_moments(self.plain) if not self._is_when(moment)]
        if self.source.moments:
            rest = blank(self.plain, (moment.span for moment in found))
            copied: dict[Span, Span | None] = {}
            for moment in self.source.moments:
                if moment.span not in copied:
                    copied[moment.span] = _copy_of(self.source.plain[slice(*moment.span)], rest)
                    rest = blank(rest, filter(None, [copied[moment.span]]))
                if span := copied[moment.span]:
                    found.append(moment._replace(span=span))
        return found

    def _is_when(self, moment: Moment) -> bool:
        """高於2時 is "when above 2", unless the English has a two o'clock."""
        is_bare = _BARE_HOUR(self.quote(moment.span))
        return bool(is_bare) and not any(map(moment.agrees_with, self.source.moments))

    @cached_property
    def terms(self) -> list[Anchor]:
        """The English terms and content words, found here or not."""
        return place(self.source.terms, self.plain, self.source.lexicon)

    @cached_property
    def anchors(self) -> list[Anchor]:
        return [term for term in self.terms if term.target]

    @cached_property
    def unclaimed(self) -> str:
        """The text, with its figures and the English's terms blanked out."""
        claimed = [anchor.target for anchor in self.anchors if anchor.target]
        claimed += [quantity.span for quantity in self.quantities if quantity.firm]
        return blank(self.schedule.rest, claimed)

    @cached_property
    def unexplained(self) -> list[Span]:
        """Runs of characters that no word of the English, and no need of grammar, accounts for."""
        spans = [cue.span for cue in self.cues.firm("supplied")]
        spans += self.cues.answering(self.source.cues)
        known = self.source.gloss_characters
        rest = "".join(" " if each in known else each for each in blank(self.unclaimed, spans))
        return [run.span() for run in _HAN_RUN(rest)]

    def known_terms(self, text: str) -> Iterator[tuple[Span, SlotClass]]:
        """The medical terms in `text`, which is this sentence with parts blanked out."""
        known = self.source.lexicon.chinese_terms
        for run in _HAN_RUN(text):
            start = run.start()
            while start < run.end():
                ends = range(min(start + _LONGEST_TERM, run.end()), start + 1, -1)
                if end := next((end for end in ends if text[start:end] in known), None):
                    yield (start, end), known[text[start:end]]
                start = end or start + 1

    def things(self) -> Iterator[Mention]:
        lower, taken = self.plain.lower(), {anchor.target for anchor in self.anchors}
        for anchor in self.anchors:
            span = anchor.span_in(self.language)
            yield thing_mention(anchor, span)
            if anchor.is_drug and anchor.exact:  # Chinese may name a drug again for "it".
                again = set(occurrences(lower[slice(*span)], lower)) - taken
                taken |= again
                yield from (thing_mention(anchor, other) for other in again)


def _copy_of(written: str, text: str) -> Span | None:
    if written not in text:
        return None
    match = re.search(rf"(?<![\d/.]){re.escape(written)}(?![\d/])", text)
    return match.span() if match else None
