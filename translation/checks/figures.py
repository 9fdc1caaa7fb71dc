"""Checks on numbers, units, comparators, dates and frequencies."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from language.figures.moments import Moment
from language.figures.quantities import Quantity
from language.figures.units import TIMES
from language.flags import Flag, Span
from language.i18n import gettext_noop
from language.sentence import Sentence
from language.slots import SlotClass
from language.text import overlaps
from translation.checks.base import ADDED, CHANGED, LOST, Check
from translation.checks.comparison import Comparison
from translation.checks.topic_check import unmatched

_UNIT_INVENTED = gettext_noop(
    "The English gives “%(english)s” no unit, but the Chinese says “%(chinese)s”."
)
_MEASURE_WORD = re.compile("分(?![鐘之別貝泌裂化析佈布期級成為次節葉支型])|[種個位名條]").match


class NumberCheck(Check):
    id = "number"
    name = gettext_noop("Number or dose")
    is_linear = True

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
    is_linear = True

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for source, target in pair.numbers.other_unit:
            yield self.flag(pair, CHANGED, source.span, target.span)
        if "bare_unit" in pair.chinese.cues and not pair.english.cues.loose("bare_unit"):
            yield self.flag(pair, ADDED, target=pair.chinese.cues.firm("bare_unit")[0].span)
        if "plus_grade" in pair.english.cues and not pair.chinese.cues.loose("plus_grade"):
            yield self.flag(pair, LOST, pair.english.cues.firm("plus_grade")[0].span)
        for source, target in pair.numbers.same:
            if not source.unit and source.firm and (end := _invented_unit(pair, source, target)):
                yield self.flag(pair, _UNIT_INVENTED, source.span, (target.start, end))


def _invented_unit(pair: Comparison, source: Quantity, target: Quantity) -> int | None:
    """Where it ends. A test's bare result is no score, no count and no age."""
    word = None if target.unit else _MEASURE_WORD(pair.chinese.plain, target.end)
    is_counted = target.unit and target.unit.dimension in ("tablet", "time")
    if pair.english.plain[source.start - 1 : source.start].isalpha():
        return None
    if not (word or is_counted) or "score" in pair.english.cues:
        return None
    if any(name in gloss for _, gloss in pair.glosses for name in ("分數", "評分", "量表")):
        return None
    units = pair.english.units
    index = bisect_left(units, source.start, key=lambda unit: unit.start)
    before = [unit.key for unit in units[max(index - 4, 0) : index]]
    after = units[index + 1].key if index + 1 < len(units) else "."
    is_bare = after in (".", ",", ";", ")", "and", "on", "at", "but", "with")
    is_result = SlotClass.TEST in before and SlotClass.DRUG not in before
    if (
        is_bare
        and (is_result or (word and word[0] in "分種"))
        and pair.english.plain[source.start].isdigit()
    ):
        return word.end() if word else target.end
    return None


class FrequencyCheck(Check):
    id = "frequency"
    name = gettext_noop("Frequency")
    is_linear = True

    def run(self, pair: Comparison) -> Iterator[Flag]:
        ours, theirs = pair.english.schedule, pair.chinese.schedule
        lost = unmatched(ours.periods, theirs.periods) + unmatched(ours.weekdays, theirs.weekdays)
        added = unmatched(theirs.periods, ours.periods) + unmatched(theirs.weekdays, ours.weekdays)
        # 早晚各一次 may stand for BID without being demanded, but it cannot stand for QD.
        once = [
            cue
            for cue in ours.times
            if cue.value == 1 and cue.span in {p.span for p in ours.periods[:2] if p.firm}
        ]
        if once and len(ours.periods) == len(theirs.times) == 1 and "hour" not in pair.english.cues:
            more = [cue for cue in theirs.times if cue.value != 1 and not cue.firm]
            counts = {q.value for q in pair.english.quantities}
            if more and more[0].value not in counts and not ours.weekdays:
                lost, added = lost + once, added + more
        yield from self.differences(
            pair,
            [cue.span for cue in lost] + [q.span for q in pair.numbers.lost if q.unit == TIMES],
            [cue.span for cue in added] + [q.span for q in pair.numbers.added if q.unit == TIMES],
        )


class DateCheck(Check):
    id = "date"
    name = gettext_noop("Date or time")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        ours, theirs = pair.english_moments, pair.chinese.moments
        yield from self.differences(
            pair, _unmatched_dates(ours, theirs), _unmatched_dates(theirs, ours)
        )


def _unmatched_dates(moments: Sequence[Moment], others: Sequence[Moment]) -> list[Span]:
    def same_year(moment: Moment, other: Moment) -> bool:
        if moment.year and other.year:
            return moment.has_year_of(other)
        return not moment.year or any(map(moment.has_year_of, others))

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
        if "滿分" in pair.chinese.plain:  # The scale's top may come first or last.
            return
        ours, theirs = _links(pair.english), _links(pair.chinese)
        levels = [(s.start, s.end) for s in pair.english.slots if s.slot_class is SlotClass.BODY]
        for (first, second), link in ours.items():
            if same := theirs.get((first, second)):
                is_level = any(overlaps(link.span, level) for level in levels)  # L4/5
                if {link.kind, same.kind} == {"ratio", "range"} and not is_level:
                    yield self.flag(pair, CHANGED, link.span, same.span)
            elif turned := theirs.get((second, first)):
                yield self.flag(pair, CHANGED, link.span, turned.span)


def _links(sentence: Sentence) -> dict[tuple[Hashable, Hashable], _Link]:
    found: dict[tuple[Hashable, Hashable], _Link] = {}
    numbers = [(q.span, q.value) for q in sentence.quantities if q.firm]
    dates = sorted(((m.span, m[2:5]) for m in sentence.moments), key=lambda date: date[0])
    for (before, first), (after, second) in (*pairwise(numbers), *pairwise(dates)):
        between = sentence.plain[before[1] : after[0]]
        for kind, turned, pattern in _LINKS:
            if pattern.fullmatch(between):
                key = (second, first) if turned else (first, second)
                found[key] = _Link(kind, (before[0], after[1]))
                break
    for match in _PREGNANCIES.finditer(sentence.plain):
        found[int(match[1]), int(match[2])] = _Link("pregnancies", match.span())
    return found
