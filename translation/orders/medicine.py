"""A medicine order as data."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Self

_OF_CERTAIN_DAYS = re.compile(r"(?:週|星期)[一二三四五六日末]|不是每天|交替|隔日|停用\d|但.*不使用")


class Action(StrEnum):
    TAKE = "take"
    START = "start"
    CONTINUE = "continue"
    RESUME = "resume"
    CHANGE = "change"
    INCREASE = "increase"
    DECREASE = "decrease"
    HOLD = "hold"
    STOP = "stop"


class Route(StrEnum):
    MOUTH = "PO"
    NASOGASTRIC = "NG"
    FEEDING_TUBE = "TUBE"
    GASTROSTOMY = "PEG"
    UNDER_TONGUE = "SL"
    CHEEK = "BUCCAL"
    GARGLE = "GARGLE"
    INHALED = "INH"
    NEBULISED = "NEB"
    NOSE = "IN"
    EYE = "EYE"
    RIGHT_EYE = "OD"
    LEFT_EYE = "OS"
    BOTH_EYES = "OU"
    EAR = "EAR"
    RIGHT_EAR = "AD"
    LEFT_EAR = "AS"
    BOTH_EARS = "AU"
    SKIN = "TOP"
    PATCH = "TD"
    INJECTED = "INJ"
    UNDER_SKIN = "SC"
    MUSCLE = "IM"
    VEIN = "IV"
    DRIP = "IVD"
    SPINE = "IT"
    RECTUM = "PR"
    VAGINA = "PV"


class Unit(StrEnum):
    TABLET = "tablet"  # Also the chart's "#".
    CAPSULE = "capsule"
    PACK = "pack"
    PUFF = "puff"
    SPRAY = "spray"
    DROP = "drop"
    PATCH = "patch"
    SUPPOSITORY = "suppository"
    VIAL = "vial"
    AMPOULE = "ampoule"
    BOTTLE = "bottle"
    TEASPOON = "teaspoon"
    TABLESPOON = "tablespoon"
    DOSE = "dose"
    ML = "mL"
    G = "g"
    MG = "mg"
    MCG = "mcg"
    MEQ = "mEq"
    IU = "IU"
    UNIT = "unit"


class Period(StrEnum):
    MINUTE = "minute"
    HOUR = "hour"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


class Time(StrEnum):
    """With a `Meal`, the morning, noon and evening are breakfast, lunch and dinner."""

    MORNING = "morning"
    NOON = "noon"
    AFTERNOON = "afternoon"
    EVENING = "evening"
    BEDTIME = "bedtime"


class Meal(StrEnum):
    BEFORE = "before"
    WITH = "with"
    AFTER = "after"
    EMPTY_STOMACH = "empty_stomach"
    WITH_OR_WITHOUT = "with_or_without"


class Dates(StrEnum):
    ODD = "odd"
    EVEN = "even"


@dataclass(frozen=True, slots=True)
class Wording:
    """Free text that belongs to an order."""

    english: str = ""
    chinese: str = ""

    def __bool__(self) -> bool:
        return bool(self.english or self.chinese)


@dataclass(frozen=True, slots=True)
class Dose:
    """One amount and when it is given. Numbers in strings are decimals, or ranges such as 1-2."""

    amount: str = ""
    unit: Unit | None = None
    divided: bool = False  # The amount is a whole day's, shared among that day's doses.
    times: int | None = None  # So many times in each `period`: BID is 2, BIW is 2 a week.
    every: str = ""  # Or once in so many periods: Q8H is 8 hours, QOD is 2 days.
    period: Period | None = None
    weekdays: tuple[int, ...] = ()  # 1 is Monday.
    dates: Dates | None = None
    at: tuple[Time, ...] = ()
    meal: Meal | None = None
    meal_minutes: int | None = None  # How long before or after the meal.
    when: Wording = Wording()  # Any other timing: on dialysis days, at 9 PM.
    once: bool = False  # A single dose.
    days: int | None = None
    lasting: Wording = Wording()  # A length not given in days: 2 weeks, 3 months.
    since: Wording = Wording()
    until: Wording = Wording()
    then: bool = False  # Starts when the doses before it end. Otherwise it goes with them.

    @property
    def per_day(self) -> int | None:
        """None unless it is known to be given equally often every day."""
        if self.weekdays or self.dates or self.once or self.when:
            return None
        if self.every:
            hours = {Period.HOUR: 1, Period.DAY: 24}.get(self.period or Period.WEEK, 0)
            hours *= int(self.every) if self.every.isdecimal() else 0
            return 24 // hours if hours and 24 % hours == 0 else None
        if self.times:
            return self.times if self.period == Period.DAY else None
        if self.at == (Time.BEDTIME,) and self.meal in (Meal.BEFORE, Meal.WITH, Meal.AFTER):
            return None  # At meals too, and their number is not given.
        return len(self.at) or None

    @classmethod
    def from_stored(cls, row: Mapping[str, Any]) -> Self:
        return cls(**_typed(row))


@dataclass(frozen=True, slots=True)
class Ceiling:
    """At most this much in a day. With no unit, it is a number of times."""

    amount: str
    unit: Unit | None = None


@dataclass(frozen=True, slots=True)
class Medicine:
    name: str  # As written, with any second name in brackets.
    strength: str = ""  # What one tablet or measure holds: 5mg, 24mg/mL, 0.005%.
    form: Wording = Wording()  # Film-coated tablet, eye drops.
    route: Route | None = None
    action: Action = Action.TAKE
    doses: tuple[Dose, ...] = ()
    as_needed: bool = False
    reason: Wording = Wording()  # What it is needed for, or given for.
    ceiling: Ceiling | None = None
    note: Wording = Wording()
    supply: Wording = Wording()  # How much was handed out.
    code: str = ""  # This and the next two come from the hospital's formulary.
    chinese_name: str = ""
    purpose: str = ""
    unread: str = ""  # Words of the order that were not understood. An error until it is emptied.

    @property
    def is_taken(self) -> bool:
        return self.action not in (Action.HOLD, Action.STOP)

    @property
    def differs_by_day(self) -> bool:
        """Whether its note makes an exception of some days, which its doses do not show."""
        return bool(_OF_CERTAIN_DAYS.search(self.note.chinese))

    @property
    def steps(self) -> list[list[Dose]]:
        """The steps of a taper, each with the doses that go together. Most orders have one."""
        steps: list[list[Dose]] = []
        for dose in self.doses:
            if dose.then or not steps:
                steps.append([])
            steps[-1].append(dose)
        return steps

    @property
    def per_day(self) -> int | None:
        """In the first step. None if it is taken as needed, or not every day."""
        counts = [dose.per_day for step in self.steps[:1] for dose in step]
        if (
            self.as_needed
            or self.differs_by_day
            or not self.is_taken
            or not counts
            or None in counts
        ):
            return None
        return sum(filter(None, counts))

    @property
    def days(self) -> int | None:
        """Of all the steps. None if any of them has no set length."""
        lengths = [max(dose.days or 0 for dose in step) for step in self.steps]
        return sum(lengths) if lengths and all(lengths) else None

    def stored(self) -> dict[str, Any]:
        return _plain(asdict(self))

    @classmethod
    def from_stored(cls, row: Mapping[str, Any]) -> Self:
        return cls(**_typed(row))

    def public(self) -> dict[str, Any]:
        """What commands and the API print. `amount` is the first dose; `doses` has them all."""
        first = self.doses[0] if self.doses else Dose()
        summary = {"amount": "" if first.divided else first.amount, "unit": first.unit}
        summary |= _plain({"per_day": self.per_day, "days": self.days})
        return _with_nulls({"name": self.name} | _plain(summary) | self.stored())


_TYPES: dict[str, Any] = {
    "route": Route,
    "action": Action,
    "unit": Unit,
    "period": Period,
    "dates": Dates,
    "meal": Meal,
    "weekdays": tuple,
    "at": lambda times: tuple(map(Time, times)),
    "doses": lambda rows: tuple(map(Dose.from_stored, rows)),
    "ceiling": lambda row: Ceiling(**_typed(row)),
} | dict.fromkeys(
    ("form", "reason", "note", "supply", "when", "lasting", "since", "until"),
    lambda row: Wording(**row),
)


def _typed(row: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _TYPES[name](value) if name in _TYPES and value is not None else value
        for name, value in row.items()
    }


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.value if isinstance(value, StrEnum) else value


def _with_nulls(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_nulls(each) for each in value]
    if isinstance(value, dict):
        row = {name: _with_nulls(each) for name, each in value.items()}
        return row if any(each is not None for each in row.values()) else None
    return None if value == "" else value
