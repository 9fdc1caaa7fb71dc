"""Reads how often something is done, as a period, a number of times and days of the week.

BID is a period of 24 hours and 2 times, so it equals 每日兩次, 一天2次 and 早晚各一次. Fixed
wordings are cues; those that hold a number are read here.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from language.cues import Cue, Cues, cues_in
from language.figures.numerals import CHINESE_NUMERAL, DIGITS, SPELT, read_number
from language.figures.units import read_unit
from language.flags import Span
from language.text import BLANK, EDGE, Language, blank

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
    span: Span
    period: Period
    times: int
    firm: bool


_Step = Callable[[str], Iterable[_Reading]]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{EDGE}(?:{pattern}){EDGE}", re.IGNORECASE)


_COUNT = rf"(?:{DIGITS}|{SPELT})"
_SPAN = r"(?P<unit>hours?|hrs?|h|days?|d|weeks?|wks?|months?|mo|years?|yrs?|minutes?|mins?"
_HAN_COUNT = rf"(?:{DIGITS}|{CHINESE_NUMERAL}|半)"
_HAN_SPAN = r"個?(?P<unit>小時|鐘頭|分鐘|天|日|週|周|星期|禮拜|月|年)"
_HAN_RANGE = rf"(?P<low>{_HAN_COUNT}) ?(?:[-~至到或] ?(?P<high>{_HAN_COUNT}) ?)?"
_DOSING = r"(?:[服使]用|口服|注射|更換|[服吃打用換量測])?(?:一|1) ?次"

# Each pattern has a quicker one that finds the sentences worth trying.
_EVERY = [
    (
        re.compile(r"\bq|every|each|hourly", re.IGNORECASE),
        _words(
            rf"(?:(?<!sub )(?<!sub-)q\.? ?|every |each )(?P<other>other |second )?"
            r"(?:(?P<nth>third|fourth) )?"
            rf"(?:(?P<low>{_COUNT})(?: ?(?:-|~|to|or) ?(?P<high>{_COUNT}))?[ .-]?)?"
            rf"{_SPAN}|w|m|y)\.?(?:AC|PC|CC|HS|PRN)*(?!/)"
        ),
    ),
    (re.compile("hourly"), _words(rf"(?P<low>{_COUNT})(?:-(?P<high>\d+))?[- ](?P<unit>hour)ly")),
    (
        re.compile("/|per "),
        _words(rf"(?:(?<!\b[A-Z])/ ?|/(?=\w\w)|per )(?:(?P<low>24) ?)?{_SPAN})"),
    ),
    (
        re.compile(" an? [dwmyh]"),
        _words(
            rf"(?:(?<=once )|(?<=twice )|(?<=times )|(?<=g )(?<!ing )|(?<=ml )|(?<=tablets )"
            rf"|(?<=units )|(?<=puffs )|(?<=doses )|(?<=pills ))"
            rf"an? {_SPAN})(?! (?:ago|later|before|after|prior))"
        ),
    ),
    (re.compile("每"), re.compile(rf"每(?P<other>隔)? ?(?:{_HAN_RANGE})?{_HAN_SPAN}")),
    (
        re.compile("隔"),
        re.compile(rf"(?<!間)(?P<other>隔)(?P<low>一)?{_HAN_SPAN}(?={_DOSING}|[服使]用|[服吃])"),
    ),
    (re.compile("[一1] ?次"), re.compile(rf"(?<![第\d.]){_HAN_RANGE}{_HAN_SPAN}(?={_DOSING})")),
    (re.compile("/"), re.compile(r"/ ?(?P<low>24)?(?P<unit>小時|分鐘|天|日|週|月|年)")),
]
# 一天 is "a day" in 一天兩次, and a duration elsewhere.
_HINTS = [
    (
        re.compile("apart|interval|between"),
        _words(rf"(?P<low>{_COUNT})[- ]{_SPAN})(?= apart| interval| between)"),
    ),
    (re.compile(r"\b(?:an?|one) [hdwmy]", re.IGNORECASE), _words(rf"(?:an?|one) {_SPAN})")),
    (re.compile("24"), re.compile(r"(?<!\d)(?P<low>24)[- ]?(?P<unit>小時|h)")),
    (re.compile("隔"), re.compile(rf"[間相]隔(?:至少)? ?{_HAN_RANGE}{_HAN_SPAN}")),
    (re.compile("[一1]"), re.compile(rf"(?<![第\d.十])[一1]{_HAN_SPAN}")),
]
_COUNT_FOLLOWS = re.compile(
    rf"(?![之以]?[前後])[^\d,;。內]{{0,8}}?{_HAN_RANGE}(?:[次回顆錠粒噴滴包杯瓶劑毫公單]|[a-zA-Z])"
).match
_BEATS = re.compile(r"每分鐘約?\d+(?:[-~至]\d+)? ?[次下]").match
_LATIN = re.compile(r"[A-Za-z][A-Za-z.]+").finditer
_SHORTHAND = re.compile(
    r"(?<![A-Za-z])(?i:Q?W|[TB]IW) ?\(?([1-7](?:[,.、/-]?[1-7]){0,6})(?![\dA-Za-z])"
)
_HAN_DAY = "(?:[一二三四五六日]|天(?!數))(?![次顆錠粒天劑針包片]|[單毫])"
_HAN_DAYS = re.compile(
    r"(?:每個?|(?<![\d一二兩三四五六七八九十數])(?<![\d一二兩三四五六七八九十數]個))(?:週|周|星期|禮拜)"
    rf"({_HAN_DAY}(?:[、及和與或,/至到~-]?(?:週|周|星期|禮拜)?{_HAN_DAY}){{0,6}})"
)
_THROUGH = re.compile(r" ?(?:-|~|to|through|thru|till|[至到](?:週|周|星期|禮拜)?) ?").fullmatch


def read_schedule(text: str, cues: Cues, language: Language) -> Schedule:
    """`text` has its dates blanked out."""
    weekdays = list(_weekdays(text, cues))
    counts = Counter(cue.span for cue in weekdays)
    found = [_Reading(span, Period(WEEK, WEEK), count, False) for span, count in counts.items()]
    text = blank(text, counts)
    fixed = _fixed(text, cues, language)
    steps: list[_Step] = [
        lambda rest: (each for each in fixed if each.firm or each.times > 1),
        *(_counted(pattern, firm=True) for gate, pattern in _EVERY if gate.search(text)),
        lambda rest: (each for each in fixed if not (each.firm or each.times > 1)),
        *(_counted(pattern, firm=False) for gate, pattern in _HINTS if gate.search(text)),
    ]
    for step in steps:
        taken: list[Span] = []
        for each in step(text):
            start, end = each.span
            if BLANK in text[start:end] or (taken and start < taken[-1][1]):
                continue
            found.append(each)
            if each.firm or each.times or _is_a_period(text, each.span):
                taken.append(each.span)
        text = blank(text, taken) if taken else text
    found.sort()
    periods = [Cue(*each.span, each.period, each.firm) for each in found]
    times = [Cue(*e.span, e.times, e.firm and e.times > 1) for e in found if e.times]
    return Schedule(periods, times, weekdays, text)


def _is_a_period(text: str, span: Span) -> bool:
    """Whether a length of time is the 一天 of 一天兩次, and so no number of its own."""
    words = text[slice(*span)]
    return not words.isascii() and "隔" not in words and bool(_COUNT_FOLLOWS(text, span[1]))


def _fixed(text: str, cues: Cues, language: Language) -> list[_Reading]:
    """In order, the longer first. Shorthand that was left in the Chinese counts too."""
    found = [*cues.firm("frequency"), *cues.loose("frequency")]
    if language is Language.CHINESE:
        for word in _LATIN(text):
            found += [
                cue._replace(start=word.start() + cue.start, end=word.start() + cue.end)
                for cue in cues_in(word[0], Language.ENGLISH).firm("frequency")
            ]
    found.sort(key=lambda cue: (cue.start, -cue.end))
    return [_Reading(cue.span, *_meaning(str(cue.value)), cue.firm) for cue in found]


@cache
def _meaning(means: str) -> tuple[Period, int]:
    """Of "2 in 1 day", or "in 1 minute"."""
    times, _, period = means.partition("in ")
    count, unit = period.split()
    hours = int(count) * read_unit(unit).scale
    return Period(hours, hours), int(times or 0)


def _counted(pattern: re.Pattern[str], *, firm: bool) -> _Step:
    return lambda text: (_every(match, firm) for match in pattern.finditer(text))


def _every(match: re.Match[str], firm: bool) -> _Reading:
    written = match.groupdict()
    name = written["unit"].lower()
    scale = read_unit("month" if name == "m" else name).scale
    counts = [
        read_number(written[key].lower()) for key in ("nth", "low", "high") if written.get(key)
    ]
    if written.get("other") and counts in ([], [1]) and scale >= DAY:
        counts = [Fraction(2)]
    hours = [count * scale for count in counts or [Fraction(1)]]
    is_a_rate = _BEATS(match.string, match.start())
    return _Reading(match.span(), Period(hours[0], hours[-1]), int(firm), firm and not is_a_rate)


def _weekdays(text: str, cues: Cues) -> Iterator[Cue]:
    for match in _SHORTHAND.finditer(text):
        days = [(at, at + 1, int(text[at])) for at in range(*match.span(1)) if text[at].isdigit()]
        listed = _with_ranges(text, days) if len(days) == 2 else (day for *_, day in days)
        yield from (Cue(*match.span(), day) for day in listed)
    for match in _HAN_DAYS.finditer(text):
        places = ((at, "一二三四五六日天".find(text[at])) for at in range(*match.span(1)))
        days = [(at, at + 1, min(day + 1, 7)) for at, day in places if day >= 0]
        yield from (Cue(*match.span(), day) for day in _with_ranges(text, days))
    named = [
        (*cue.span, int(day)) for cue in cues.firm("weekday") for day in str(cue.value).split()
    ]
    yield from (Cue(*day) for day in named)
    for first, last in pairwise(named):
        if between := list(_with_ranges(text, [first, last]))[1:-1]:
            yield from (Cue(first[0], last[1], day) for day in between)


def _with_ranges(text: str, days: list[tuple[int, int, int]]) -> Iterable[int]:
    for index, (start, _, day) in enumerate(days):
        if index and _THROUGH(text, days[index - 1][1], start):
            yield from range(days[index - 1][2] + 1, day)
        yield day
