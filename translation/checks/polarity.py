"""Checks that what is denied stays denied, and what is doubted stays doubted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from language.anchors import TERM_CLASSES, Anchor
from language.clauses import Mood
from language.cues import Cue
from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from language.scopes import Scope
from language.sentence import Sentence
from language.slots import SlotClass
from language.text import Language, cover, overlaps, within
from translation.checks.base import Check
from translation.checks.comparison import Comparison

_STATED_AFTER_DENIAL = re.compile(
    r"(?:[無未]|沒有|否認)[^,;。]+,(?P<stated>但?(?:伴?有|出現)[^,;。不無未沒]+)(?=[,;。]|$)"
)
_DOUBTED = (SlotClass.DIAGNOSIS, SlotClass.SURGERY, SlotClass.TEST)
_LIKE_FOR_LIKE = 1000  # Above any affinity of firm cues: "stop" and 停 answer each other first.


@dataclass(eq=False)
class _Marked:
    """A cue, with the anchors that it surely covers and those that it might."""

    scope: Scope
    sure: list[Anchor]
    possible: list[Anchor]
    setting: list[Anchor]  # The terms of its whole clause.
    words: str
    spans_a_list: bool
    is_of_change: bool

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
    topic: ClassVar[str]
    lost: ClassVar[str]
    added: ClassVar[str]

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if self.topic not in pair.english.cues and self.topic not in pair.chinese.cues:
            return
        # 不穩 is a word for "unsteady", but 不 before the 穩定 of "stable" is a negation.
        plain = {anchor.target[0] for anchor in pair.anchors if anchor.target and anchor.exact}
        targets = [
            cue._replace(value="lacking", firm=False)
            if pair.chinese.is_negative_word(cue) and cue.end not in plain
            else cue
            for cue in pair.chinese.cues.firm(self.topic)
        ]
        sources, targets = pair.cues(self.topic, targets)
        sources, targets = (
            _but_for_bounds(pair.english, sources),
            _but_for_bounds(pair.chinese, targets),
        )
        if not any(cue.firm for cue in (*sources, *targets)):
            return
        ours = [_mark(pair, pair.english, cue) for cue in sources]
        theirs = [_mark(pair, pair.chinese, cue) for cue in targets]
        answered = _pair_off(ours, theirs)
        for marked, anchor in _unanswered(ours, theirs, answered):
            span = _reach(marked, anchor, Language.ENGLISH)
            yield self.flag(pair, self.lost, span, anchor.target if anchor else None)
        for marked, anchor in _unanswered(theirs, ours, answered):
            span = _reach(marked, anchor, Language.CHINESE)
            yield self.flag(pair, self.added, anchor.source if anchor else None, span)


def _but_for_bounds(sentence: Sentence, cues: list[Cue]) -> list[Cue]:
    """The "no" of "no more than 3" is compared as part of a comparator."""
    if "bound" not in sentence.cues:
        return cues
    bounds = (sentence.bound_of(quantity) for quantity in sentence.quantities)
    turned = [bound.span for bound in bounds if bound and bound.turned]
    return [
        cue._replace(value="bounded", firm=False)
        if cue.value == "negation" and any(overlaps(cue.span, span) for span in turned)
        else cue
        for cue in cues
    ]


def _mark(pair: Comparison, sentence: Sentence, cue: Cue) -> _Marked:
    language = sentence.language
    is_english = language is Language.ENGLISH
    scope = sentence.scope_of(cue)
    anchors = sorted(pair.anchors, key=lambda anchor: anchor.span_in(language))
    sure = [a for a in anchors if within(a.span_in(language), scope.sure)]
    # A word that occurs twice may have been anchored at the wrong one.
    reach = sentence.plain[slice(*scope.possible)]
    possible = [
        anchor
        for anchor in anchors
        if overlaps(anchor.span_in(language), scope.possible)
        or sentence.plain[slice(*anchor.span_in(language))].lower() in reach.lower()
        # "Took no aspirin" is 未服用aspirin: the verb goes under the negation.
        or (is_english and not anchor.slot and 0 <= cue.start - anchor.source[1] <= 1)
    ]
    listed = bool(
        sentence.cues.inside("list_joint", min(cue.end, scope.sure[0]), scope.possible[1])
    )
    if language is Language.CHINESE:
        sure = [anchor for anchor in sure if anchor.slot or anchor is sure[0]]
    if language is Language.CHINESE and not sentence.cues.inside("list_joint", *scope.sure):
        # In 無預兆偏頭痛, words in a row, only the first is denied.
        sure = sure[:1] if sure and sure[0].slot_class is SlotClass.DIAGNOSIS else sure
    clause = cover(sentence.clause_at(cue.start).span, scope.possible)
    setting = [a for a in anchors if a.slot and overlaps(a.span_in(language), clause)]
    supplied = {cue.span for cue in pair.chinese.cues.firm("supplied")}  # 使用 fits any verb.
    sure = [a for a in sure if a.slot or a.target not in supplied]
    sure = [a for a in sure if a.slot_class is SlotClass.DIAGNOSIS or _occurs_once(pair, a)]
    is_of_change = bool(sentence.cues.inside("change_word", *scope.possible))
    return _Marked(scope, sure, possible, setting, reach, listed and cue.firm, is_of_change)


def _occurs_once(pair: Comparison, anchor: Anchor) -> bool:
    if not anchor.slot and pair.english.text.lower().count(anchor.written.lower()) > 1:
        return False
    return (
        pair.chinese.plain.count(pair.chinese.plain[slice(*anchor.span_in(Language.CHINESE))]) == 1
    )


def _pair_off(ours: list[_Marked], theirs: list[_Marked]) -> dict[_Marked, _Marked]:
    """Each cue answers one cue of the other side, the nearest in what it covers first."""
    candidates = [(a, b) for a in ours for b in theirs if _may_answer(a, b)]
    answered: dict[_Marked, _Marked] = {}
    for first, second in sorted(candidates, key=lambda both: -both[0].affinity(both[1])):
        if first not in answered and second not in answered:
            answered |= {first: second, second: first}
    return answered


def _may_answer(english: _Marked, chinese: _Marked) -> bool:
    if not (english.cue.firm or chinese.cue.firm):
        return english.cue.value == chinese.cue.value not in ("doubt", "negation")
    if english.cue.firm and not _may_stand_for(chinese, english):
        return False
    both = (english.possible, chinese.possible), (english.setting, chinese.setting)
    return all(not (ours and theirs) or set(ours) & set(theirs) for ours, theirs in both)


def _may_stand_for(chinese: _Marked, english: _Marked) -> bool:
    """仍 answers "did not improve", and 困難 "cannot walk", but neither answers "no fever"."""
    if chinese.cue.value == "unchanged":
        return english.is_of_change
    if chinese.cue.value == "lacking":
        findings = [a for a in english.sure if a.slot_class is SlotClass.DIAGNOSIS]
        return all(a.target and a.target[0] >= chinese.cue.end for a in findings)
    return True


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
            alone = alone and all(anchor.slot_class is SlotClass.TEST for anchor in bare)
            bare = [] if alone or len(bare) < len(marked.sure) else bare
        verb = marked.sure[0] if marked.sure and not marked.sure[0].slot else None
        if marked in answered and verb and verb not in bare:  # Its object may stand anywhere.
            bare = [anchor for anchor in bare if anchor.slot_class is SlotClass.DIAGNOSIS]
        if bare:
            yield marked, bare[0]
        elif marked not in answered and not any(_shares(marked, other) for other in others):
            yield marked, None


def _is_telling(anchor: Anchor) -> bool:
    if anchor.exact:
        return not anchor.slot or anchor.slot_class in TERM_CLASSES
    return anchor.slot_class is SlotClass.DIAGNOSIS


def _shares(marked: _Marked, other: _Marked) -> bool:
    """One cue over a list answers several: "no fever, no cough" and 無發燒、咳嗽."""
    if marked.words.lower().startswith("nor "):
        return other.cue.firm
    if marked.cue.value == "doubt":  # Doubt is often said twice: 疑似…，有待排除.
        return (not marked.sure and other.cue.firm) or (
            bool(set(marked.sure) & set(other.possible))
        )
    return other.spans_a_list and set(marked.sure) <= set(other.possible)


def _reach(marked: _Marked, anchor: Anchor | None, language: Language) -> Span:
    return cover(marked.cue.span, anchor.span_in(language) if anchor else marked.scope.sure)


class NegationCheck(ScopeCheck):
    id = "negation"
    name = gettext_noop("Negation")
    topic = "negation"
    lost = gettext_noop("The English says “%(english)s”, but the Chinese does not negate it.")
    added = gettext_noop("The Chinese says “%(chinese)s”, but the English does not negate it.")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        found = list(super().run(pair))
        for cue in (
            pair.chinese.cues.firm("stranded")[:1] if "negation" in pair.english.cues else ()
        ):
            scope = pair.english.scope_of(pair.english.cues.firm("negation")[0])
            found.append(self.flag(pair, self.lost, cover(scope.cue.span, scope.sure), cue.span))
        yield from found or [*self._negative_forms(pair), *self._list_cut(pair), *self._let(pair)]

    def _let(self, pair: Comparison) -> Iterator[Flag]:
        """Finds "do not A or B" as 請勿A，但可以B."""
        bans = pair.english.cues.firm("negation")
        is_order = pair.english.mood is Mood.ORDER or "advised" in pair.english.cues
        if bans and is_order and not pair.english.cues.loose("permission"):
            for cue in pair.chinese.cues.firm("permission"):
                clause = pair.english.clause_at(bans[0].start)
                there = pair.chinese.clause_at(cue.end)
                yield self.flag(pair, self.lost, (bans[0].start, clause.end), there.span)

    def _list_cut(self, pair: Comparison) -> Iterator[Flag]:
        """Finds "no A or B" as 無A，但有B, where B is worded in a way that no dictionary has."""
        for cue in pair.english.cues.firm("negation"):
            sure = pair.english.scope_of(cue).sure
            if not pair.english.cues.inside("list_joint", *sure):
                continue
            outside = [term for term in pair.terms if not within(term.source, sure)]
            if any(not term.target and term.source[0] > cue.end for term in outside):
                continue
            for stated in _STATED_AFTER_DENIAL.finditer(pair.chinese.plain):
                span = stated.span("stated")
                if not any(term.target and overlaps(term.target, span) for term in outside):
                    yield self.flag(pair, self.lost, (cue.start, sure[1]), span)

    def _negative_forms(self, pair: Comparison) -> Iterator[Flag]:
        """Words such as "ineffective" are translated freely, so any negative word answers them."""
        if "negative_form" not in pair.english.cues:
            return
        stated = pair.english.cues.firm("negation")
        found = [anchor.source for anchor in pair.anchors if anchor.exact]
        found += [cue.span for cue in stated] + pair.english.cues.unrelated("negation")
        forms = [
            form.span
            for form in pair.english.cues.firm("negative_form")
            if not any(within(form.span, span) for span in found)
        ]
        if forms:
            answers = pair.chinese.cues.firm("negation") + pair.chinese.cues.loose("negation")
            if len(answers) <= len(stated):
                yield self.flag(pair, self.lost, forms[0])


class DoubtCheck(ScopeCheck):
    id = "doubt"
    name = gettext_noop("Doubt or certainty")
    topic = "doubt"
    lost = gettext_noop("The English is unsure (“%(english)s”), but the Chinese reads as certain.")
    added = gettext_noop("The Chinese is unsure (“%(chinese)s”), but the English is certain.")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        """A weak doubt about no finding, as in "what she might need", is often left unsaid."""
        findings = [t.source for t in pair.terms if t.slot_class in _DOUBTED]
        for flag in super().run(pair):
            is_lost = flag.template == self.lost
            sentence, span = (
                (pair.english, flag.source_span) if is_lost else (pair.chinese, flag.target_span)
            )
            clause = pair.english.clause_at(flag.source_span[0]).span if flag.source_span else None
            is_weak = span and any(overlaps(span, c.span) for c in sentence.cues.firm("weak_doubt"))
            is_grave = not is_weak or any(not clause or overlaps(at, clause) for at in findings)
            yield flag if is_grave else replace(flag, severity=Severity.WARNING)
