"""Reads dates and clock times from Chinese. English ones come through the tagger's rendering."""

import re
from typing import NamedTuple

from language.figures.numerals import read_number
from language.flags import Span

ROC_OFFSET = 1911


class Moment(NamedTuple):
    """Parts that are not written are None. Years are in the common era."""

    span: Span
    year: int | None = None
    month: int | None = None
    day: int | None = None
    minute_of_day: int | None = None
    twelve_hour: bool = False  # 8點 could be morning or evening.
    short_year: bool = False  # Written with two digits, so its era is a guess.

    def has_year_of(self, other: "Moment") -> bool:
        """08 is 2008, and 98 may be 1998 or 民國98年."""
        if not (self.year and other.year):
            return False
        is_guess = self.short_year != other.short_year
        digits = [(each.year or 0) - ROC_OFFSET * each.short_year for each in (self, other)]
        return self.year == other.year or (is_guess and digits[0] % 100 == digits[1] % 100)

    def agrees_with(self, other: "Moment") -> bool:
        """The same but for the year, which a sentence often states only once."""
        if self.minute_of_day is None or other.minute_of_day is None:
            return self[2:5] == other[2:5] and (bool(self.month) or self.year == other.year)
        cycle = 720 if self.twelve_hour or other.twelve_hour else 1440
        return (self.minute_of_day - other.minute_of_day) % cycle == 0


_N = r"(?:\d{1,2}|[一二三四五六七八九十廿]{1,3})"
_YEAR = r"(?:(?:19|20)\d\d|[一二][九〇零][〇零一二三四五六七八九]{2})"
_ROC_YEAR = r"(?:\d{2,3}|[〇零一二三四五六七八九十百]{2,5})"
_DATE = re.compile(
    rf"(?<![\d.])(?:(?:(?:西元)? ?(?P<year>{_YEAR})|民國 ?(?P<roc>{_ROC_YEAR})"
    rf"|(?P<short>\d{{2,3}})(?= ?年 ?{_N} ?月)) ?年(?!代))? ?"
    rf"(?:(?P<month>{_N}|元) ?月份? ?(?:(?P<day>{_N}) ?(?:[日號]|(?=[-~至到、及]{_N}[日號])))?)?"
)
_NEXT_DAY = re.compile(
    r"(?: ?[-~至到、及和與] ?"
    rf"|[^\d,;。]{{0,10}},[並且]?於?(?:同月)?)(?P<day>{_N}) ?(?:日(?![內後前])|號)"
)
_NUMERIC = re.compile(r"(?<![\d./])(\d{2,4})([-/.])(\d{1,2})\2(\d{1,2})(?![\d/])")
_CLOCK = re.compile(
    r"(?P<part>凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|晚間|夜間|半夜|深夜|[今昨當]晚)? ?"
    rf"(?<![\d.:])(?:(?P<hour>\d{{1,2}}):(?P<minute>[0-5]\d)(?![\d:])"
    rf"|(?P<spoken>{_N}|兩) ?(?:點鐘?|時)(?:(?P<past>{_N}) ?分|(?P<half>半))?)"
)
_MAY_HOLD_A_DATE = re.compile(r"[年月]|\d[-/.]\d\d?[-/.]\d").search
_MAY_HOLD_A_TIME = re.compile(r"[\d一二兩三四五六七八九十] ?[點時:]").search


def find_moments(chinese: str) -> list[Moment]:
    dates = _dates(chinese) if _MAY_HOLD_A_DATE(chinese) else []
    return [*dates, *(_clock_times(chinese) if _MAY_HOLD_A_TIME(chinese) else ())]


def _dates(text: str) -> list[Moment]:
    found = []
    for match in _DATE.finditer(text):
        year = match["year"] or match["roc"] or match["short"]
        if not year and not match["month"]:
            continue
        date = Moment(match.span(), _year(year), _whole(match["month"]), _whole(match["day"]))
        date = date._replace(short_year=len(match["short"] or "") == 2)
        found.append(date)
        while date.day and (more := _NEXT_DAY.match(text, date.span[1])):
            date = date._replace(span=(more.start("day"), more.end()), day=_whole(more["day"]))
            found.append(date)
    for match in _NUMERIC.finditer(text):
        if int(match[3]) <= 12 and int(match[4]) <= 31:
            found.append(Moment(match.span(), _year(match[1]), int(match[3]), int(match[4])))
    return found


def _clock_times(text: str) -> list[Moment]:
    found = []
    for match in _CLOCK.finditer(text):
        hour, part = _whole(match["hour"] or match["spoken"]) or 0, match["part"] or ""
        if hour > 24 or (match["spoken"] == "一" and not part):  # 一點 is also "a little".
            continue
        if re.search("[下中]午|晚|夜間|深夜", part) and hour < 12 and (part, hour) != ("中午", 11):
            hour += 12
        elif hour == 12 and re.search("凌晨|夜|晚", part):
            hour = 0
        minute = 30 if match["half"] else _whole(match["minute"] or match["past"]) or 0
        unsure = not part and not match["hour"] and hour <= 12
        found.append(Moment(match.span(), minute_of_day=hour * 60 + minute, twelve_hour=unsure))
    return found


def _year(written: str | None) -> int | None:
    year = _whole(written)
    return year + ROC_OFFSET if year is not None and year < 200 else year


def _whole(written: str | None) -> int | None:
    return int(read_number(written.replace("元", "一"))) if written else None
