"""What a summary's plain dates say about one that could be two days."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from language.figures.moments import ROC_OFFSET

_THREE_PARTS = re.compile(r"(?<![\d/.])(\d{1,4})([/.-])(\d\d?)\2(\d{1,4})(?![\d/])").finditer
_IN_CHINESE = re.compile(r"(?<!\d)(\d{3,4}) ?(年) ?(\d\d?) ?月 ?(\d\d?)").finditer
_NEAR_DAYS, _FAR_DAYS = 45, 90


class Dates(NamedTuple):
    day_first: bool | None  # None where nothing shows the order, or both orders occur.
    days: frozenset[date]

    def is_near(self, day: date) -> bool:
        return self._distance(day) <= _NEAR_DAYS

    def is_far(self, day: date) -> bool:
        return self._distance(day) > _FAR_DAYS

    def _distance(self, day: date) -> int:
        return min((abs((day - other).days) for other in self.days), default=_FAR_DAYS)


@lru_cache(maxsize=4)
def dates_in(text: str) -> Dates:
    orders, days = set(), set()
    for match in (*_THREE_PARTS(text), *_IN_CHINESE(text)):
        first, second, third = map(int, match.group(1, 3, 4))
        with suppress(ValueError):
            if 1900 < first < 2100 or (80 <= first <= 150 and len(match[3]) + len(match[4]) > 2):
                days.add(date(first if first > 1900 else first + ROC_OFFSET, second, third))
            elif 1900 < third < 2100 and max(first, second) > 12:
                days.add(date(third, min(first, second), max(first, second)))
                orders.add(first > 12)
            elif len(match[4]) == 2 and match[2] == "/" and first <= 12 < second <= 31:
                orders.add(False)
    return Dates(orders.pop() if len(orders) == 1 else None, frozenset(days))
