"""Dates on a copy: all in one era, and with their weekdays where a family must keep them."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from language.figures.moments import ROC_OFFSET
from translation.orders.prescription import WEEKDAYS

_YEAR = r"(?:民國(?P<roc>\d{1,3})|(?:西元)?(?P<western>(?:19|20)\d\d)|(?P<bare>1\d\d)(?=年\d+月))年"
_ANY_YEAR = re.compile(rf"(?<![\d.]){_YEAR}")
_DAY = re.compile(rf"(?<![\d.年])(?:{_YEAR})?(?P<month>\d{{1,2}})月(?P<day>\d{{1,2}})日")
_HAS_WEEKDAY = re.compile(r"[，（(\s]*(?:星期|週|禮拜|[一二三四五六日][）)])")
_IN_ANOTHER_YEAR = ("年", "年的")
# Further ahead than this, a date with no year may as well be a past one.
_LOOKING_AHEAD = timedelta(days=270)


class Era(StrEnum):
    ROC = "roc"
    WESTERN = "western"


@dataclass(frozen=True)
class Calendar:
    era: Era = Era.WESTERN
    discharged_on: date | None = None  # Gives the year of a coming date that has none.

    def written(self, day: date | None) -> str:
        return f"{self._year(day.year)}{day.month}月{day.day}日" if day else ""

    def in_era(self, text: str) -> str:
        return _ANY_YEAR.sub(lambda match: self._year(_year_of(match) or 0), text)

    def with_weekdays(self, text: str) -> str:
        def named(match: re.Match[str]) -> str:
            day = self._day(match)
            if day is None or _HAS_WEEKDAY.match(text, match.end()):
                return match[0]
            return f"{match[0]}（星期{WEEKDAYS[day.isoweekday()]}）"

        return self.in_era(_DAY.sub(named, text))

    def days_in(self, text: str) -> list[date | None]:
        """None for each date whose year cannot be told."""
        return [self._day(match) for match in _DAY.finditer(text)]

    def _day(self, match: re.Match[str]) -> date | None:
        year, start = _year_of(match), self.discharged_on
        if year:
            return _date(year, match)
        if start is None or match.string.endswith(_IN_ANOTHER_YEAR, 0, match.start()):
            return None
        days = filter(None, (_date(year, match) for year in (start.year, start.year + 1)))
        return next((day for day in days if start <= day <= start + _LOOKING_AHEAD), None)

    def _year(self, year: int) -> str:
        is_roc = self.era == Era.ROC and year > ROC_OFFSET
        return f"民國{year - ROC_OFFSET}年" if is_roc else f"{year}年"


def _year_of(match: re.Match[str]) -> int | None:
    if roc := match["roc"] or match["bare"]:
        return int(roc) + ROC_OFFSET
    return int(match["western"]) if match["western"] else None


def _date(year: int, match: re.Match[str]) -> date | None:
    try:
        return date(year, int(match["month"]), int(match["day"]))
    except ValueError:
        return None
