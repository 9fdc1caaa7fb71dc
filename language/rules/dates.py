"""Dates and clock times. No year is added, and none is put into another era."""

import calendar
import datetime
import re
from typing import NamedTuple

from language.figures.moments import ROC_OFFSET
from language.figures.numerals import chinese_numeral
from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.rules.base import CODE, DIGITS, END, LONG_DIGITS, Found, Passage, rule
from language.rules.date_context import Dates, dates_in
from language.rules.date_cues import (
    Sense,
    introduces_date,
    names_a_score,
    sense_of_pair,
    unit_follows,
)
from language.slots import SlotClass
from language.text import any_of

UNCLEAR_ORDER = gettext_noop("The date “%(text)s” was read as %(reading)s. It could be %(others)s.")
MAYBE_FRACTION = gettext_noop("“%(text)s” was read as %(reading)s. It could be a score.")
MAYBE_DATE = gettext_noop("“%(text)s” was read as a fraction or score. It could be %(reading)s.")
MAYBE_DAYS = gettext_noop("“%(text)s” was read as %(reading)s. It could be the date %(others)s.")
NO_SUCH_DATE = gettext_noop("“%(text)s” looks like a date, but there is no such day.")

_NAMES = "january february march april may june july august september october november december"
MONTHS = {
    spelling: month for month, name in enumerate(_NAMES.split(), 1) for spelling in (name, name[:3])
} | {"sept": 9}
_MONTH = rf"(?P<month>{any_of(MONTHS)})(?![A-Za-z])"
_YEAR = r"(?:19|20)\d\d"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_THROUGH = r"(?: ?[-~] ?)"
_LAST_ROC_YEAR = 150
_LAST_SHORT_YEAR = datetime.date.today().year % 100 + 2
_YEAR_CUE = re.compile(
    r"\b(?:in|since|until|till|during|year|early|late|mid|before|after|of|from|around|by)[ -]$"
    r"|(?:19|20)\d\d(?:,| and| to| or) $|\($",
    re.I,
).search
_AMOUNT_IN_CLAUSE = re.compile(
    r"\b(?:level|count|value|WBC|ANC|platelets?|titer|dose|amount|volume|output|rose|fell|"
    r"(?:in|de)creased|dropped|elevated)\b[^,;]{0,25}\b(?:of|from|around|by|\()\s?$",
    re.I,
).search


class _Date(NamedTuple):
    year: str  # As it is to be shown; empty if the chart gave none.
    month: int
    day: int

    @property
    def _western_year(self) -> int:
        return int(self.year.removeprefix("民國") or 2000) + ROC_OFFSET * ("民國" in self.year)

    @property
    def exists(self) -> bool:
        is_month = 1 <= self.month <= 12
        return is_month and 1 <= self.day <= calendar.monthrange(self._western_year, self.month)[1]

    @property
    def as_date(self) -> datetime.date:
        return datetime.date(self._western_year, self.month, self.day)

    def __str__(self) -> str:
        return f"{self.year}{'年' * bool(self.year)}{self.month}月{self.day}日"


def _found(chinese: str, kind: str, flag: Flag | None = None) -> Found:
    return Found(SlotClass.DATE, chinese, kind, flag)


def _flag(template: str, match: re.Match[str], **params: str) -> Flag:
    params["text"] = match[0]
    return Flag("ambiguous_date", Severity.WARNING, template, params, match.span())


def _year_first(year: str) -> str:
    """The year of a date that starts with it, or "" if it cannot be one."""
    if re.fullmatch(_YEAR, year):
        return year
    return f"民國{int(year)}" if len(year) < 4 and 31 < int(year) <= _LAST_ROC_YEAR else ""


def _western(year: str) -> str:
    """ROC years are written first, so two digits at the end are a Western year."""
    return str(int(year) + (2000 if int(year) <= _LAST_SHORT_YEAR else 1900))


def _readings(first: str, second: str, third: str, known: Dates) -> list[_Date]:
    """Every way to read three numbers that the summary's dates leave open, the likeliest first."""
    if year := _year_first(first):
        return [_Date(year, int(second), int(third))] if len(third) <= 2 else []
    if len(first) > 2 or not (len(third) == 2 or _year_first(third)):
        return []
    year = _western(third) if len(third) == 2 else _year_first(third)
    dates = [_Date(year, int(first), int(second)), _Date(year, int(second), int(first))]
    if known.day_first is not None and dates[known.day_first].exists:
        return [dates[known.day_first]]
    if len(third) == 2 and len(first) == 2:
        dates.append(_Date(_western(first), int(second), int(third)))
    dates = list(dict.fromkeys(dates))
    possible = [date for date in dates if date.exists and not known.is_far(date.as_date)]
    return possible if len(possible) == 1 and known.is_near(possible[0].as_date) else dates


