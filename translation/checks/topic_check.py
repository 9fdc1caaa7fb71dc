"""Compares what two sentences state on one topic of `language/data/cues/`, such as the side."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from language.cues import OR, Cue
from language.flags import Flag
from translation.checks.base import Check
from translation.checks.comparison import Comparison


class TopicCheck(Check):
    topics: ClassVar[tuple[str, ...]]
    # Where Chinese often leaves a meaning unsaid, only stating another one is an error.
    contradictions_only: ClassVar[bool] = False
    # Its loose words are so common that, once one side differs, they excuse nothing in the other.
    has_common_words: ClassVar[bool] = False

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for topic in self.topics_of(pair):
            stated = (topic in pair.english.cues) + (topic in pair.chinese.cues)
            if not stated:
                continue
            is_strict = self.is_strict(pair, topic)
            if is_strict or stated == 2:
                lost, added = _differences(
                    *self.interpret(pair, topic, *pair.cues(topic)),
                    is_strict or self.has_common_words,
                )
                if is_strict or (lost and added):
                    yield from self.differences(
                        pair, [c.span for c in lost], [c.span for c in added]
                    )

    def topics_of(self, pair: Comparison) -> Iterable[str]:
        return self.topics

    def is_strict(self, pair: Comparison, topic: str) -> bool:
        return not self.contradictions_only

    def interpret(
        self, pair: Comparison, topic: str, sources: list[Cue], targets: list[Cue]
    ) -> tuple[list[Cue], list[Cue]]:
        """The place to add or loosen cues in the light of the whole sentence."""
        return sources, targets


def _differences(
    sources: list[Cue], targets: list[Cue], counts_firm: bool
) -> tuple[list[Cue], list[Cue]]:
    lost, added = unmatched(sources, targets), unmatched(targets, sources)
    # Left, left and right against left, right and right: each value is there, yet one changed.
    spare = _spare(sources, targets), _spare(targets, sources)
    if counts_firm and (lost or added):
        spare = _spare(sources, _firm(targets)), _spare(targets, _firm(sources))
    return (lost or spare[0], added or spare[1]) if all(spare) else (lost, added)


def unmatched(cues: Sequence[Cue], others: Sequence[Cue]) -> list[Cue]:
    stated = {other.value for other in others}
    firmly = {other.value for other in others if other.firm}
    otherwise = {cue.span for cue in cues if cue.direction == OR and cue.value in firmly}
    return [c for c in cues if c.firm and c.value not in stated and c.span not in otherwise]


def _firm(cues: Sequence[Cue]) -> list[Cue]:
    return [cue for cue in cues if cue.firm]


def _spare(cues: Sequence[Cue], others: Sequence[Cue]) -> list[Cue]:
    """Firm cues beyond the number that the other side has of the same value."""
    available = Counter(other.value for other in others)
    either = {cue.span for cue in cues if cue.direction == OR}
    spare = []
    for cue in cues:
        available[cue.value] -= cue.firm
        if cue.firm and available[cue.value] < 0 and cue.span not in either:
            spare.append(cue)
    return spare
