"""Checks that what is denied stays denied, and what is doubted stays doubted."""

import re
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from core.flags import Flag, Span
from core.i18n import gettext_noop
from terminology.slots import SlotClass
from translation.checks.anchors import Anchor
from translation.checks.base import Check
from translation.checks.comparison import Comparison, Half
from translation.checks.cues import DOUBT, NEGATION, is_negative_word
from translation.checks.scopes import Scope, find_scope
from translation.checks.senses import Cue, Language, Topic
from translation.checks.text import overlaps, within

_FINDINGS = frozenset({SlotClass.DIAGNOSIS, SlotClass.DRUG, SlotClass.SURGERY, SlotClass.TEST})


_LIST = re.compile("[、或]")


class _Marked(NamedTuple):
    """A cue, with the anchors that it surely covers and those that it might."""

    scope: Scope
    sure: list[Anchor]
    possible: list[Anchor]

    @property
    def cue(self) -> Cue:
        return self.scope.cue


class ScopeCheck(Check):
    topic: ClassVar[Topic]
    lost: ClassVar[str]
    added: ClassVar[str]

    def run(self, pair: Comparison) -> Iterator[Flag]:
        sources = self.topic.firm(pair.english.text, Language.ENGLISH)
        targets = self.topic.firm(pair.chinese.text, Language.CHINESE)
        if not sources and not targets:
            return
        ours, theirs = (
            self._mark(pair, pair.english, sources),
            self._mark(pair, pair.chinese, targets),
        )
        for marked, anchor in _unanswered(ours, theirs):
            span = _reach(marked, anchor, Language.ENGLISH)
            yield self.flag(pair, self.lost, span, anchor.target if anchor else None)
        for marked, anchor in _unanswered(theirs, ours):
            span = _reach(marked, anchor, Language.CHINESE)
            yield self.flag(pair, self.added, anchor.source if anchor else None, span)

    def _mark(self, pair: Comparison, half: Half, firm: list[Cue]) -> list[_Marked]:
        language, marked = half.language, []
        cues = firm + self.topic.loose(half.text, language)
        if language is Language.ENGLISH:
            cues += self._implied(pair, cues)
        for cue in cues:
            if self._is_part_of_term(pair, half, cue):
                continue
            if is_negative_word(half.text, cue):
                cue = cue._replace(firm=False)
            scope = find_scope(half.text, cue, language)
            sure = [a for a in pair.anchors if within(a.span_in(language), scope.sure)]
            if scope.sure[0] >= cue.end:
                sure = _first_and_listed(half, sure)
            possible = [a for a in pair.anchors if overlaps(a.span_in(language), scope.possible)]
            marked.append(_Marked(scope, sure, possible))
        return marked

    def _implied(self, pair: Comparison, cues: list[Cue]) -> list[Cue]:
        spans = {
            span for span, wording in pair.glosses if self.topic.firm(wording, Language.CHINESE)
        }
        return [
            Cue(*span, self.id, firm=False)
            for span in spans
            if not any(overlaps(span, cue.span) for cue in cues)
        ]

    def _is_part_of_term(self, pair: Comparison, half: Half, cue: Cue) -> bool:
        """The 不 of 心律不整, or "non-" in "non-contrast CT", once both sides have the term."""
        for anchor in pair.anchors:
            if anchor.exact and within(cue.span, anchor.span_in(half.language)):
                source, target = (
                    pair.english.quote(anchor.source),
                    pair.chinese.quote(anchor.span_in(Language.CHINESE)),
                )
                if anchor.slot and anchor.slot_class in _FINDINGS:
                    return True
                if not self.topic.firm(source, Language.ENGLISH):
                    return bool(self.topic.firm(target, Language.CHINESE))
        return False


def _first_and_listed(half: Half, anchors: list[Anchor]) -> list[Anchor]:
    """In 無預兆偏頭痛 only the first word is denied; in a list, each is."""
    if half.language is Language.ENGLISH or _LIST.search(half.text):
        return anchors
    ordered = sorted(anchors, key=lambda anchor: anchor.span_in(half.language))
    return ordered[:1] if ordered and ordered[0].slot_class is SlotClass.DIAGNOSIS else ordered


def _unanswered(
    cues: list[_Marked], others: list[_Marked]
) -> Iterator[tuple[_Marked, Anchor | None]]:
    """Firm cues that nothing on the other side answers, each with the finding it leaves bare."""
    firm = [marked for marked in cues if marked.cue.firm]
    for marked in firm:
        rivals = [rival for rival in firm if rival is not marked]
        findings = [anchor for anchor in marked.sure if anchor.slot_class in _FINDINGS]
        answers = [other for other in others if _may_answer(other, marked, rivals)]
        bare = [a for a in findings if not any(_covers(other, a) for other in others)]
        if bare:
            yield marked, bare[0]
        elif not answers:
            yield marked, None


def _covers(other: _Marked, anchor: Anchor) -> bool:
    return anchor in other.possible


def _may_answer(other: _Marked, marked: _Marked, rivals: list[_Marked]) -> bool:
    if set(marked.sure) & set(other.possible) or set(other.sure) & set(marked.possible):
        return True
    if other.sure and any(set(other.sure) & set(rival.sure) for rival in rivals):
        return False
    if marked.possible and other.possible and not set(marked.possible) & set(other.possible):
        return other.cue.firm and not (marked.sure and other.sure)
    return True


def _reach(marked: _Marked, anchor: Anchor | None, language: Language) -> Span:
    spans = [marked.cue.span, anchor.span_in(language) if anchor else marked.scope.sure]
    return min(start for start, _ in spans), max(end for _, end in spans)


class NegationCheck(ScopeCheck):
    id = "negation"
    name = gettext_noop("Negation")
    topic = NEGATION
    lost = gettext_noop("The English says “%(english)s”, but the Chinese does not negate it.")
    added = gettext_noop("The Chinese says “%(chinese)s”, but the English does not negate it.")


class DoubtCheck(ScopeCheck):
    id = "doubt"
    name = gettext_noop("Doubt or certainty")
    topic = DOUBT
    lost = gettext_noop("The English is unsure (“%(english)s”), but the Chinese reads as certain.")
    added = gettext_noop("The Chinese is unsure (“%(chinese)s”), but the English is certain.")
