"""The syntax of one sentence, each part worked out once and only when it is asked for."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from language.slots import TaggedSentence
from language.syntax.kinds import kind_in_context
from language.syntax.network import Reading, network, word_traits
from language.syntax.phrases import Phrase, phrases_of
from language.syntax.repairs import date_operations, part_false_lists, part_results
from language.syntax.stretches import stretches
from language.syntax.words import Word, words_of


class Syntax:
    def __init__(self, tagged: TaggedSentence) -> None:
        self._tagged = tagged

    @cached_property
    def words(self) -> list[Word]:
        """The units, without "the" and the hyphens that join words."""
        return words_of(self._tagged)

    @cached_property
    def reading(self) -> Reading:
        """The network's tag, head, role and state for each word."""
        return _readings([self])[0]

    @property
    def traits(self) -> list[tuple[str, ...]]:
        return list(word_traits(self.words, self._tagged.text))

    @cached_property
    def kinds(self) -> list[str]:
        """The part of speech of each word."""
        tokens = [word.token for word in self.words]
        return list(map(kind_in_context, tokens, self.reading.tags, self.reading.roles))

    @cached_property
    def phrases(self) -> list[Phrase]:
        return list(phrases_of([word.token for word in self.words], self.kinds, self.reading))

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


def read_together(sentences: Sequence[Syntax]) -> None:
    """Several times quicker than leaving each sentence to be read by itself."""
    for sentence, reading in zip(sentences, _readings(sentences), strict=True):
        sentence.reading = reading


def _readings(sentences: Sequence[Syntax]) -> list[Reading]:
    """A long sentence is read a stretch at a time, and has a root in each."""
    cuts = [
        list(stretches([word.token for word in each.words])) or [range(0)] for each in sentences
    ]
    traits = [each.traits for each in sentences]
    parts = [
        words[cut.start : cut.stop] for words, own in zip(traits, cuts, strict=True) for cut in own
    ]
    found = iter(network().read(parts))
    readings = [_joined([next(found) for _ in own], own) for own in cuts]
    for sentence, reading in zip(sentences, readings, strict=True):
        tokens = [word.token for word in sentence.words]
        part_false_lists(tokens, reading)
        part_results(tokens, reading)
        date_operations(tokens, reading)
    return readings


def _joined(parts: list[Reading], cuts: list[range]) -> Reading:
    if len(parts) == 1:
        return parts[0]
    return Reading(
        np.concatenate([part.states for part in parts]),
        [tag for part in parts for tag in part.tags],
        [role for part in parts for role in part.roles],
        [cut.start + head for part, cut in zip(parts, cuts, strict=True) for head in part.heads],
        [sureness for part in parts for sureness in part.sureness],
    )
