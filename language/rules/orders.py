"""Frequencies that are built from numbers, and routes that no term can hold. BID is a term."""

import re

from language.figures.numerals import CARDINALS, SPELT, amount
from language.figures.units import DURATIONS
from language.rules.base import CODE, DIGITS, END, NUMBER, Found, Passage, rule
from language.slots import SlotClass
from language.text import any_of

_PERIODS = DURATIONS | {"d": "日", "w": "週", "m": "個月", "y": "年"}
_EACH = {"day": "日", "daily": "日", "d": "日", "night": "晚", "nightly": "晚", "hour": "小時"} | {
    "week": "週",
    "wk": "週",
    "weekly": "週",
    "month": "月",
    "monthly": "月",
    "year": "年",
    "yearly": "年",
}
_TIMING = {"ac": "飯前", "pc": "飯後", "hs": "睡前", "cc": "隨餐"}
_EITHER = rf"(?:{NUMBER}|{SPELT})"
_SPAN = rf"(?P<lower>{_EITHER})(?:(?P<link> to | or | ?[-~] ?)(?P<upper>{_EITHER}))?"


def _span(match: re.Match[str]) -> str:
    if not match["upper"]:
        return amount(match["lower"])
    link = {"to": "至", "or": "或"}.get(match["link"].strip().lower(), match["link"].strip())
    return amount(match["lower"]) + link + amount(match["upper"])


@rule(
    [CODE, "q"],
    rf"q\.? ?(\d+(?:\.\d)?)(?:(?: ?[-~] ?| to )(\d+))?[ .]?({any_of(_PERIODS)})"
    rf"({any_of(_TIMING)})?(prn)?{END}",
)
def every_interval_code(match: re.Match[str], passage: Passage) -> Found:
    interval = match[1] + (f"至{match[2]}" if match[2] else "")
    chinese = (
        f"每{interval}{_PERIODS[match[3].lower()]}一次{_TIMING.get((match[4] or '').lower(), '')}"
    )
    return Found(SlotClass.FREQUENCY, ("需要時" if match[5] else "") + chinese)


@rule(
    [CODE, "qw", "tiw", "biw"],
    rf"(?:QW|[TB]IW) ?(?P<open>\()?(?P<days>[1-7](?:(?:[,.、/-] ?)?[1-7]){{0,6}})"
    rf"(?(open)\)|{END})(?! ?(?:#|tab|m[gl]|times|doses|weeks))",
)
def weekdays(match: re.Match[str], passage: Passage) -> Found | None:
    days = re.findall(r"\d", match["days"])
    if days != sorted(set(days)):
        return None
    names = ["一二三四五六日"[int(day) - 1] for day in days]
    is_range = len(days) == 2 and "-" in match["days"]
    return Found(SlotClass.FREQUENCY, "每週" + ("至" if is_range else "、").join(names))


@rule(
    ["every", "each", "once"],
    rf"(?P<once>once )?(?:every|each) {_SPAN}[- ]?(?P<unit>{any_of(DURATIONS)}){END}",
)
def every_interval(match: re.Match[str], passage: Passage) -> Found:
    interval = _span(match) + DURATIONS[match["unit"].lower()]
    return Found(SlotClass.FREQUENCY, f"每{interval}{'一次' if match['once'] else ''}")


@rule(
    [DIGITS, "once", "twice", *CARDINALS],
    rf"(?:(?P<word>once or twice|once|twice)|{_SPAN} ?(?:times|x))"
    rf"(?: (?:an?|per|each|every) | ?/ ?| (?=\w+ly))(?P<unit>{any_of(_EACH)}){END}",
    then="-~otx",
)
def times_each(match: re.Match[str], passage: Passage) -> Found:
    words = {"once": "一", "twice": "兩", "once or twice": "一或兩"}
    times = words[match["word"].lower()] if match["word"] else _span(match)
    return Found(SlotClass.FREQUENCY, f"每{_EACH[match['unit'].lower()]}{times}次")


@rule(["sub"], rf"sub[- ]?q\.?{END}")
def subcutaneous(match: re.Match[str], passage: Passage) -> Found:
    return Found(SlotClass.ROUTE, "皮下注射")


# In capitals after a dose, and among small letters, these are no English words.
ROUTES_AFTER_A_DOSE = {
    "IN": Found(SlotClass.ROUTE, "鼻內給藥"),
    "IT": Found(SlotClass.ROUTE, "鞘內注射"),
}
RULES = [subcutaneous, every_interval_code, weekdays, every_interval, times_each]
