"""A medicine's doses as FHIR Dosage elements. Empty values are pruned by the bundle."""

from dataclasses import replace
from typing import Any

from translation.orders import Dose, Meal, Medicine, Period, Time, Unit
from translation.orders.prescription import ROUTES, UNITS, write_directions

Json = dict[str, Any]

_UCUM = "http://unitsofmeasure.org"
_UNIT_CODES = {Unit.ML: "mL", Unit.G: "g", Unit.MG: "mg", Unit.MCG: "ug", Unit.MEQ: "meq"}
_PERIODS = dict(zip(Period, ("min", "h", "d", "wk", "mo"), strict=True))
_WEEKDAYS = dict(enumerate(("mon", "tue", "wed", "thu", "fri", "sat", "sun"), 1))
_TIMES = dict(zip(Time, ("MORN", "NOON", "AFT", "EVE", "HS"), strict=True))
_AROUND = {Meal.BEFORE: "AC", Meal.WITH: "C", Meal.AFTER: "PC"}
_MEALS = {Time.MORNING: "M", Time.NOON: "D", Time.EVENING: "V"}


def dosage_of(medicine: Medicine) -> list[Json]:
    """Doses that go together share a sequence number. The text always has the whole order."""
    common: Json = {
        "text": write_directions(replace(medicine, purpose="")),
        "route": {"text": ROUTES[medicine.route]} if medicine.route else None,
    }
    is_plain = medicine.is_taken and medicine.doses and not medicine.differs_by_day
    if not (is_plain and all(map(_can_be_coded, medicine.doses))):
        return [common]
    reason = medicine.reason.chinese
    if medicine.as_needed and reason:
        common["asNeededCodeableConcept"] = {"text": reason}
    elif medicine.as_needed:
        common["asNeededBoolean"] = True
    if (most := medicine.ceiling) and (numbers := _numbers(most.amount)):
        numerator = _quantity(numbers[-1], most.unit) if most.unit else None
        common["maxDosePerPeriod"] = numerator and {"numerator": numerator, "denominator": _days(1)}
    return [
        {**common, "sequence": number, "timing": {"repeat": _repeat(dose)}} | _dose(dose)
        for number, step in enumerate(medicine.steps, start=1)
        for dose in step
    ]


def _can_be_coded(dose: Dose) -> bool:
    """A timing that left out a start, an end or a condition would say more than the order."""
    is_vague = dose.lasting and dose.days is None
    return not (dose.divided or dose.when or dose.since or dose.until or dose.dates or is_vague)


def _dose(dose: Dose) -> Json:
    quantities = [_quantity(number, dose.unit) for number in _numbers(dose.amount)]
    if len(quantities) == 2:
        return {"doseAndRate": [{"doseRange": dict(zip(("low", "high"), quantities, strict=True))}]}
    return {"doseAndRate": [{"doseQuantity": quantity} for quantity in quantities]}


def _repeat(dose: Dose) -> Json:
    repeat: Json = {
        "boundsDuration": _days(dose.days) if dose.days else None,
        "count": 1 if dose.once else None,
        "dayOfWeek": [_WEEKDAYS[day] for day in dose.weekdays],
        "when": _events(dose),
    }
    if every := _numbers(dose.every):
        longest = every[1] if len(every) == 2 else None
        repeat |= {"frequency": 1, "period": every[0], "periodMax": longest}
    elif dose.times:
        repeat |= {"frequency": dose.times, "period": 1}
    if "period" in repeat:
        repeat["periodUnit"] = _PERIODS[dose.period or Period.DAY]
    if dose.meal_minutes and all(event[:2] in ("AC", "PC") for event in repeat["when"] or [""]):
        repeat["offset"] = dose.meal_minutes
    return repeat


def _events(dose: Dose) -> list[str]:
    around = _AROUND.get(dose.meal) if dose.meal else None
    if around is None:
        return [_TIMES[at] for at in dose.at]
    events = [around + _MEALS[at] if at in _MEALS else _TIMES[at] for at in dose.at]
    return events if _MEALS.keys() & set(dose.at) else [around, *events]


def _numbers(written: str) -> list[float]:
    """One, the two ends of a range, or none if it is anything else."""
    parts = written.split("-")
    if len(parts) > 2 or not all(part.replace(".", "", 1).isdecimal() for part in parts):
        return []
    return [int(part) if part.isdecimal() else float(part) for part in parts]


def _quantity(value: float, unit: Unit | None) -> Json:
    coded = {"system": _UCUM, "code": _UNIT_CODES[unit]} if unit in _UNIT_CODES else {}
    return {"value": value, "unit": UNITS[unit] if unit else None, **coded}


def _days(days: int) -> Json:
    return {"value": days, "unit": "d", "system": _UCUM, "code": "d"}
