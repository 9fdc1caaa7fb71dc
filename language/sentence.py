"""What is read from a sentence of either language. Nothing is read until it is asked for."""

from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from operator import itemgetter

from language.anchors import Anchor
from language.clauses import Clause, Mood, find_clauses
from language.cues import Cue, Cues, opposites
from language.facts import CUE_KINDS, Fact, Kind, Mention, find_facts
from language.figures.bounds import Bound, find_bound
from language.figures.moments import Moment
from language.figures.quantities import Quantity, find_quantities
from language.figures.schedule import Period, Schedule, read_schedule
from language.figures.units import COUNT_DIMENSIONS, SIZE_DIMENSIONS, TIMES, UNITS
from language.flags import Span
from language.scopes import TOPICS, Scope, find_scope
from language.slots import SlotClass
from language.text import BLANK, Language, blank, plain, within

_THINGS = {
    SlotClass.DIAGNOSIS: Kind.FINDING,
    SlotClass.SURGERY: Kind.PROCEDURE,
    SlotClass.TEST: Kind.TEST,
    SlotClass.BODY: Kind.BODY,
    SlotClass.PLACE: Kind.PLACE,
}
_FIGURES = {
    "times": Kind.TIMES,
    "time": Kind.DURATION,
    **dict.fromkeys(SIZE_DIMENSIONS, Kind.DOSE),
    **dict.fromkeys(COUNT_DIMENSIONS, Kind.AMOUNT),
}


