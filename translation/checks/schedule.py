"""Reads how often something is done, as a period, a number of times and days of the week.

BID is a period of 24 hours and 2 times, so it equals 每日兩次, 一天2次 and 早晚各一次.
"""

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from translation.checks.numerals import CHINESE_NUMERAL, DIGITS, ENGLISH_NUMERAL, read_number
from translation.checks.senses import Cue, Language
from translation.checks.text import blank, english
from translation.checks.units import read_unit

DAY, WEEK = Fraction(24), Fraction(168)


class Period(NamedTuple):
    shortest_hours: Fraction
    longest_hours: Fraction


class Schedule(NamedTuple):
    """`rest` is the text without what was read, for the number reader."""

    periods: list[Cue]
    times: list[Cue]
    weekdays: list[Cue]
    rest: str


class _Reading(NamedTuple):
    hours: tuple[Fraction, ...] = ()
    times: int = 0
    firm: bool = True


_Rule = tuple[re.Pattern[str], Callable[[re.Match[str]], _Reading]]


def _fixed(hours: Fraction | int, times: int = 0, firm: bool = True) -> Callable[..., _Reading]:
    return lambda match: _Reading((Fraction(hours),), times, firm)


def _every(match: re.Match[str]) -> _Reading:
    written = match.groupdict()
    name = written["unit"].lower()
    scale = read_unit({"m": "month", "w": "week", "y": "year", "月": "個月"}.get(name, name)).scale
    counts = [read_number(written[key].lower()) for key in ("low", "high") if written.get(key)]
    if written.get("other") and counts in ([], [1]) and scale >= DAY:
        counts = [Fraction(2)]
    return _Reading(tuple(count * scale for count in counts or [Fraction(1)]), 1)


def _hinted(match: re.Match[str]) -> _Reading:
    """一天 is "a day" in 一天兩次, and a duration elsewhere."""
    return _every(match)._replace(firm=False, times=0)


_SUFFIX = r"(?:AC|PC|CC|HS|PRN)*"
_COUNT = rf"(?:{DIGITS}|{ENGLISH_NUMERAL})"
_SPAN = r"(?P<unit>hours?|hrs?|h|days?|d|weeks?|wks?|months?|mo|years?|yrs?|minutes?|mins?"
_ENGLISH: list[_Rule] = [
    (english(rf"q\.?o\.?d\.?{_SUFFIX}|alternate days"), _fixed(48, 1)),
    (english("qow"), _fixed(336, 1)),
    (english(rf"b\.?i\.?d\.?{_SUFFIX}|(?-i:BD)"), _fixed(DAY, 2)),
    (english(rf"t\.?i\.?d\.?{_SUFFIX}|tds"), _fixed(DAY, 3)),
    (english(rf"q\.?i\.?d\.?{_SUFFIX}|qds"), _fixed(DAY, 4)),
    (english(rf"q\.?d\.?(?:AM|PM)?{_SUFFIX}"), _fixed(DAY, 1)),
    (english("biw"), _fixed(WEEK, 2)),
    (english("tiw"), _fixed(WEEK, 3)),
    (english(r"qwk?(?![ ]?[1-7])|weekly"), _fixed(WEEK, 1)),
    (
        english(
            rf"(?:q\.? ?|every |each )(?P<other>other )?(?:(?P<low>{_COUNT})"
            rf"(?: ?(?:-|~|to|or) ?(?P<high>{_COUNT}))?[ .-]?)?{_SPAN}|w|m|y)\.?{_SUFFIX}"
        ),
        _every,
    ),
    (english(rf"(?:(?<!\b[A-Z])/ ?|per ){_SPAN})"), _every),
    (english("daily(?! (?:activit|li[fv]|routine|function))|everyday"), _fixed(DAY, 1)),
    (english("hourly"), _fixed(1, 1)),
    (english("monthly"), _fixed(720, 1)),
    (english("yearly|annually"), _fixed(8640, 1)),
    (
        english(
            rf"q(?:am|pm|n|hs){_SUFFIX}|h\.?s|(?:every|each) (?:morning|night|evening)|nightly"
            r"|bedtime|at night|morning|evening|ppd|daily|(?-i:OD)"
        ),
        _fixed(DAY, 1, firm=False),
    ),
    (english("bpm|rpm|hr|rr|pr|pulse|rate|lpm"), _fixed(Fraction(1, 60), firm=False)),
    (english("annual|every (?:spring|summer|autumn|fall|winter)"), _fixed(8640, firm=False)),
    (english(rf"(?P<low>{_COUNT}) {_SPAN})(?= apart| interval)"), _hinted),
    (english("bi-?weekly"), _fixed(336, 1, firm=False)),
    (english("tri-?weekly"), _fixed(504, 1, firm=False)),
    (english(rf"(?:an?|one) {_SPAN})"), _hinted),
]

