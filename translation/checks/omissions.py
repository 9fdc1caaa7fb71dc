"""Checks that the Chinese has lost no clause or term, and put no other in its place."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from language.anchors import TERM_CLASSES, Anchor
from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from language.slots import SlotClass
from language.text import overlaps, within
from language.tokens import HAN
from translation.checks.base import CHANGED, Check
from translation.checks.comparison import Comparison

_MISSING = gettext_noop("“%(english)s” seems to be missing from the Chinese.")
# With this much Chinese left for each word not found, the clause is only worded otherwise.
_CHARACTERS_PER_WORD = 2.5
# Too common in medical words to show that two of them are related.
_EMPTY_CHARACTERS = frozenset("性症病術的檢查治療急慢管部手疾")
_HAN = re.compile(f"[{HAN}]").findall


def resembles(wording: str, text: str) -> bool:
    telling = set(_HAN(wording)) - _EMPTY_CHARACTERS
    return 2 * len(telling & set(text)) >= len(telling)


def untraced(pair: Comparison) -> list[Anchor]:
    """Words whose Chinese is known, and of which the translation has nothing."""
    found = {anchor.wordings for anchor in pair.anchors}
    missing = [t for t in pair.terms if t.has_chinese and t.wordings not in found]
    text = pair.chinese.plain
    return [
        term
        for term in missing
        if not any(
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
        left = len(_HAN(pair.chinese.unclaimed))
        wanting = len(pair.terms) - len(pair.anchors) / 2
        for phrase in _phrases(pair):
            known = [
                t for t in pair.terms if within(t.source, phrase) and (t.has_chinese or t.target)
            ]
            weight = sum(2 if term.slot_class in TERM_CLASSES else 1 for term in known)
            if weight < 2 or not all(term in lost for term in known):
                continue
            if any(overlaps(q.span, phrase) and q.firm for q, _ in pair.numbers.same):
                continue
            flag = self.flag(pair, _MISSING, phrase)
            if spare < 2:
                yield flag
            elif left < _CHARACTERS_PER_WORD * wanting:
                yield replace(flag, severity=Severity.WARNING)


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
    severity = Severity.WARNING  # No list knows every synonym.

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if all(term.target for term in pair.terms if term.slot):
            return
        lost = [t for t in untraced(pair) if t.slot_class in TERM_CLASSES - {SlotClass.DRUG}]
        invented = invented_terms(pair) if lost else []
        for term in lost:
            if other := next((each for each in invented if each[1] is term.slot_class), None):
                invented.remove(other)
                yield self.flag(pair, CHANGED, term.source, other[0])
