"""What is read from a sentence of either language. Nothing is read until it is asked for."""

from bisect import bisect_right
from functools import cached_property
from operator import itemgetter

from language.clauses import Clause, Mood, find_clauses
from language.cues import Cue, Cues
from language.flags import Span
from language.scopes import TOPICS, Scope, find_scope
from language.text import Language, plain, within


class Sentence:
    """Every span is in code points of `text`."""

    text: str
    language: Language

    @cached_property
    def plain(self) -> str:
        return plain(self.text)

    @cached_property
    def cues(self) -> Cues:
        return Cues(self.plain, self.language)

    @cached_property
    def clauses(self) -> list[Clause]:
        return find_clauses(self.plain, self.cues)

    @property
    def mood(self) -> Mood:
        """An order if any clause is one; a condition only if all are."""
        moods = {clause.mood for clause in self.clauses}
        return next(mood for mood in (Mood.ORDER, Mood.STATEMENT, Mood.CONDITION) if mood in moods)

    @cached_property
    def scopes(self) -> list[Scope]:
        """Of each negation, doubt, exception and "no longer", in order."""
        cues = (cue for topic in TOPICS for cue in self.cues.firm(topic))
        stated = (cue for cue in cues if not self.is_negative_word(cue))
        return [self.scope_of(cue) for cue in sorted(stated, key=itemgetter(0))]

    def clause_at(self, position: int) -> Clause:
        """The clause that holds the position, or else the last one before it."""
        index = bisect_right(self.clauses, position, key=itemgetter(0))
        return self.clauses[max(index - 1, 0)]

    def scope_of(self, cue: Cue) -> Scope:
        start, end, _ = self.clause_at(cue.start)
        if cue.start >= end:  # The cue joins two clauses, as "until" does.
            end = self.clause_at(cue.end + 1).end
        is_alone = cue.start - start < 3 and end - cue.end < 2
        if is_alone and (cue.value, cue.direction) == ("doubt", "either"):
            # 疑似肺炎，有待排除: a clause with no subject speaks of the one before.
            start = self.clause_at(start - 1).start
        clause = min(start, cue.start), max(end, cue.end)
        return find_scope(self.plain, self.cues, cue, clause, self.language)

    def scopes_over(self, span: Span, *, surely: bool = True) -> list[Scope]:
        return [
            each for each in self.scopes if within(span, each.sure if surely else each.possible)
        ]

    def is_negative_word(self, cue: Cue) -> bool:
        """無力 (weakness) and 不適 (discomfort) deny nothing."""
        word = self.cues.after("negative_word", cue.start)
        return word is not None and word.start == cue.start

    def quote(self, span: Span) -> str:
        return self.text[slice(*span)].strip()