_HAN_COUNT = rf"(?:{DIGITS}|{CHINESE_NUMERAL}|半)"
_HAN_SPAN = r"個?(?P<unit>小時|鐘頭|分鐘|天|日|週|周|星期|禮拜|月|年)"
_HAN_RANGE = rf"(?P<low>{_HAN_COUNT}) ?(?:[-~至到] ?(?P<high>{_HAN_COUNT}) ?)?"
_DOSING = r"(?:[服使]用|口服|注射|[服吃打用])?(?:一|1) ?次"
_CHINESE: list[_Rule] = [
    (
        re.compile(r"(?:每[日天])?三餐(?:飯?[前後])?[及與和加、]?(?=睡前)"),
        _fixed(DAY, 4, firm=False),
    ),
    (
        re.compile(r"(?:每[日天])?早、?中、?晚(?:各[一1]次)?"),
        _fixed(DAY, 3, firm=False),
    ),
    (
        re.compile(r"(?:每[日天])?早(?:上|晨)?[、及和與]?晚上?各?(?:[服使]用)?(?:[一1]次)?"),
        _fixed(DAY, 2, firm=False),
    ),
    (re.compile(r"每分鐘(?=約?\d+ ?[次下])"), _fixed(Fraction(1, 60), firm=False)),
    (re.compile(r"三餐|每餐"), _fixed(DAY, 3, firm=False)),
    (re.compile(rf"(?:每(?P<other>隔)|每) ?(?:{_HAN_RANGE})?{_HAN_SPAN}"), _every),
    (re.compile(rf"(?P<other>隔)(?P<low>一)?{_HAN_SPAN}(?={_DOSING}|[服使]用|[服吃])"), _every),
    (re.compile(rf"(?<![第\d.]){_HAN_RANGE}{_HAN_SPAN}(?={_DOSING})"), _every),
    (re.compile(r"/ ?(?P<unit>小時|分鐘|天|日|週|月|年)"), _every),
    (re.compile(r"/ ?分|每分(?!升)"), _fixed(Fraction(1, 60))),
    (re.compile(rf"間隔 ?{_HAN_RANGE}{_HAN_SPAN}"), _hinted),
    (re.compile(r"(?<![今明昨每\d])天天"), _fixed(DAY, 1)),
    (re.compile(r"每[晚早夜晨]|睡前|[單全整]日"), _fixed(DAY, 1, firm=False)),
    (re.compile(r"隔[日天]"), _fixed(48, 1, firm=False)),
    (re.compile(r"隔[週周]|雙週"), _fixed(336, 1, firm=False)),
    (re.compile(rf"(?<![第\d.十])[一1]{_HAN_SPAN}"), _hinted),
    (re.compile(r"(?<=[^\d])24 ?小時"), _fixed(DAY, firm=False)),
]
_COUNT_FOLLOWS = re.compile(rf"[^\d,;。內]{{0,6}}?{_HAN_RANGE}[次回]")
_SHORTHAND = re.compile(r"(?<![A-Za-z])(?i:Q?W) ?(?P<days>[1-7](?:[,.、/]?[1-7])*)(?![\dA-Za-z])")
_DAY_NAMES = ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")
_NAMED_DAY = english(f"(?P<day>{'|'.join(_DAY_NAMES)})days?")
_HAN_DAY = "[一二三四五六日](?![次顆錠粒天劑針包片])"
_HAN_DAYS = re.compile(
    r"(?P<every>每個?)?(?<![\d一二兩三四五六七八九十數])(?<![\d一二兩三四五六七八九十數]個)(?:週"
    r"|周|星期|禮拜)"
    rf"(?P<days>{_HAN_DAY}(?:[、及和與,/]?(?:週|周|星期)?{_HAN_DAY})*)"
)


def read_schedule(text: str, language: Language) -> Schedule:
    """Chinese is read for rates such as mg/day too, but shorthand left in it is not a reading."""
    periods: list[Cue] = []
    times: list[Cue] = []
    weekdays = list(_weekdays(text, language))
    for span in {cue.span for cue in weekdays}:
        periods.append(Cue(*span, Period(WEEK, WEEK), firm=False))
        times.append(Cue(*span, sum(cue.span == span for cue in weekdays), firm=False))
    text = blank(text, (cue.span for cue in weekdays))
    for pattern, read in _ENGLISH if language is Language.ENGLISH else _CHINESE + _ENGLISH:
        for match in list(pattern.finditer(text)):
            hours, count, firm = read(match)
            periods.append(Cue(*match.span(), Period(hours[0], hours[-1]), firm))
            if count:
                times.append(Cue(*match.span(), count, firm and count > 1))
            if firm or count or match[0] == "每分鐘" or _COUNT_FOLLOWS.match(text, match.end()):
                text = blank(text, [match.span()])
    return Schedule(sorted(periods, key=lambda cue: cue.span), times, weekdays, text)


def _weekdays(text: str, language: Language) -> Iterable[Cue]:
    for match in _SHORTHAND.finditer(text):
        yield from (Cue(*match.span(), int(day)) for day in re.findall(r"\d", match["days"]))
    for match in _NAMED_DAY.finditer(text):
        yield Cue(*match.span(), _DAY_NAMES.index(match["day"].lower()) + 1)
    if language is Language.CHINESE:
        for match in _HAN_DAYS.finditer(text):
            for day in re.findall("[一二三四五六日]", match["days"]):
                yield Cue(*match.span(), "一二三四五六日".index(day) + 1)