def _known_dates(passage: Passage, start: int) -> Dates:
    known = dates_in(passage.context)
    return known if known.days or known.day_first is not None else dates_in(passage.around(start))


def _range_end(match: re.Match[str], start: _Date) -> str | None:
    """The Chinese for "-12/11" or "-11" after a date; None if that is no later day."""
    if not match["last_day"]:
        return ""
    end = _Date("", int(match["last_month"] or start.month), int(match["last_day"]))
    if not end.exists or (not match["last_month"] and end.day <= start.day):
        return None
    return f"至{end}" if match["last_month"] else f"至{end.day}日"


_RANGE_END = rf"(?:{_THROUGH}(?:(?P<last_month>\d{{1,2}})/)?(?P<last_day>\d{{1,2}})(?![\d/:]))"
_THREE_PARTS = r"(\d{1,4})([/.-])(\d{1,2})\2(\d{1,4})"


def _full_date(match: re.Match[str], passage: Passage) -> Found | None:
    first, separator, second, third = match.group(1, 2, 3, 4)
    has_long_year = 4 in (len(first), len(third))
    if not has_long_year:
        before = passage.before(match.start())
        if unit_follows(passage.text, match.end()):
            return None
        is_padded = len(second) == len(third) == 2
        looks_like_date = separator == "/" or is_padded or 80 <= int(first) <= _LAST_ROC_YEAR
        if not introduces_date(before) and (names_a_score(before) or not looks_like_date):
            return None
        if len(first) == 1 and separator != "/" and not introduces_date(before):
            return None
    readings = _readings(first, second, third, _known_dates(passage, match.start()))
    dates = [date for date in readings if date.exists]
    if not dates:
        if readings and (has_long_year or introduces_date(passage.before(match.start()))):
            return _found(match[0], "day", _flag(NO_SUCH_DATE, match))
        return None
    end = _range_end(match, dates[0]) if "last_day" in match.re.groupindex else ""
    if end is None:
        return None
    flag = None
    if len(dates) > 1:
        others = "、".join(map(str, dates[1:]))
        flag = _flag(UNCLEAR_ORDER, match, reading=str(dates[0]), others=others)
    return _found(f"{dates[0]}{end}", "range" if end else "day", flag)


full_date_onwards = rule([DIGITS], rf"{_THREE_PARTS}{_RANGE_END}(?![-.]\d)", then="/.-")(_full_date)
full_date = rule([DIGITS], rf"{_THREE_PARTS}(?!\d|[/.]\d)", then="/.-")(_full_date)


@rule(["roc", "民國"], r"(?:ROC|民國) ?(\d{1,3})([/.-])(\d\d?)\2(\d\d?)(?!\d)")
def roc_date(match: re.Match[str], passage: Passage) -> Found | None:
    date = _Date(f"民國{int(match[1])}", int(match[3]), int(match[4]))
    return _found(str(date), "day") if date.exists else None


@rule([LONG_DIGITS], rf"({_YEAR}|[01]\d\d)(\d\d)(\d\d){END}")
def compact_date(match: re.Match[str], passage: Passage) -> Found | None:
    date = _Date(_year_first(match[1]), int(match[2]), int(match[3]))
    if date.year and date.exists and introduces_date(passage.before(match.start())):
        return _found(str(date), "day")
    return None


def _month_and_day(match: re.Match[str], passage: Passage) -> Found | None:
    sense = sense_of_pair(match[1], match[2], passage, *match.span())
    date = _Date("", int(match[1]), int(match[2]))
    turned = _Date("", date.day, date.month)
    if (
        not date.exists and sense is Sense.DATE and introduces_date(passage.before(match.start()))
    ) or (
        date.exists and turned.exists and passage.context and dates_in(passage.context).day_first
    ):
        date = turned
    if sense is Sense.SCORE or not date.exists:
        return None
    end = _range_end(match, date) if "last_day" in match.re.groupindex else ""
    if end is None:
        return None
    if sense is Sense.LIKELY_SCORE:
        flag = _flag(MAYBE_DATE, match, reading=str(date))
        return Found(SlotClass.NUMBER, match[0], "plain", flag)
    if sense is Sense.LIKELY_DATE and not end:
        return _found(str(date), "day", _flag(MAYBE_FRACTION, match, reading=str(date)))
    return _found(f"{date}{end}", "range" if end else "day")


