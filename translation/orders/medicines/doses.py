"""Binds each amount of an order to its own times, days and dates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from translation.orders.medicine import Dates, Dose, Meal, Period, Time, Unit, Wording
from translation.orders.medicines.parts import Part, part

_FIELDS = {
    "amount": ("amount",),
    "often": ("times", "every"),
    "at": ("at",),
    "meal": ("meal",),
    "days": ("weekday", "dates"),
    "when": ("when",),
    "once": ("once",),
    "length": ("length", "lasting"),
    "since": ("since",),
    "until": ("until",),
    "divided": ("divided",),
    "prn": ("prn",),
}
_APART = ("and", ";", ".", "+", "plus")
_KEPT = ("times", "every", "period", "at", "weekdays", "dates")  # By a step that names none.
_PART_OF_A_DAY = re.compile(r"\d+分鐘|1?\d小時").fullmatch
# In "20 mg twice a day, then one daily", the one is no milligram.
_WEIGHTS, _FEW_TABLETS = (Unit.MG, Unit.MCG), ("0.5", "1", "1.5", "2", "3", "4")
_DAYS_IN = {"day": 1, "week": 7}
_MINUTES_IN = {"minute": 1, "hour": 60}
_PREPOSITION = re.compile(r"(?i)^(?:(?:until|till|through|since|from|starting|on|for|x|as of) ?)+")


class Unclear(ValueError):
    """The parts can be read one by one, but not safely as one order."""


@dataclass
class Group:
    """The parts of one dose, by the field that each fills."""

    parts: dict[str, Part] = field(default_factory=dict)
    then: bool = False

    def get(self, name: str, role: str = "") -> str:
        return self.parts[name](role or name) if name in self.parts else ""

    def has(self, *names: str) -> bool:
        return not self.parts.keys().isdisjoint(names)

    def clashes(self, each: Part) -> bool:
        return any(
            name in self.parts
            and name not in ("prn", "divided")
            and (name == "amount" or _values(each, name) != _values(self.parts[name], name))
            for name in fields_of(each)
        )


def fields_of(each: Part) -> list[str]:
    return [name for name, roles in _FIELDS.items() if each.has(*roles)]


def groups_of(parts: Sequence[Part]) -> list[Group]:
    chunks = _chunks(parts)
    groups = [Group()]
    for (opener, chunk), (_, following) in pairwise([*chunks, ("", [])]):
        if group := _opened_by(opener, chunk, following, groups[-1]):
            groups.append(group)
        for each in chunk:
            if fields_of(each) == ["when"] and each is chunk[-1] and opener not in _APART:
                each = _with_earlier_timing(each, groups[-1].parts.pop("when", None))
            if groups[-1].clashes(each) and not _narrows(groups[-1], each):
                if each is not chunk[0] and sum(other.has("amount") for other in chunk) < 2:
                    raise Unclear  # With nothing to part them, "QD BID" is no second dose.
                groups.append(Group())
            groups[-1].parts |= dict.fromkeys(fields_of(each), each)
            groups[-1].then |= each.has("thereafter") and len(groups) > 1
    return [group for group in groups if group.parts]


def _opened_by(opener: str, chunk: list[Part], following: list[Part], last: Group) -> Group | None:
    """The group of a new dose, if one starts with this stretch."""
    names = {name for each in chunk for name in fields_of(each)}
    leads_to_amount = any(each.has("amount") for each in following)
    if last.has("amount", "often") and opener == "then":
        return Group(then=True)
    if last.has("amount") and ("amount" in names or (opener in _APART and leads_to_amount)):
        return Group()
    if last.has("length", "until") and any(map(last.clashes, chunk)):
        return Group()
    is_extra = "prn" in names and names <= {"prn", "often"} and not last.has("prn")
    if last.has("often", "at", "when") and is_extra and opener in ("and", "+", "plus"):
        return Group()
    if last.has("amount") and "since" in names and leads_to_amount:
        raise Unclear  # In "2#, from 9/28, 1#", the date may be of either.
    return None


def doses_of(groups: Sequence[Group]) -> list[Dose]:
    doses: list[Dose] = []
    for group in groups:
        dose = _dose(group)
        if doses and not group.then and _is_the_mornings(doses[-1], dose):
            doses[-1] = replace(doses[-1], at=(Time.MORNING,))
        doses.append(_following(doses, dose, group) if doses else dose)
    return _with_counts_settled(_with_meal_shared(doses, groups))


def _is_the_mornings(dose: Dose, later: Dose) -> bool:
    """On a chart, the QD of "1# QD, 0.5# QN" is given in the morning."""
    is_once = (dose.times, dose.period) == (1, Period.DAY) and not _is_timed(dose)
    has_ended = dose.days or dose.lasting or dose.until or later.since
    return is_once and not has_ended and len(later.at) == 1 and Time.MORNING not in later.at


def _with_meal_shared(doses: list[Dose], groups: Sequence[Group]) -> list[Dose]:
    """In "24 U AM and 16 U PM before meals", both come before a meal."""
    if len(doses) < 2 or not groups[-1].has("meal") or groups[-1].parts["meal"].has("at"):
        return doses
    if any(dose.then or not dose.at for dose in doses) or any(dose.meal for dose in doses[:-1]):
        return doses
    meal, minutes = doses[-1].meal, doses[-1].meal_minutes
    return [replace(dose, meal=meal, meal_minutes=minutes) for dose in doses]


def _values(each: Part, name: str) -> list[str]:
    roles = (*_FIELDS[name], *(["period"] if name == "often" else []))
    return [value for role in roles for value in each.phrase.all(role)]


def _with_earlier_timing(each: Part, earlier: Part | None) -> Part:
    """Two timings in a row tell of one dose, not of two."""
    if earlier is None:
        return each
    return part(f"{earlier.english}, {each.english}", when=f"{earlier('when')}，{each('when')}")


def _narrows(group: Group, each: Part) -> bool:
    """“QN at bedtime” is one dose."""
    is_only_time = fields_of(each) == ["at"] and each("at") == "bedtime"
    return is_only_time and group.get("at") == "evening" and group.get("often", "times") == "1"


def _chunks(parts: Sequence[Part]) -> list[tuple[str, list[Part]]]:
    """Stretches between separators, each with the strongest separator before it."""
    chunks: list[tuple[str, list[Part]]] = [("", [])]
    for each in parts:
        is_change = each.has("verb") and each("action") in ("change", "increase", "decrease")
        if each.has("separator", "then") or is_change:
            opener = "then" if each.has("then") or is_change else each.english.lower()
            if chunks[-1][1] and is_change and not any(p.has("amount") for p in chunks[-1][1]):
                chunks[-1] = "then", chunks[-1][1]  # "From Monday reduce to…"
            elif chunks[-1][1]:
                is_last_word = each.has("then") and each is parts[-1]
                if is_last_word:  # "…and 5 mg afterwards"
                    chunks[-1] = "then", chunks[-1][1]
                chunks.append((opener, []))
            elif chunks[-1][0] != "then" and opener not in (",", "(", ")"):
                chunks[-1] = opener, []
        elif fields_of(each) or each.has("thereafter"):
            chunks[-1][1].append(each)
    return [chunk for chunk in chunks if chunk[1]]


def _dose(group: Group) -> Dose:
    unit, dates, meal = group.get("amount", "unit"), group.get("days", "dates"), group.get("meal")
    times, every = group.get("often", "times"), group.get("often", "every")
    period = group.get("often", "period")
    at = group.parts["at"].phrase.all("at") if group.has("at") else []
    if period == "night" and times == "1":
        period, at = "day", at or ["evening"]
    if group.has("at") and group.parts["at"].has("daily") and not group.has("often"):
        times, period = str(len(at)), "day"
    if (period and period not in set(Period)) or (times and not times.isdecimal()):
        raise Unclear
    if group.has("once") and group.has("often", "days"):
        raise Unclear
    is_one_piece = group.get("amount") in ("1", "0.5") and group.parts["amount"].has("counted")
    divided = group.has("divided") and not (is_one_piece and unit != "mL" and not period)
    if group.has("divided") and not divided:  # One tablet a day is one dose.
        times, period = "1", "day"
    lowest, _, highest = group.get("amount").partition("-")
    if highest and float(lowest) >= float(highest):
        raise Unclear
    days, lasting = _length(group)
    when = _wording(group, "when")
    if times == "1" and not when and _PART_OF_A_DAY(lasting.chinese):  # A patch for 12 hours.
        when, lasting = Wording(f"for {lasting.english}", f"每次{lasting.chinese}"), Wording()
    return Dose(
        group.get("amount"),
        Unit(unit) if unit else None,
        divided=divided,
        times=int(times) if times else None,
        every=every,
        period=Period(period) if period else None,
        weekdays=_weekdays(group),
        dates=Dates(dates) if dates else None,
        at=tuple(time for time in Time if time in at),
        meal=Meal(meal) if meal else None,
        meal_minutes=_minutes(group),
        when=when,
        once=group.has("once"),
        days=days,
        lasting=lasting,
        since=_wording(group, "since"),
        until=_wording(group, "until"),
    )


def _wording(group: Group, name: str) -> Wording:
    if not group.has(name):
        return Wording()
    english = group.parts[name].english
    return Wording(english if name == "when" else _PREPOSITION.sub("", english), group.get(name))


def _length(group: Group) -> tuple[int | None, Wording]:
    if not group.has("length"):
        return None, Wording()
    each = group.parts["length"]
    lasting = Wording(_PREPOSITION.sub("", each.english), each("length") or each("lasting"))
    if each.has("lasting") or not each("n").isdecimal() or each("period") not in _DAYS_IN:
        return None, lasting
    days = int(each("n")) * _DAYS_IN[each("period")]
    if not days:
        raise Unclear
    return days, Wording() if each("period") == "day" else lasting


def _weekdays(group: Group) -> tuple[int, ...]:
    digits = "".join(group.parts["days"].phrase.all("weekday")) if group.has("days") else ""
    digits = digits.replace(" ", "")
    if not set(digits) <= set("1234567") or len(set(digits)) < len(digits):
        raise Unclear
    return tuple(sorted(map(int, digits)))


def _minutes(group: Group) -> int | None:
    gap, unit = group.get("meal", "gap"), group.get("meal", "gapunit")
    if not gap:
        return None
    if unit not in _MINUTES_IN or group.get("meal") not in ("before", "after"):
        raise Unclear
    return round(float(gap) * _MINUTES_IN[unit])


def _following(earlier: list[Dose], dose: Dose, group: Group) -> Dose:
    """A later dose either follows the one before it, or is told from it by its time."""
    before = earlier[-1]
    if not dose.amount:
        dose = replace(dose, amount=before.amount, unit=before.unit, divided=before.divided)
    elif dose.unit is None and not (before.unit in _WEIGHTS and dose.amount in _FEW_TABLETS):
        dose = replace(dose, unit=before.unit)
    has_ended = bool(before.days or before.lasting or before.until or before.once)
    is_alongside = _is_timed(before) and _is_timed(dose) and _timing(before) != _timing(dose)
    if group.then and not (has_ended or before.when or dose.since or dose.when or dose.once):
        raise Unclear  # Nothing says when it changes, and "BID → QD" may have changed already.
    if group.then or (dose.since and not before.since) or (has_ended and not is_alongside):
        if not (_is_timed(dose) or dose.times or dose.every or dose.once or before.when):
            if len(earlier) > 1 and not before.then:
                raise Unclear  # It could follow any of the doses of the step before.
            dose = replace(dose, **{name: getattr(before, name) for name in _KEPT})
        return replace(dose, then=True)
    if dose.since and dose.since != before.since:
        return replace(dose, then=True)
    is_by_day = (before.per_day or 0) > 1 and not (before.every or _is_timed(before))
    if not (is_alongside or (is_by_day and dose.at == (Time.BEDTIME,))):  # "1# BID + 2# HS"
        raise Unclear
    return dose


def _timing(dose: Dose) -> tuple[object, ...]:
    return dose.at, dose.weekdays, dose.dates, dose.when


def _is_timed(dose: Dose) -> bool:
    return any(_timing(dose))


def _with_counts_settled(doses: list[Dose]) -> list[Dose]:
    """A count must agree with the times of day, or the days, that are named beside it."""
    named = sum(len(dose.at) for dose in doses)
    settled = []
    for dose in doses:
        listed = dose.at if dose.period == Period.DAY else dose.weekdays
        if dose.times and listed and dose.times != len(listed):
            if dose.period != Period.DAY or dose.times != named:
                raise Unclear
            dose = replace(dose, times=None, period=None)  # "BID: 2# in the morning, 1# at night"
        settled.append(dose)
    return settled
