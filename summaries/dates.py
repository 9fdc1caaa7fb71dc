"""Reading the dates of a stay from a column or a letterhead."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from language.figures.moments import ROC_OFFSET
from summaries.characters import narrow

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR_FIRST = re.compile(
    r"(\d{2,4})\s*[/.年-]\s*(\d{1,2})\s*[/.月-]\s*(\d{1,2})(?!\d)|"
    r"(1[01]\d|0\d\d)(\d\d)(\d\d)(?!\d)|(\d{4})(\d\d)(\d\d)"
)
_YEAR_LAST = re.compile(r"(\d{1,2}|[a-z]{3,9})[\s/.,-]+(\d{1,2}|[a-z]{3,9})[\s/.,-]+(\d{4})")
_NUMBERS_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d\d?)[/.-](\d\d?)[/.-](?:19|20)\d\d(?!\d)")
_INSTANT = re.compile(r"[\d-]{10}t[\d:.]+(?:z|[+-][\d:]+)")
_SPREADSHEET_DAYS = re.compile(r"([3-5]\d{4})(?:\.\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def is_day_first(text: str) -> bool | None:
    """What the text's dates with the year last show of their order. None unless they agree."""
    shown = {
        int(first) > 12
        for first, second in _NUMBERS_YEAR_LAST.findall(narrow(text))
        if min(int(first), int(second)) <= 12 < max(int(first), int(second)) <= 31
    }
    return shown.pop() if len(shown) == 1 else None


def read_date(text: str, day_first: bool | None = None) -> date | None:
    """The date that the text starts with. None if there is none, or if it could be two."""
    is_roc = text.lstrip().startswith(("民國", "0"))
    text = narrow(text).strip().removeprefix("民國").lstrip().lower()
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text)
    if days := _SPREADSHEET_DAYS.fullmatch(text):
        return _SPREADSHEET_EPOCH + timedelta(int(days[1]))
    if _INSTANT.fullmatch(text):
        # Late evening in UTC is the next day in Taiwan. Django sets the zone to the hospital's.
        with suppress(ValueError, OverflowError):
            return datetime.fromisoformat(text.upper()).astimezone().date()
    if match := _YEAR_FIRST.match(text):
        year, month, day = (int(part) for part in match.groups() if part)
        is_roc = is_roc and not re.match(r"0\d[/.-]", text)
        is_roc = year < 200 and (is_roc or year > 31)
        return _date(year + ROC_OFFSET * is_roc, month, day)
    if match := _YEAR_LAST.match(text):
        orders = [(match[1], match[2]), (match[2], match[1])]
        if day_first is not None and (match[1] + match[2]).isdigit():
            orders = [orders[day_first]]
        readings = {
            _date(int(match[3]), _month(month), int(day)) for month, day in orders if day.isdigit()
        } - {None}
        return readings.pop() if len(readings) == 1 else None
    return None


def _month(word: str) -> int:
    if word.isdigit():
        return int(word)
    return _MONTHS.index(word[:3]) + 1 if word[:3] in _MONTHS else 0


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if 1900 < year < 2200 else None
    except ValueError:
        return None