@rule([DIGITS], rf"(\d\d?)-(\d\d?){END}(?![-/]\d)", then="-")
def month_dash_day(match: re.Match[str], passage: Passage) -> Found | None:
    date = _Date("", int(match[1]), int(match[2]))
    is_cued = re.search(r"\b(?:on|since|until) $", passage.before(match.start()), re.I)
    ends_phrase = re.match(
        r"\W*$|[,.;)]| (?:and|with|for|due|showed|revealed)\b",
        passage.text[match.end() : match.end() + 20],
    )
    return _found(str(date), "day") if date.exists and is_cued and ends_phrase else None


_SHARES = {"7": "天", "52": "週", "12": "個月"}
_SPELL_BEFORE = re.compile(r"(?:\bfor|\bx|×|\blast|\bpast) ?$", re.I).search
_SPELL_AFTER = re.compile(r" (?:ago|history|hx)\b", re.I).match
_APPOINTED = re.compile(
    r"\b(?:schedul|arrang|plan|book|appoint|set|due|order|postpon|regist)\w*\b[^,;]{0,30}$", re.I
).search


@rule([DIGITS], r"([1-9]\d?)/(7|52|12)(?![\d/]|\.\d)", then="/")
def share_of_a_period(match: re.Match[str], passage: Passage) -> Found | None:
    """British charts write 3/7 for three days, 2/52 for two weeks and 6/12 for six months."""
    before = passage.before(match.start())
    is_spell = bool(_SPELL_BEFORE(before) or _SPELL_AFTER(passage.text, match.end()))
    if match[2] == "52":
        is_spell = is_spell or before.endswith((" in ", "after "))
    elif (
        _APPOINTED(before)
        or sense_of_pair(match[1], match[2], passage, *match.span()) is Sense.SCORE
    ):
        return None
    if not is_spell:
        return None
    chinese, date = match[1] + _SHARES[match[2]], _Date("", int(match[1]), int(match[2]))
    flag = _flag(MAYBE_DAYS, match, reading=chinese, others=str(date)) if date.exists else None
    return Found(SlotClass.NUMBER, chinese, "duration", flag)


month_and_day_onwards = rule([DIGITS], rf"(\d\d?)/(\d\d?){_RANGE_END}(?!\.\d)", then="/")(
    _month_and_day
)
month_and_day = rule([DIGITS], r"(\d\d?)/(\d\d?)(?!\d|[/.]\d|\+)", then="/")(_month_and_day)


@rule([DIGITS], rf"(?:(\d{{2,4}})([/.-])(\d\d?)|(\d\d?)[/-]({_YEAR})){END}(?![/-]\d)", then="/-")
def year_and_month(match: re.Match[str], passage: Passage) -> Found | None:
    year, month = _year_first(match[1] or match[5]), int(match[3] or match[4])
    if not year or not 1 <= month <= 12 or unit_follows(passage.text, match.end()):
        return None
    before = passage.before(match.start())
    is_cued = introduces_date(before) or re.search(r"\bin $", before, re.I)
    if "民國" in year and not (match[2] == "/" and (is_cued or match[3][0] == "0")):
        return None
    if (match[2] == "." or match[4] == "1") and not is_cued:  # A decimal, or a titre of 1/2000.
        return None
    return _found(f"{year}年{month}月", "month")


year_dot_month = rule([LONG_DIGITS], year_and_month.pattern)(year_and_month.render)  # One token.


@rule([LONG_DIGITS], rf"({_YEAR})(?:{_THROUGH}({_YEAR}))?{END}(?![/:-]\d)")
def year(match: re.Match[str], passage: Passage) -> Found | None:
    before = passage.before(match.start())
    if unit_follows(passage.text, match.end()) or _AMOUNT_IN_CLAUSE(before):
        return None
    if match[2]:
        return _found(f"{match[1]}年至{match[2]}年", "range")
    return _found(f"{match[1]}年", "year") if _YEAR_CUE(before) else None


def _named(match: re.Match[str], passage: Passage) -> Found | None:
    parts = match.groupdict()
    name, day, year = match["month"], parts.get("day"), parts.get("year")
    if not year and (name.islower() or name in ("OCT", "MAR")) and len(name) <= 3:
        return None  # "may 2", "dec 5"
    if not year and unit_follows(passage.text, match.end()):
        return None
    month = MONTHS[name.lower()]
    if not day:
        return _found(f"{year}年{month}月", "month")
    date = _Date(_western(year) if year and len(year) == 2 else year or "", month, int(day))
    if not date.exists:
        return None
    if last := parts.get("last"):
        return _found(f"{date}至{int(last)}日", "range")
    return _found(str(date), "day")


