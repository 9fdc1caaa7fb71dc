"""The syntax of one sentence, each part worked out once and only when it is asked for."""

from bisect import bisect_right
from functools import cached_property

from language.slots import TaggedSentence
from language.syntax.clauses import parse
from language.syntax.kinds import word_kinds
from language.syntax.phrases import Node
from language.syntax.words import Word, words_of


class Syntax:
    def __init__(self, tagged: TaggedSentence) -> None:
        self._tagged = tagged

    @cached_property
    def words(self) -> list[Word]:
        """The units, without "the" and the hyphens that join words."""
        return words_of(self._tagged)

    @cached_property
    def kinds(self) -> list[str]:
        """The part of speech of each word."""
        return word_kinds([word.token for word in self.words])

    @cached_property
    def tree(self) -> Node:
        """Its leaves' positions count `words`."""
        return parse([word.token for word in self.words])

    @cached_property
    def unit_kinds(self) -> list[str]:
        """The part of speech of each unit."""
        starts = [word.start for word in self.words]
        kinds = []
        for unit in self._tagged.units:
            at = bisect_right(starts, unit.start) - 1
            is_word = at >= 0 and unit.start < self.words[at].end
            kinds.append(self.kinds[at] if is_word else "-" if unit.key == "-" else "determiner")
        return kinds
