"""Whether a medicine's course was over before the patient went home."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

from language.figures.moments import find_moments
from language.flags import Flag, Severity
from language.i18n import gettext_noop
from summaries.details import details_of
from summaries.splitting import split_summary
from translation.orders.medicine import Dose, Medicine

ENDED = "order_ended"
_ENDED = gettext_noop(
    "The course of %(name)s seems to have ended before discharge. Check whether it is to be taken."
)
_IS_DONE = re.compile(
    r"(?i)(?:^|[;(,] ?)(?:(?:already|the|a|full|course|treatment|therapy|all|doses|was|were|"
    r"has|have|been|\d+.days?) )*(?:completed|finished|ended|done(?=$|[;)]| in| on| dur))|"
    r"已(?:經)?(?:完成|結束|[用服吃]完)|(?:住院|院內)\w{0,3}(?:完成|[用服吃]完)"
).search
_TELLS_OF_A_PART = re.compile(r"(?i)\b(?:of|remain\w*|more|left|so far)\b|\d+ ?/ ?\d+ d|剩").search
_TELLS_OF_AN_END = re.compile("最後一|結束|[用服吃]完|完成|為止").search
# Further back than this, a date with no year is a coming one.
_LOOKING_BACK = timedelta(days=95)


def has_ended(medicine: Medicine, discharged_on: date | None) -> bool:
    """By a note such as "completed", or by a last day before the discharge."""
    if not medicine.is_taken:
        return False
    note = medicine.note
    last = [_last_day(dose, discharged_on) for step in medicine.steps[-1:] for dose in step]
    if _TELLS_OF_AN_END(note.chinese) and not _TELLS_OF_A_PART(note.english):
        last = [_day_in(note.chinese, discharged_on)] if not any(last) else last
    said = f"{note.english}; {note.chinese}; {medicine.name}; {medicine.chinese_name}"
    is_done = bool(_IS_DONE(said)) and not _TELLS_OF_A_PART(note.english)
    if discharged_on and any(last):
        return all(day and day < discharged_on + timedelta(is_done) for day in last)
    return is_done


def ended_flags(medicines: Sequence[Medicine], summary: str) -> Iterator[Flag]:
    for medicine in medicines:
        is_dated = medicine.note or any(dose.until or dose.since for dose in medicine.doses)
        if has_ended(medicine, _discharge_date(summary) if is_dated else None):
            yield Flag(ENDED, Severity.ERROR, _ENDED, {"name": medicine.name})


@lru_cache(1)
def _discharge_date(summary: str) -> date | None:
    day: date | None = details_of(split_summary(summary), summary)["discharged_on"]
    return day


def _last_day(dose: Dose, near: date | None) -> date | None:
    if dose.until:
        return _day_in(dose.until.chinese, near)
    first = _day_in(dose.since.chinese, near)
    return first + timedelta(dose.days - 1) if first and dose.days and dose.days < 999 else None


def _day_in(chinese: str, near: date | None) -> date | None:
    """The last date of the text. "A week after 3/8" has none."""
    moments = [each for each in find_moments(chinese) if each.month and each.day]
    if not (near and moments) or re.search(r"後.*[天週月]", chinese[moments[-1].span[1] :]):
        return None
    moment = moments[-1]
    for year in [moment.year] if moment.year else range(near.year - 1, near.year + 2):
        with suppress(ValueError):
            day = date(year, moment.month or 0, moment.day or 0)
            if moment.year or day >= near - _LOOKING_BACK:
                return day
    return None
