"""Checks that what is denied stays denied, and what is doubted stays doubted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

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
from translation.checks.topic_check import complete_cues

_FINDINGS = frozenset({SlotClass.DIAGNOSIS, SlotClass.DRUG, SlotClass.SURGERY, SlotClass.TEST})


_LIKE_FOR_LIKE = 1000
_LIST = re.compile(r"[、或及和與,/]|\b(?:n?or|and)\b")


@dataclass(eq=False)
class _Marked:
    """A cue, with the anchors that it surely covers and those that it might."""

    scope: Scope
    sure: list[Anchor]
    possible: list[Anchor]
    spans_a_list: bool

    @property
    def cue(self) -> Cue:
        return self.scope.cue

    @property
    def by_subject(self) -> bool:
        return self.scope.sure[0] < self.cue.start

    def affinity(self, other: "_Marked") -> int:
        if not (self.cue.firm or other.cue.firm):
            return _LIKE_FOR_LIKE
        ours, theirs = set(self.sure), set(other.sure)
        return (
            8 * len(ours & theirs)
            + 4 * (len(ours & set(other.possible)) + len(theirs & set(self.possible)))
            + 2 * bool(set(self.possible) & set(other.possible))
            + (self.cue.firm and other.cue.firm)
        )


class ScopeCheck(Check):
    topic: ClassVar[Topic]
    lost: ClassVar[str]
    added: ClassVar[str]

    def run(self, pair: Comparison) -> Iterator[Flag]:
        sources = self.topic.firm(pair.english.text, Language.ENGLISH)
        targets = self.topic.firm(pair.chinese.text, Language.CHINESE)
        if not sources and not targets:
            return
        targets = [c._replace(firm=not is_negative_word(pair.chinese.text, c)) for c in targets]
        sources, targets = complete_cues(pair, self.topic, sources, targets)
        ours = [_mark(pair, pair.english, cue) for cue in sources]
        theirs = [_mark(pair, pair.chinese, cue) for cue in targets]
        answered = _pair_off(ours, theirs)
        for marked, anchor in _unanswered(ours, theirs, answered):
            span = _reach(marked, anchor, Language.ENGLISH)
            yield self.flag(pair, self.lost, span, anchor.target if anchor else None)
        for marked, anchor in _unanswered(theirs, ours, answered):
            span = _reach(marked, anchor, Language.CHINESE)
            yield self.flag(pair, self.added, anchor.source if anchor else None, span)


def _mark(pair: Comparison, half: Half, cue: Cue) -> _Marked:
    language = half.language
    scope = find_scope(half.text, cue, language)
    anchors = sorted(pair.anchors, key=lambda anchor: anchor.span_in(language))
    sure = [a for a in anchors if within(a.span_in(language), scope.sure)]
    possible = [a for a in anchors if overlaps(a.span_in(language), scope.possible)]
    listed = bool(_LIST.search(half.text, min(cue.end, scope.sure[0]), scope.possible[1]))
    if language is Language.CHINESE:
        sure = [anchor for anchor in sure if anchor.slot or anchor is sure[0]]
    if language is Language.CHINESE and not _LIST.search(half.text, *scope.sure):
        # In 無預兆偏頭痛, words in a row, only the first is denied.
        sure = sure[:1] if sure and sure[0].slot_class is SlotClass.DIAGNOSIS else sure
    return _Marked(scope, sure, possible, listed and cue.firm)


def _pair_off(ours: list[_Marked], theirs: list[_Marked]) -> dict[_Marked, _Marked]:
    """Each cue answers one cue of the other side, the nearest in what it covers first."""
    candidates = [(a, b) for a in ours for b in theirs if _may_answer(a, b)]
    answered: dict[_Marked, _Marked] = {}
    for first, second in sorted(candidates, key=lambda both: -both[0].affinity(both[1])):
        if first not in answered and second not in answered:
            answered |= {first: second, second: first}
    return answered


def _may_answer(first: _Marked, second: _Marked) -> bool:
    if not (first.cue.firm or second.cue.firm):
        return first.cue.value == second.cue.value != "doubt"
    if not (first.possible and second.possible) or set(first.possible) & set(second.possible):
        return True
    return first.cue.firm and second.cue.firm and not (first.sure and second.sure)


def _unanswered(
    cues: list[_Marked], others: list[_Marked], answered: dict[_Marked, _Marked]
) -> Iterator[tuple[_Marked, Anchor | None]]:
    """Firm cues that the other side lacks, each with the finding that this leaves bare."""
    for marked in cues:
        if not marked.cue.firm:
            continue
        covering = [other for other in others if other.cue.firm or answered.get(marked) is other]
        covered = {anchor for other in covering for anchor in other.possible}
        bare = [anchor for anchor in marked.sure if _is_telling(anchor) and anchor not in covered]
        if marked in answered and marked.by_subject:
            # The subject is a guess, and "culture was negative" may be "culture grew nothing".
            alone = sum(other.cue.firm for other in others) == 1 and not answered[marked].sure
            bare = [] if alone or len(bare) < len(marked.sure) else bare
        if (
            marked in answered
            and marked.sure
            and not marked.sure[0].slot
            and marked.sure[0] not in bare
        ):
            bare = [anchor for anchor in bare if anchor.slot_class is SlotClass.DIAGNOSIS]
        if bare:
            yield marked, bare[0]
        elif marked not in answered and not any(_shares(marked, other) for other in others):
            yield marked, None


def _is_telling(anchor: Anchor) -> bool:
    return anchor.slot_class in _FINDINGS or (anchor.exact and not anchor.slot)


def _shares(marked: _Marked, other: _Marked) -> bool:
    """One cue over a list answers several: "no fever, no cough" and 無發燒、咳嗽."""
    if marked.cue.value == "doubt":  # Doubt is often said twice: 疑似…，有待排除.
        return other.cue.firm and (not marked.sure or bool(set(marked.sure) & set(other.possible)))
    return other.spans_a_list and set(marked.sure) <= set(other.possible)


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
