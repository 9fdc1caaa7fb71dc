"""Compares what two sentences state on one topic, such as the side or the route."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from core.flags import Flag
from terminology.slots import SlotClass
from translation.checks.anchors import Anchor
from translation.checks.attachment import find_misplaced
from translation.checks.base import MOVED, Check
from translation.checks.comparison import Comparison
from translation.checks.senses import Cue, Language, Topic
from translation.checks.text import within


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
                yield from self._compare(pair, topic, sources, targets)

    def _compare(
        self, pair: Comparison, topic: Topic, sources: list[Cue], targets: list[Cue]
    ) -> Iterator[Flag]:
        sources = [_loosen_in_term(cue, pair, Language.ENGLISH) for cue in sources]
        targets = [_loosen_in_term(cue, pair, Language.CHINESE) for cue in targets]
        sources += topic.loose(pair.english.text, Language.ENGLISH) + _implied(pair, topic)
        targets += topic.loose(pair.chinese.text, Language.CHINESE)
        sources, targets = self.interpret(pair, sources, targets)
        lost, added = unmatched(sources, targets), unmatched(targets, sources)
        if self.contradictions_only and not (lost and added):
            lost, added = [], []
        if lost or added:
            yield from self.differences(pair, [c.span for c in lost], [c.span for c in added])
            return
        for cue, owner, found in find_misplaced(pair, sources, targets, self.owners(pair)):
            name = pair.english.quote(owner.source)
            yield self.flag(pair, MOVED, cue.span, found.span, owner=name)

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


def _loosen_in_term(cue: Cue, pair: Comparison, language: Language) -> Cue:
    """Part of a longer term that is rendered as the dictionary has it needs no counterpart."""
    for anchor in pair.anchors:
        span = anchor.span_in(language)
        if anchor.exact and anchor.slot and within(cue.span, span) and span != cue.span:
            return cue._replace(firm=False)
    return cue


def _implied(pair: Comparison, topic: Topic) -> list[Cue]:
    return [
        Cue(*span, cue.value, firm=False)
        for span, wording in pair.glosses
        for cue in topic.firm(wording, Language.CHINESE)
    ]