_NAMED_YEAR = rf"(?:(?:,? ?|[-/]| of )(?P<year>{_YEAR}))"
month_first = rule(
    [*MONTHS, CODE],
    rf"{_MONTH}[./-]? ?(?:the )?{_DAY}(?!\d)(?:{_THROUGH}(?P<last>\d\d?)(?!\d))?"
    rf"{_NAMED_YEAR}?{END}(?![/:]\d)",
)(_named)
day_first = rule(
    [DIGITS], rf"{_DAY}(?: of |[-/ ])?{_MONTH}(?:\.?{_NAMED_YEAR})?{END}", then="-/adfjmnorst"
)(_named)
day_month_short_year = rule([DIGITS], rf"{_DAY}-{_MONTH}-(?P<year>\d\d){END}", then="-nrst")(_named)
year_first = rule(
    [DIGITS], rf"(?P<year>{_YEAR})[-/ ]{_MONTH}(?:\.?[-/ ]{_DAY})?{END}", then="-/adfjmnos"
)(_named)
month_of_year = rule(MONTHS, rf"{_MONTH}\.?{_NAMED_YEAR}{END}")(_named)


@rule([name for name in MONTHS if len(name) > 4 or name in ("may", "june", "july")], _MONTH)
def month_alone(match: re.Match[str], passage: Passage) -> Found | None:
    before = passage.before(match.start())
    if not match[0].istitle() or not (
        _YEAR_CUE(before) or re.search(r"\b(?:last|this|next|to) $", before)
    ):
        return None
    return _found(f"{chinese_numeral(MONTHS[match[0].lower()])}月", "month")


@rule(
    [DIGITS, "民國"],
    r"(?:民國 ?)?(?:\d{2,4} ?年(?: ?\d\d? ?月(?: ?\d\d? ?[日號])?)?|\d\d? ?月 ?\d\d? ?[日號])",
    then="年月0123456789",
)
def in_chinese(match: re.Match[str], passage: Passage) -> Found | None:
    if not re.search(r"民國|月|\d{4}", match[0]):
        return None
    kind = {"年": "year", "月": "month"}.get(match[0][-1], "day")
    return _found(match[0].replace(" ", ""), kind)


@rule(
    [DIGITS],
    rf"(\d\d?)(?::([0-5]\d))? ?(?:([ap])(?:m|\.m\.?)|(?:o'clock )?"
    rf"(?:in the (?:early )?(morning|afternoon|evening)|noon)){END}",
    then=":ainop",
)
def twelve_hour_clock(match: re.Match[str], passage: Passage) -> Found | None:
    hour, is_morning = int(match[1]), (match[3] or match[4] or "").lower() in ("a", "morning")
    if match[4] and not (
        match[2] or "clock" in match[0] or passage.before(match.start()).endswith("at ")
    ):
        return None  # "Take 2 in the morning."
    if hour > 23:
        return None
    if is_morning and hour <= 12:
        period = "凌晨" if hour % 12 < 6 else "上午"
    else:
        period = "中午" if hour == 12 else "下午" if hour % 12 < 7 else "晚上"
    return _found(f"{period}{match[1]}:{match[2]}" if match[2] else f"{period}{hour}點", "clock")


@rule([DIGITS], rf"(?:[01]?\d|2[0-4]):[0-5]\d(?::[0-5]\d)?{END}", then=":")
def clock(match: re.Match[str], passage: Passage) -> Found | None:
    is_titre = match[0].startswith("1:") and not re.search(
        r"\b(?:at|around|about) $", passage.before(match.start())
    )
    if is_titre or re.search(
        r"tit(?:er|re)|ratio|dilution|\bANA\b|RPR|VDRL", passage.before(match.start())
    ):
        return None
    return _found(match[0], "clock")


@rule([DIGITS], rf"(?:((?:19|20)\d0)|([1-9]0))'?s{END}", then="'s")
def decade(match: re.Match[str], passage: Passage) -> Found | None:
    if match[1]:
        return _found(f"{match[1]}年代", "year")
    is_age = re.search(r"\b(?:his|her|their) $", passage.before(match.start()), re.I)
    return Found(SlotClass.NUMBER, f"{match[2]}多歲", "age") if is_age else None


RULES = [
    roc_date, full_date_onwards, full_date, compact_date, share_of_a_period,
    month_and_day_onwards, month_and_day, month_dash_day, year_and_month, year_dot_month,
    in_chinese, year_first, day_month_short_year,
    day_first, month_first, month_of_year, month_alone, twelve_hour_clock, clock, year, decade,
]  # fmt: skip
