"""Compares what two sentences state on one topic, such as the side or the route."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import ClassVar

from language.flags import Flag
from language.slots import SlotClass
from translation.checks.anchors import Anchor
from translation.checks.attachment import find_misplaced, find_spread
from translation.checks.base import Check
from translation.checks.comparison import Comparison
from translation.checks.senses import Cue, Language, Topic
from translation.checks.text import overlaps, within


class TopicCheck(Check):
    topics: ClassVar[tuple[Topic, ...]]
    owner_classes: ClassVar[frozenset[SlotClass]] = frozenset(SlotClass)
    # Where Chinese often leaves a sense unsaid, only stating another one is an error.
    contradictions_only: ClassVar[bool] = False
    keeps_to_its_clause: ClassVar[bool] = False

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for topic in self.topics:
            sources = topic.firm(pair.english.text, Language.ENGLISH)
            targets = topic.firm(pair.chinese.text, Language.CHINESE)
            if sources or targets:
                sources, targets = complete_cues(pair, topic, sources, targets)
                yield from self._compare(pair, *self.interpret(pair, sources, targets))

    def _compare(self, pair: Comparison, sources: list[Cue], targets: list[Cue]) -> Iterator[Flag]:
        lost, added = unmatched(sources, targets), unmatched(targets, sources)
        # Left, left and right against left, right and right: each value is there, yet one changed.
        spare = _spare(sources, targets), _spare(targets, sources)
        if lost or added:
            spare = _spare(sources, _firm(targets)), _spare(targets, _firm(sources))
        if all(spare):
            lost, added = lost or spare[0], added or spare[1]
        if (lost and added) or ((lost or added) and not self.contradictions_only):
            yield from self.differences(pair, [c.span for c in lost], [c.span for c in added])
        else:
            owners = self.owners(pair)
            moved = list(find_misplaced(pair, sources, targets, owners))
            if self.keeps_to_its_clause and not moved:
                moved += find_spread(pair, sources, targets, owners)
            for misplaced in moved:
                if not (misplaced.new_owner and self.contradictions_only):
                    yield self.misplacement(pair, misplaced)

    def interpret(
        self, pair: Comparison, sources: list[Cue], targets: list[Cue]
    ) -> tuple[list[Cue], list[Cue]]:
        """The place to add or loosen cues in the light of the whole sentence."""
        return sources, targets

    def owners(self, pair: Comparison) -> list[Anchor]:
        classes = self.owner_classes
        return [
            anchor
            for anchor in pair.anchors
            if (SlotClass.DRUG if anchor.is_drug else anchor.slot_class) in classes
        ]


def unmatched(cues: Sequence[Cue], others: Sequence[Cue]) -> list[Cue]:
    stated = {other.value for other in others}
    return [cue for cue in cues if cue.firm and cue.value not in stated]


def _firm(cues: Sequence[Cue]) -> list[Cue]:
    return [cue for cue in cues if cue.firm]


def _spare(cues: Sequence[Cue], others: Sequence[Cue]) -> list[Cue]:
    """Firm cues beyond the number that the other side has of the same value."""
    available = Counter(other.value for other in others)
    spare = []
    for cue in cues:
        available[cue.value] -= cue.firm
        if cue.firm and available[cue.value] < 0:
            spare.append(cue)
    return spare


def complete_cues(
    pair: Comparison, topic: Topic, sources: list[Cue], targets: list[Cue]
) -> tuple[list[Cue], list[Cue]]:
    """Add the loose cues to the firm ones, and drop those that a translated word settles."""
    sources = sources + topic.loose(pair.english.text, Language.ENGLISH)
    sources += _implied(pair, topic, sources)
    targets = targets + topic.loose(pair.chinese.text, Language.CHINESE)
    for anchor in pair.anchors:
        theirs = [cue for cue in targets if within(cue.span, anchor.span_in(Language.CHINESE))]
        ours = [
            cue
            for cue in sources
            if within(cue.span, anchor.source)
            or (cue.firm and within(anchor.source, cue.span))
            # 雙足 is a wording of "feet", and holds the "both" before it.
            or (cue.end + 1 == anchor.source[0] and _is_side(cue, theirs))
        ]
        if anchor.exact and _settles(anchor, ours, theirs):
            sources = [cue for cue in sources if cue not in ours]
            targets = [cue for cue in targets if cue not in theirs]
    return sources, targets


def _is_side(cue: Cue, theirs: list[Cue]) -> bool:
    return cue.value == "bilateral" and any(other.value == cue.value for other in theirs)


def _settles(anchor: Anchor, ours: list[Cue], theirs: list[Cue]) -> bool:
    """The 不 of 心律不整 is spent on "arrhythmia", and "loss" on 喪失: neither answers for more."""
    if any(cue.firm and cue.span == anchor.source for cue in ours):
        return False
    if anchor.slot:
        return {cue.value for cue in ours if cue.firm} <= {cue.value for cue in theirs}
    return not any(cue.firm for cue in ours + theirs)


def _implied(pair: Comparison, topic: Topic, stated: list[Cue]) -> list[Cue]:
    idioms = topic.idioms(pair.english.text, Language.ENGLISH)
    implied = (
        Cue(*span, cue.value, firm=False)
        for span, wording in pair.glosses
        if not any(within(span, idiom) for idiom in idioms)
        for cue in topic.firm(wording, Language.CHINESE)
        if not any(
            overlaps(span, other.span) and (other.firm or other.value == cue.value)
            for other in stated
        )
    )
    return list(dict.fromkeys(implied))
