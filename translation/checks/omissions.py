"""Checks that the Chinese has lost no clause or term, and put no other in its place."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from language.anchors import TERM_CLASSES, Anchor
from language.clauses import Mood
from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from language.slots import SlotClass
from language.text import overlaps, within
from language.tokens import HAS_HAN
from translation.checks.base import CHANGED, Check
from translation.checks.comparison import Comparison

_MISSING = gettext_noop("“%(english)s” seems to be missing from the Chinese.")
# With this much Chinese left for each word not found, the clause is only worded otherwise.
_CHARACTERS_PER_WORD = 2.5
# Too common in medical words to show that two of them are related.
_EMPTY_CHARACTERS = frozenset("性症病術的檢查治療急慢管部手疾陳舊發")
_NEVER_UNSAID = (SlotClass.DIAGNOSIS, SlotClass.SURGERY, SlotClass.TEST)


def resembles(wording: str, text: str) -> bool:
    telling = set(HAS_HAN.findall(wording)) - _EMPTY_CHARACTERS
    return 2 * len(telling & set(text)) >= len(telling)


def untraced(pair: Comparison) -> list[Anchor]:
    """Words whose Chinese is known, and of which the translation has nothing."""
    found = {anchor.name for anchor in pair.anchors}
    missing = [term for term in pair.terms if term.has_chinese and term.name not in found]
    text = pair.chinese.plain
    # "Tub bath" and 泡澡 are cues of one meaning, whatever the dictionary says.
    answered = pair.english.cues.answered(pair.chinese.cues) if missing else []
    return [
        term
        for term in missing
        if not any(overlaps(term.source, span) for span in answered)
        and not any(
            wording in text or resembles(wording, pair.chinese.unclaimed)
            for wording in term.wordings
            if not wording.isascii()
        )
    ]


def invented_terms(pair: Comparison) -> list[tuple[Span, SlotClass]]:
    """Medical terms in the Chinese that no word of the English accounts for."""
    return [
        (span, slot_class)
        for span, slot_class in pair.chinese.known_terms(pair.chinese.unclaimed)
        if any(overlaps(span, other) for other in pair.unexplained)
        and not resembles(pair.chinese.quote(span), "".join(pair.english.gloss_characters))
    ]


class OmissionCheck(Check):
    """An error where the Chinese has no words to spare, so that nothing can be a rewording."""

    id = "omission"
    name = gettext_noop("Missing clause")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if len(pair.anchors) == len(pair.terms) or not (lost := untraced(pair)):
            return
        spare = sum(end - start for start, end in pair.unexplained)
        left = set(HAS_HAN.findall(pair.chinese.unclaimed))
        gone = [t for t in lost if left.isdisjoint(set("".join(t.wordings)) - _EMPTY_CHARACTERS)]
        is_short = len(left) < _CHARACTERS_PER_WORD * (len(pair.terms) - len(pair.anchors) / 2)
        phrases = list(_phrases(pair))
        for phrase in phrases:
            known = [
                t for t in pair.terms if within(t.source, phrase) and (t.has_chinese or t.target)
            ]
            is_whole = (
                len(phrases) > 1
                and sum(2 if term.slot_class in TERM_CLASSES else 1 for term in known) >= 2
                and all(term in lost for term in known)
                and not any(overlaps(q.span, phrase) and q.firm for q, _ in pair.numbers.same)
            )
            findings = [t for t in known if t in gone and _stands_alone(t, pair)]
            if is_whole and spare <= (len(known) > 2) and all(term in gone for term in known):
                yield self.flag(pair, _MISSING, phrase)
            elif findings and not spare:
                yield self.flag(pair, _MISSING, findings[0].source)
            elif is_whole and is_short:
                yield replace(self.flag(pair, _MISSING, phrase), severity=Severity.WARNING)


def _stands_alone(term: Anchor, pair: Comparison) -> bool:
    """A finding that is no part of a longer name, and that no other term's Chinese includes."""
    start, end = term.source
    beside = pair.english.plain[start - 1 : start] + pair.english.plain[end : end + 1]
    return (
        term.slot_class in _NEVER_UNSAID
        and not any(each.isalnum() or each == "-" for each in beside)
        and not any(0 <= anchor.source[0] - end <= 1 for anchor in pair.anchors)
        and not any(resembles(wording, pair.chinese.plain) for wording in term.wordings[:-1])
    )


def _phrases(pair: Comparison) -> Iterator[Span]:
    """Each clause, and each item of a list."""
    english = pair.english
    for clause in english.clauses:
        ends = [
            c.span
            for c in english.cues.inside("list_joint", *clause.span)
            if english.quote(c.span) != "/"
        ]
        for before, after in pairwise([(clause.start,) * 2, *ends, (clause.end,) * 2]):
            yield before[1] + english.plain.startswith(" ", before[1]), after[0]


class ReplacedTermCheck(Check):
    id = "other_term"
    name = gettext_noop("Another term")
    # No list knows every synonym, so only a warning sign in an order makes it an error.
    severity = Severity.WARNING

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if all(term.target for term in pair.terms if term.slot):
            return
        lost = [t for t in untraced(pair) if t.slot_class in TERM_CLASSES - {SlotClass.DRUG}]
        invented = invented_terms(pair) if lost else []
        for term in lost:
            if other := next((each for each in invented if each[1] is term.slot_class), None):
                invented.remove(other)
                flag = self.flag(pair, CHANGED, term.source, other[0])
                is_a_sign = (
                    term.slot_class is SlotClass.DIAGNOSIS and pair.english.mood is Mood.ORDER
                )
                yield replace(flag, severity=Severity.ERROR) if is_a_sign else flag
