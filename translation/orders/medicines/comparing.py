"""What is wrong with a medicine's fields: on their own, and beside the order as it was read."""

import re
from collections.abc import Iterator, Sequence

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from translation.orders.medicine import Dose, Medicine, Route
from translation.orders.prescription import (
    ACTIONS,
    ROUTES,
    write_amount,
    write_frequency,
    write_length,
    write_time,
)

UNREAD, INCOMPLETE, CHANGED = "order_unread", "order_incomplete", "order_changed"
_UNREAD = gettext_noop("“%(words)s” was not understood. Check each field against the English.")
_NO_UNIT = gettext_noop("The amount “%(amount)s” of %(name)s has no unit.")
_NO_AMOUNT = gettext_noop("The order does not say how much %(name)s to use.")
_NO_FREQUENCY = gettext_noop("The order does not say how often to use %(name)s.")
_CHANGED = gettext_noop("The order says “%(read)s”, but the fields now say “%(edited)s”.")
_COUNT = gettext_noop("The order names %(read)s, but the fields now name %(edited)s.")
_NOT_MEASURED = (Route.SKIN, Route.PATCH, Route.GARGLE)
_SPREAD = re.compile("膏|凝膠|乳液|貼片|漱口水")
_NOTHING = "—"


def faults_of(medicine: Medicine) -> Iterator[Flag]:
    if medicine.unread:
        yield Flag(UNREAD, Severity.ERROR, _UNREAD, {"words": medicine.unread})
        return
    if not medicine.is_taken:
        return
    doses, name = medicine.doses, {"name": medicine.name}
    for amount in dict.fromkeys(dose.amount for dose in doses if dose.amount and not dose.unit):
        yield Flag(INCOMPLETE, Severity.WARNING, _NO_UNIT, name | {"amount": amount})
    is_spread = _SPREAD.search(medicine.form.chinese)
    is_measured = not (medicine.route in _NOT_MEASURED or is_spread or medicine.note)
    is_timed = any(write_frequency(dose) or write_time(dose) or dose.when for dose in doses)
    if is_measured and not any(dose.amount for dose in doses):
        yield Flag(INCOMPLETE, Severity.WARNING, _NO_AMOUNT, name)
    elif not (is_timed or medicine.as_needed or medicine.note or any(d.divided for d in doses)):
        yield Flag(INCOMPLETE, Severity.WARNING, _NO_FREQUENCY, name)


def changes(read: Sequence[Medicine], edited: Sequence[Medicine]) -> Iterator[Flag]:
    """A clinician may fill in what the order left out. To change what it says needs a reason."""
    if any(medicine.unread for medicine in read):
        return
    if len(read) != len(edited):
        names = {"read": _names(read), "edited": _names(edited)}
        yield Flag(CHANGED, Severity.ERROR, _COUNT, names)
        return
    for before, after in zip(read, edited, strict=True):
        now = _facts(after)
        for key, value in _facts(before).items():
            if value and _folded(now.get(key, "")) != _folded(value):
                values = {"read": value, "edited": now.get(key) or _NOTHING}
                yield Flag(CHANGED, Severity.ERROR, _CHANGED, values)


def _names(medicines: Sequence[Medicine]) -> str:
    return ", ".join(medicine.name for medicine in medicines) or _NOTHING


def _folded(text: str) -> str:
    return text.replace(" ", "").casefold()


def _facts(medicine: Medicine) -> dict[object, str]:
    ceiling = medicine.ceiling
    facts: dict[object, str] = {
        "name": "" if medicine.name == medicine.code else medicine.name.partition(" ")[0],
        "strength": medicine.strength,
        "route": ROUTES[medicine.route] if medicine.route else "",
        "taken": "使用" if medicine.is_taken else ACTIONS[medicine.action],
        "as_needed": "需要時才使用" if medicine.as_needed else "按時使用" * bool(medicine.per_day),
        "ceiling": write_amount(ceiling.amount, ceiling.unit) if ceiling else "",
        "amounts": "、".join(dose.amount for dose in medicine.doses if dose.amount),
    }
    for index, dose in enumerate(medicine.doses):
        facts |= {
            (index, "unit"): write_amount("", dose.unit),
            (index, "often"): write_frequency(dose),
            (index, "at"): "、".join(write_time(Dose(at=(at,))) for at in dose.at),
            (index, "meal"): write_time(Dose(meal=dose.meal, meal_minutes=dose.meal_minutes)),
            (index, "length"): f"{dose.days}天" if dose.days else write_length(dose),
            (index, "since"): dose.since.chinese,
            (index, "until"): dose.until.chinese,
        }
    return facts
