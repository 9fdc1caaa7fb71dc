"""Compares what two sentences state on one topic, such as the side or the route."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import ClassVar

from core.flags import Flag
from terminology.slots import SlotClass
from translation.checks.anchors import Anchor
from translation.checks.attachment import find_misplaced
from translation.checks.base import Check
from translation.checks.comparison import Comparison
from translation.checks.senses import Cue, Language, Topic
from translation.checks.text import overlaps, within


class TopicCheck(Check):
    topics: ClassVar[tuple[Topic, ...]]
    owner_classes: ClassVar[frozenset[SlotClass]] = frozenset(SlotClass)
    # Where Chinese often leaves a sense unsaid, only stating another one is an error.
    contradictions_only: ClassVar[bool] = False

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for topic in self.topics:
            sources = topic.firm(pair.english.text, Language.ENGLISH)
            targets = topic.firm(pair.chinese.text, Language.CHINESE)
            if sources or targets:
                sources += topic.loose(pair.english.text, Language.ENGLISH)
                sources += _implied(pair, topic, sources)
                targets += topic.loose(pair.chinese.text, Language.CHINESE)
                sources, targets = _outside_terms(pair, sources, targets)
                yield from self._compare(pair, *self.interpret(pair, sources, targets))

    def _compare(self, pair: Comparison, sources: list[Cue], targets: list[Cue]) -> Iterator[Flag]:
        lost, added = unmatched(sources, targets), unmatched(targets, sources)
        spare_sources, spare_targets = _spare(sources, targets), _spare(targets, sources)
        if spare_sources and spare_targets:
            lost, added = lost or spare_sources, added or spare_targets
        if (lost and added) or ((lost or added) and not self.contradictions_only):
            yield from self.differences(pair, [c.span for c in lost], [c.span for c in added])
        else:
            for misplaced in find_misplaced(pair, sources, targets, self.owners(pair)):
                yield self.misplacement(pair, misplaced)

    def interpret(
        self, pair: Comparison, sources: list[Cue], targets: list[Cue]
    ) -> tuple[list[Cue], list[Cue]]:
        """The place to add or loosen cues in the light of the whole sentence."""
        return sources, targets

    def owners(self, pair: Comparison) -> list[Anchor]:
        return [anchor for anchor in pair.anchors if anchor.slot_class in self.owner_classes]


def unmatched(cues: Sequence[Cue], others: Sequence[Cue]) -> list[Cue]:
    stated = {other.value for other in others}
    return [cue for cue in cues if cue.firm and cue.value not in stated]


def _spare(cues: Sequence[Cue], others: Sequence[Cue]) -> list[Cue]:
    """Firm cues beyond the number that the other side has of the same value."""
    available = Counter(other.value for other in others)
    spare = []
    for cue in cues:
        available[cue.value] -= cue.firm
        if cue.firm and available[cue.value] < 0:
            spare.append(cue)
    return spare


def _implied(pair: Comparison, topic: Topic, stated: list[Cue]) -> list[Cue]:
    implied = (
        Cue(*span, cue.value, firm=False)
        for span, wording in pair.glosses
        if not any(cue.firm and overlaps(span, cue.span) for cue in stated)
        for cue in topic.firm(wording, Language.CHINESE)
    )
    return list(dict.fromkeys(implied))


def _outside_terms(
    pair: Comparison, sources: list[Cue], targets: list[Cue]
) -> tuple[list[Cue], list[Cue]]:
    """A term rendered as the dictionary has it settles the cues inside it: 高血壓, 降血糖藥."""
    for anchor in pair.anchors:
        if anchor.exact and anchor.slot and anchor.target:
            ours = [cue for cue in sources if within(cue.span, anchor.source)]
            theirs = [cue for cue in targets if within(cue.span, anchor.target)]
            if {cue.value for cue in ours if cue.firm} <= {cue.value for cue in theirs}:
                sources = [cue for cue in sources if cue not in ours]
                targets = [cue for cue in targets if cue not in theirs]
    return sources, targets