class Sentence:
    """Every span is in code points of `text`."""

    text: str
    language: Language

    @cached_property
    def plain(self) -> str:
        return plain(self.text)

    @cached_property
    def cues(self) -> Cues:
        return Cues(self.plain, self.language)

    @cached_property
    def clauses(self) -> list[Clause]:
        return find_clauses(self.plain, self.cues)

    @property
    def mood(self) -> Mood:
        """An order if any clause is one; a condition only if all are."""
        moods = {clause.mood for clause in self.clauses}
        return next(mood for mood in (Mood.ORDER, Mood.STATEMENT, Mood.CONDITION) if mood in moods)

    @cached_property
    def scopes(self) -> list[Scope]:
        """Of each negation, doubt, exception and "no longer", in order."""
        cues = (cue for topic in TOPICS for cue in self.cues.firm(topic))
        stated = (cue for cue in cues if not self.is_negative_word(cue))
        return [self.scope_of(cue) for cue in sorted(stated, key=itemgetter(0))]

    @cached_property
    def moments(self) -> list[Moment]:
        """Its dates and clock times."""
        raise NotImplementedError

    @cached_property
    def schedule(self) -> Schedule:
        """Dates are read first, then the schedule, then the numbers that are left."""
        undated = blank(self.plain, (moment.span for moment in self.moments))
        return read_schedule(undated, self.cues, self.language)

    @cached_property
    def quantities(self) -> list[Quantity]:
        counts = [
            Quantity(*cue.span, Fraction(str(cue.value)), TIMES, firm=cue.firm)
            for cue in self.schedule.times
        ]
        counts += [  # The 一天 of 一天兩次 may stand for "in one day".
            Quantity(*cue.span, cue.value.shortest_hours, UNITS["hour"], firm=False)
            for cue in self.schedule.periods
            if isinstance(cue.value, Period) and not cue.firm and self.plain[cue.start] in "一12"
        ]
        return sorted(self.read_quantities() + counts, key=itemgetter(0, 1))

    def read_quantities(self) -> list[Quantity]:
        return find_quantities(self.schedule.rest, self.cues)

    @cached_property
    def mentions(self) -> list[Mention]:
        """Every thing, figure and cue that can be part of a fact, in order."""
        return sorted([*self.things(), *self._figures(), *self._stated()], key=itemgetter(0, 1))

    @cached_property
    def facts(self) -> list[Fact]:
        return find_facts(self.plain, self.mentions, self.cues, self.clauses)

    def things(self) -> Iterator[Mention]:
        raise NotImplementedError

    def _figures(self) -> Iterator[Mention]:
        counts = [each.start for each in self.quantities if each.unit == TIMES]
        periods = [cue.span for cue in self.schedule.periods if cue.firm]
        for each in self.quantities:
            # 每日 means once, unless a count stands near.
            is_implied = (
                each.span in periods and sum(abs(at - each.start) < 16 for at in counts) > 1
            )
            is_a_label = each.start < 2 and self.plain[each.end : each.end + 1] in (".", ")")
            is_hint = (
                (each.unit != TIMES or "in_turn" in self.cues)
                and not each.firm
                and self.schedule.rest[each.start] == BLANK
            )
            if (each.firm or each.unit) and not (
                is_a_label or is_hint or (is_implied and not each.firm)
            ):
                yield quantity_mention(each)
        for cue in self.schedule.periods:
            if cue.firm:
                yield Mention(*cue.span, Kind.PERIOD, cue.value)
        for cue in (*self.schedule.weekdays, *self.cues.firm("days")):
            yield Mention(*cue.span, Kind.WEEKDAY, cue.value)
        for moment in self.moments:
            if moment.minute_of_day is not None:
                yield Mention(*moment.span, Kind.CLOCK, moment.minute_of_day)
            else:
                yield Mention(*moment.span, Kind.DATE, moment[2:4] if moment.month else moment.year)

    def _stated(self) -> Iterator[Mention]:
        for kind in self.cues.stated((*CUE_KINDS, *opposites())):
            for cue in self.cues.firm(kind):
                if kind != Kind.NEGATION or not self.is_negative_word(cue):
                    yield Mention(*cue.span, kind, cue.value)

    def bound_of(self, quantity: Quantity) -> Bound | None:
        """Whether the number is a ceiling or a floor."""
        start = self.clause_at(quantity.start).start
        return find_bound(self.schedule.rest, self.cues, quantity, start)

    def clause_at(self, position: int) -> Clause:
        """The clause that holds the position, or else the last one before it."""
        index = bisect_right(self.clauses, position, key=itemgetter(0))
        return self.clauses[max(index - 1, 0)]

    def scope_of(self, cue: Cue) -> Scope:
        start, end, _ = self.clause_at(cue.start)
        if cue.start >= end:  # The cue joins two clauses, as "until" does.
            end = self.clause_at(cue.end + 1).end
        is_alone = cue.start - start < 3 and end - cue.end < 2
        if is_alone and (cue.value, cue.direction) == ("doubt", "either"):
            # 疑似肺炎，有待排除: a clause with no subject speaks of the one before.
            start = self.clause_at(start - 1).start
        clause = min(start, cue.start), max(end, cue.end)
        return find_scope(self.plain, self.cues, cue, clause, self.language)

    def scopes_over(self, span: Span, *, surely: bool = True) -> list[Scope]:
        return [
            each for each in self.scopes if within(span, each.sure if surely else each.possible)
        ]

    def is_negative_word(self, cue: Cue) -> bool:
        """無力 (weakness) and 不適 (discomfort) deny nothing."""
        word = self.cues.after("negative_word", cue.start)
        return word is not None and word.start == cue.start

    def quote(self, span: Span) -> str:
        return self.text[slice(*span)].strip()


def thing_mention(anchor: Anchor, span: Span) -> Mention:
    kind = Kind.DRUG if anchor.is_drug else _THINGS.get(anchor.slot_class, Kind.WORD)
    return Mention(*span, kind, anchor.name)


def quantity_mention(quantity: Quantity) -> Mention:
    dimension = quantity.unit.dimension if quantity.unit else ""
    is_level = any(unit.dimension == "volume" for unit in quantity.per)
    kind = Kind.MEASURE if is_level else _FIGURES.get(dimension, Kind.MEASURE)
    return Mention(*quantity.span, kind, quantity.amount)
