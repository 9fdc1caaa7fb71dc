"""Checks on numbers, units, comparators, dates and frequencies."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.flags import Flag, Span
from core.i18n import gettext_noop
from translation.checks.base import CHANGED, Check
from translation.checks.comparison import Comparison, Half
from translation.checks.dates import Moment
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


_OUT_OF = re.compile(r"[^,;。\d]{0,8}中(?:[有為]|檢出)?|分之")
_LINK = re.compile(r" ?/ ?| (?:out )?of |[^,;。]{0,14}(?:\bto\b|[至到為成]|->|→)[^,;。\d]{0,6}")


class OrderCheck(Check):
    """From 5 to 10 is not from 10 to 5, and 3/12 is not 12/3."""

    id = "number_order"
    name = gettext_noop("Order of numbers")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if "滿分" in pair.chinese.text:
            return
        ours, theirs = dict(self._linked(pair.english)), dict(self._linked(pair.chinese))
        for (first, second), span in ours.items():
            if (first, second) not in theirs and (second, first) in theirs:
                yield self.flag(pair, CHANGED, span, theirs[second, first])

    def _linked(self, half: Half) -> Iterator[tuple[tuple[object, object], Span]]:
        numbers = [(q.span, q.value) for q in half.quantities if q.firm]
        dates = [(moment.span, moment[2:5]) for moment in half.moments]
        for items in (numbers, sorted(dates, key=lambda date: date[0])):
            for (before, first), (after, second) in pairwise(items):
                if _LINK.fullmatch(half.text, before[1], max(after[0], before[1])):
                    yield (first, second), (before[0], after[1])
                elif _OUT_OF.fullmatch(half.text, before[1], max(after[0], before[1])):
                    yield (second, first), (before[0], after[1])
