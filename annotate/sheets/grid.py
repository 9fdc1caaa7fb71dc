"""The medicine grid: which medicines fit it, and in which cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from annotate.sheets.carer import Voice
from annotate.sheets.paper import Table, Text
from translation.orders import Action, Dose, Medicine, Period, Time, Unit, Wording
from translation.orders.medicines.ending import has_ended
from translation.orders.prescription import write_amount, write_directions, write_length, write_name

COLUMNS = (Time.MORNING, Time.NOON, Time.EVENING, Time.BEDTIME)
# Where pharmacies in Taiwan put doses that the order gives no time.
_USUAL_TIMES = {1: COLUMNS[:1], 2: (Time.MORNING, Time.EVENING), 3: COLUMNS[:3], 4: COLUMNS}
_NEWS = {
    Action.START: "新增",
    Action.RESUME: "恢復使用",
    Action.CHANGE: "已調整",
    Action.INCREASE: "已加量",
    Action.DECREASE: "已減量",
}
_HALVED = (Unit.TABLET, Unit.PACK)
_STOPS_ON_A_DATE = re.compile(r"\d日起?請?(?:停用|暫停)").search  # That day may be past.
_NO_DOSE = Text("—")


class Placed(NamedTuple):
    doses: dict[Time, Dose]
    rest: Dose  # What the cells do not say, which is the same for each dose.


def is_daily(medicine: Medicine, discharged_on: date | None) -> bool:
    """Only these go in the grid: a weekly dose in a daily column would be taken every day."""
    is_routine = medicine.is_taken and not (medicine.as_needed or medicine.unread)
    is_routine = is_routine and not _STOPS_ON_A_DATE(medicine.note.chinese)
    is_routine = is_routine and not has_ended(medicine, discharged_on)
    return is_routine and len(medicine.steps) == 1 and medicine.per_day is not None


def has_usual_times(medicine: Medicine) -> bool:
    """Whether the grid, not the order, chose its time of day."""
    return _placed(medicine) is not None and any(not dose.at for dose in medicine.doses)


def grid(medicines: Sequence[Medicine], voice: Voice) -> Table:
    head = [voice.phrase(key) for key in ("medicine", *(f"time.{at}" for at in COLUMNS))]
    head += [voice.phrase("how"), voice.phrase("length")]
    rows = [_row(medicine, voice) for medicine in medicines]
    doses = [cell for row in rows for cell in row[1:5] if cell.span == 1]
    is_wide = any(cell.other or len(cell.chinese) > 3 for cell in doses)
    shares = [25, 11, 11, 11, 11, 22, 9] if is_wide else [32, 8, 8, 8, 8, 28, 8]
    if any(medicine.purpose for medicine in medicines):
        head.append(Text("用途"))
        rows = [[*row, Text(it.purpose)] for row, it in zip(rows, medicines, strict=True)]
        shares = [shares[0] - 4, *shares[1:5], shares[5] - 4, shares[6], 13]
    return Table(head, rows, shares, centred=(1, 2, 3, 4))


def _row(medicine: Medicine, voice: Voice) -> list[Text]:
    name = Text(write_name(medicine), note=_NEWS.get(medicine.action, ""))
    plain = replace(medicine, action=Action.TAKE, purpose="")
    placed = _placed(medicine)
    # Cells that looked whole would hide from a carer a start or an end that only the Chinese has.
    if placed is None or voice.cannot_say(plain):
        return [name, Text(write_directions(plain), voice.directions(plain), span=6)]
    rest = replace(plain, doses=(placed.rest,))
    cells = [_amount(placed.doses.get(at), voice) for at in COLUMNS]
    longest = max(medicine.doses, key=lambda dose: dose.days or 0)
    length = Text(write_length(longest).removeprefix("共"), voice.length(longest))
    return [name, *cells, Text(write_directions(rest), voice.directions(rest)), length]


def _placed(medicine: Medicine) -> Placed | None:
    """None where the four columns cannot say it, as for every 8 hours."""
    doses: dict[Time, Dose] = {}
    for dose in medicine.doses:
        count = dose.per_day or 0
        times = dose.at or _USUAL_TIMES.get(count, ())
        is_by_clock = dose.period == Period.HOUR and count > 2
        fits = len(times) == count and set(times) <= set(COLUMNS) - doses.keys()
        if dose.divided or is_by_clock or not fits or not dose.amount:
            return None
        doses |= dict.fromkeys(times, dose)
    rests = {_rest(dose) for dose in medicine.doses}
    lengths = {write_length(dose) for dose in medicine.doses[:-1]} - {""}
    is_alike = len(rests) == 1 and lengths <= {write_length(medicine.doses[-1])}
    return Placed(doses, rests.pop()) if is_alike else None


def _rest(dose: Dose) -> Dose:
    """How often stays, unless the order names the times: it is what the doctor wrote."""
    rest = replace(dose, amount="", unit=None, at=(), days=None, lasting=Wording())
    is_by_clock = dose.period == Period.HOUR
    return replace(rest, times=None, every="", period=None) if dose.at and not is_by_clock else rest


def _amount(dose: Dose | None, voice: Voice) -> Text:
    if dose is None:
        return _NO_DOSE
    chinese = write_amount(dose.amount, dose.unit)
    if dose.amount == "0.5" and dose.unit in _HALVED:  # A missed point would make it five.
        chinese = chinese.replace("0.5", "半")
    return Text(chinese, voice.amount(dose.amount, dose.unit))
