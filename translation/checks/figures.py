"""Checks on numbers, units, comparators, dates and frequencies."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from language.flags import Flag, Span
from language.i18n import gettext_noop
from language.slots import SlotClass
from translation.checks.base import CHANGED, Check
from translation.checks.comparison import Comparison, Half
from translation.checks.dates import Moment
from translation.checks.text import overlaps
from translation.checks.topic_check import unmatched
from translation.checks.units import Unit

TIMES = Unit("times")


class NumberCheck(Check):
    id = "number"
    name = gettext_noop("Number or dose")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        lost, added = pair.numbers.lost, pair.numbers.added
        yield from self.differences(
            pair,
            [q.span for q in lost if q.unit != TIMES],
            [q.span for q in added if q.unit != TIMES],
        )


class UnitCheck(Check):
    id = "unit"
    name = gettext_noop("Unit")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for source, target in pair.numbers.other_unit:
            yield self.flag(pair, CHANGED, source.span, target.span)


class FrequencyCheck(Check):
    id = "frequency"
    name = gettext_noop("Frequency")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        ours, theirs = pair.english.schedule, pair.chinese.schedule
        lost = unmatched(ours.periods, theirs.periods) + unmatched(ours.weekdays, theirs.weekdays)
        added = unmatched(theirs.periods, ours.periods) + unmatched(theirs.weekdays, ours.weekdays)
        yield from self.differences(
            pair,
            [cue.span for cue in lost] + [q.span for q in pair.numbers.lost if q.unit == TIMES],
            [cue.span for cue in added] + [q.span for q in pair.numbers.added if q.unit == TIMES],
        )


class DateCheck(Check):
    id = "date"
    name = gettext_noop("Date or time")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        ours, theirs = pair.english.moments, pair.chinese.moments
        yield from self.differences(
            pair, _unmatched_dates(ours, theirs), _unmatched_dates(theirs, ours)
        )


def _unmatched_dates(moments: Sequence[Moment], others: Sequence[Moment]) -> list[Span]:
    years = {other.year for other in others}

    def same_year(moment: Moment, other: Moment) -> bool:
        if moment.year and other.year:
            return moment.year == other.year
        return not moment.year or moment.year in years

    return [
        moment.span
        for moment in moments
        if not any(moment.agrees_with(other) and same_year(moment, other) for other in others)
    ]


# How two numbers in a row are joined, and whether the Chinese has them the other way round.
_LINKS = (
    ("ratio", False, re.compile(r" ?/ ?| (?:out )?of ")),
    ("ratio", True, re.compile(r"[^,;。\d]{0,8}中(?:[有為]|檢出)?")),
    ("sum", False, re.compile(r" ?\+ ?")),
    ("range", False, re.compile(r" ?[-~至到] ?")),
    ("change", False, re.compile(r"[^,;。]{0,14}(?:\bto\b|[至到為成]|->|→)[^,;。\d]{0,6}")),
)
_PREGNANCIES = re.compile(r"(?:G|懷孕?|孕)(\d)[次、, ]*(?:P|生?產)(\d)")


class _Link(NamedTuple):
    kind: str
    span: Span


class OrderCheck(Check):
    """From 5 to 10 is not from 10 to 5, and 4/5 is neither 5/4 nor "4 to 5"."""

    id = "number_order"
    name = gettext_noop("Order of numbers")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if "滿分" in pair.chinese.text:  # The scale's top may come first or last.
            return
        ours, theirs = _links(pair.english), _links(pair.chinese)
        levels = [(s.start, s.end) for s in pair.tagged.slots if s.slot_class is SlotClass.BODY]
        for (first, second), link in ours.items():
            if same := theirs.get((first, second)):
                is_level = any(overlaps(link.span, level) for level in levels)  # L4/5
                if {link.kind, same.kind} == {"ratio", "range"} and not is_level:
                    yield self.flag(pair, CHANGED, link.span, same.span)
            elif turned := theirs.get((second, first)):
                yield self.flag(pair, CHANGED, link.span, turned.span)


def _links(half: Half) -> dict[tuple[Hashable, Hashable], _Link]:
    found: dict[tuple[Hashable, Hashable], _Link] = {}
    numbers = [(q.span, q.value) for q in half.quantities if q.firm]
    dates = sorted(((m.span, m[2:5]) for m in half.moments), key=lambda date: date[0])
    for (before, first), (after, second) in (*pairwise(numbers), *pairwise(dates)):
        between = half.text[before[1] : after[0]]
        for kind, turned, pattern in _LINKS:
            if pattern.fullmatch(between):
                key = (second, first) if turned else (first, second)
                found[key] = _Link(kind, (before[0], after[1]))
                break
    for match in _PREGNANCIES.finditer(half.text):
        found[int(match[1]), int(match[2])] = _Link("pregnancies", match.span())
    return found
