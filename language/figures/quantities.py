"""Finds numbers with their units. One reader serves both languages, as charts mix them."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from language.cues import Cues
from language.figures.numerals import (
    CHINESE_NUMERAL,
    DIGITS,
    NTH,
    ROMAN,
    SPELT,
    read_number,
    spelt_value,
)
from language.figures.units import DOSE_DIMENSIONS, TIMES, UNIT, Unit, read_unit
from language.flags import Span
from language.text import BLANK


class Quantity(NamedTuple):
    """A firm quantity needs a counterpart. A loose one (a, 一, both, 四肢) can be one."""

    start: int
    end: int
    value: Fraction
    unit: Unit | None = None
    per: frozenset[Unit] = frozenset()  # mg/kg. A rate in time is the schedule's business.
    firm: bool = True
    is_unit_implied: bool = False  # As in "10 mg at noon and 5 at night".

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def amount(self) -> Fraction:
        return self.value * self.unit.scale if self.unit else self.value


_NUMBER = re.compile(
    r"(?=[\d.aefhnostz零〇一二兩三四五六七八九十廿百千萬半½¼¾])(?:"
    rf"(?P<under>{CHINESE_NUMERAL}|\d{{1,3}})分之(?P<over>{CHINESE_NUMERAL}|{DIGITS})"
    r"|(?<![\d./])(?:(?P<whole>\d)[ -](?=1/2|[13]/4))?(?P<top>[123])/(?P<bottom>[234])"
    r"(?= ?(?:#|tab|顆|錠|粒|包|amp|vial|cap|pack|片|pill|tea|tsp"
    r"|hour|hr|day|week|month|year|inch))"
    r"|(?<![\d.,])(?P<comma>\d{1,2},\d{1,2})(?= ?(?:mg|mcg|ug|ml|g)\b)"
    rf"|(?P<digits>{DIGITS})(?:st|nd|rd|th)?(?P<scale> ?(?:萬|million\b|k\b)|千(?![克卡]))?"
    r"(?:(?<=萬)(?P<thousands>\d)千)?"
    r"|(?<![a-z])(?:(?P<parts>one|a|two|three)[- ](?P<part>half|third|quarter|fourth)s?"
    rf"|(?P<ordinal>(?!\w+ second){NTH})|(?P<word>{SPELT}|half)"
    r"|(?P<repeat>once|twice|thrice)|(?P<article>an?|another|single))(?![a-z])"
    rf"|(?P<han>{CHINESE_NUMERAL}|半)|(?P<sign>[½¼¾]))",
    re.IGNORECASE,
)
_SCALES = {"萬": 10_000, "千": 1000, "k": 1000, "million": 1_000_000}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4}
_REPEATS = {"once": 1, "twice": 2, "thrice": 3}
_UNIT_AFTER = re.compile(
    r"(?P<half>個半|[- ]and[- ](?:a[- ]|one[- ])?half)?(?:[- ]|個?[多餘]| an? | (?:more|full"
    r"|whole|consecutive|hospital|post\w+|additional|extra|further) )?"
    rf"(?P<unit>{UNIT})(?P<and_half>半(?![夜身顆錠粒片包瓶])| and a half)?"
)
# 70M is a man of 70, 2y3m an age, and 38+2 weeks is 38 weeks and 2 days.
_SHORTHAND = (
    ("year", re.compile(r"(?<![\w.])\d{1,3}[MF](?=[ ,])")),
    ("month", re.compile(r"(?<=\d[yY])\d{1,2}[mM]\b")),
    ("week", re.compile(r"\d\d(?= ?\+ ?[0-6] ?(?:w|[週周星]))")),
    ("day", re.compile(r"(?<=\d\d\+)[0-6](?= ?(?:w|[週周星]))")),
)
_PER = re.compile(rf" ?(?:/| per |每) ?(?P<unit>{UNIT})")
_PER_BEFORE = re.compile(rf"每(?P<unit>{UNIT})(?:體重|體表面積)?[^\d,;。]{{0,4}}$")
_UNIT_BEFORE = re.compile(r"(?i:\b(?P<unit>days?|weeks?)|(?P<pod>POD))[ #]{0,2}$")
_RANGE = re.compile(
    r" ?(?:[-~x*、至到或及和與]|to|or|and|-+>|→|[^\d,;。]{0,4}[至到]|[^\d,;。]{1,4}為) ?"
)
_MEASURE_WORD = re.compile("[個位名條根支處劑針期級度型線節枚片袋杯種項回胎分歲倍對下口份趟層]")
_NO_NOUN = re.compile(r"\.?$|[,;]| \0| (?:at|in|on|next|with|before|after|for|if|when|and)\b").match
_LED_IN = re.compile(r"(?:,|\b(?:and|then|but|only|takes?|give|whole)) $").search
_ROMAN = re.compile(r"(?<![A-Za-z])(?P<roman>[IVX]{1,4})(?=[A-Ca-c]?(?![A-Za-z]))")
_GAS = re.compile(r"(?<![a-z])(?:[sf][aipv]|p[at]?c?|(?:e?t|h)?c)?o$", re.IGNORECASE).search


def find_quantities(text: str, cues: Cues) -> list[Quantity]:
    """`text` has its dates and frequencies blanked out."""
    idioms = {at for cue in cues.firm("not_a_number") for at in range(*cue.span)}
    found: list[Quantity] = []
    for match in _NUMBER.finditer(text):
        if not found or match.start() >= found[-1].end:
            found += _read(text, match, in_idiom=match.start() in idioms)
    return sorted([*_share_units(text, found), *_implied(text, cues)], key=lambda q: q.span)


def _read(text: str, match: re.Match[str], *, in_idiom: bool) -> list[Quantity]:
    start, end = match.span()
    if match["article"] and text.startswith(" second", end):
        return []
    if match["repeat"]:
        times = _REPEATS[match["repeat"].lower()]
        return [Quantity(start, end, Fraction(times), TIMES, firm=times > 1)]
    value, unit, per = _value(match), None, set()
    in_code = bool(match["digits"]) and re.match("[A-Za-z]", text[max(start - 1, 0) : start])
    if shorthand := next((u for u, rule in _SHORTHAND if rule.match(text, start)), None):
        unit = read_unit(shorthand)
        end += text.startswith("m", end)
    elif (after := _UNIT_AFTER.match(text, end)) and not (in_code and text[start - 1] not in "xX"):
        unit, end = read_unit(after["unit"]), after.end()
        if match["han"] and after["unit"] == "度" and in_idiom:
            unit = TIMES
        if unit.dimension == "degree" and text.endswith("華氏", 0, start):
            unit = read_unit("°f")
        if after["half"] or after["and_half"]:
            value += Fraction(1, 2)
    elif before := _UNIT_BEFORE.search(text, max(start - 8, 0), start):
        unit = read_unit(before["unit"] or "day")
    elif match["under"] == "百":
        value, unit = value * 100, Unit("percent")
    while (divisor := _PER.match(text, end)) and text[end] != "每":
        per.add(read_unit(divisor["unit"]))
        end = divisor.end()
    before = _PER_BEFORE.search(text, max(start - 14, 0), start)
    if before and not (unit and unit.dimension == "time"):
        per.add(read_unit(before["unit"]))
    firm = not in_idiom and _is_firm(text, match, value, unit)
    per = {divisor for divisor in per if divisor.dimension not in ("time", "times", "tablet")}
    if _is_negative(text, match):
        value, start = -value, start - 1
    if (
        (han := match["han"])
        and (unit or _MEASURE_WORD.match(text, end))
        and re.fullmatch("[一兩二三四五六七八][兩二三四五六七八九]", han)
    ):
        low, high = read_number(han[0]), read_number(han[1])
        if high == low + 1:  # 兩三天 is two or three days.
            return [Quantity(start, start + 1, low, unit), Quantity(start + 1, end, high, unit)]
    return [Quantity(start, end, value, unit, frozenset(per), firm)]


def _value(match: re.Match[str]) -> Fraction:
    if match["under"]:
        return read_number(match["over"]) / (read_number(match["under"]) or 1)
    if match["top"]:
        return int(match["whole"] or 0) + Fraction(int(match["top"]), int(match["bottom"]))
    if match["sign"]:
        return Fraction(unicodedata.numeric(match["sign"]))
    if match["comma"]:
        return Fraction(match["comma"].replace(",", "."))
    if match["part"]:
        return Fraction(spelt_value(match["parts"]) or 1, _PARTS[match["part"].lower()])
    if match["article"]:
        return Fraction(1)
    written = match["digits"] or match["word"] or match["ordinal"] or match["han"]
    scale = _SCALES.get((match["scale"] or "").strip().lower(), 1)
    return read_number(written.lower()) * scale + 1000 * int(match["thousands"] or 0)


def _is_negative(text: str, match: re.Match[str]) -> bool:
    """A sign, as in T-score -2.8, and not a range, a hyphen or a bullet."""
    before = text[max(match.start() - 3, 0) : match.start()]
    return bool(
        match["digits"] and re.search(r"(?:[A-Za-z,:][ (]|[為是至到值數約量(:=])-$|負$", before)
    )


def _is_firm(text: str, match: re.Match[str], value: Fraction, unit: Unit | None) -> bool:
    if match["digits"] and _GAS(text, max(match.start() - 6, 0), match.start()):
        return False  # O2 and SpO2 are names.
    if match["under"] and value.numerator == 1 and not unit:
        return False  # 下三分之一 is "the lower third".
    if match["digits"] or match["top"] or match["under"] or match["sign"] or match["comma"]:
        return not (value == 1 and unit == TIMES)
    if match["article"]:
        return False
    if match["part"]:
        return value.numerator > 1 or unit is not None
    if match["ordinal"]:
        return value > 1 and unit is not None and unit.dimension == "time"
    if value == 1 and not text.endswith("than ", 0, match.start()):
        return unit is not None and unit.dimension not in ("times", "tablet", "degree")
    if match["han"]:
        return unit is not None or bool(_MEASURE_WORD.match(text, match.end()))
    return unit is not None or value >= 1


def _share_units(text: str, found: list[Quantity]) -> list[Quantity]:
    """In "2-3 cm" and "from 5 to 10 mg" the last unit serves both numbers."""
    for index in range(len(found) - 2, -1, -1):
        first, second = found[index], found[index + 1]
        linked = _RANGE.fullmatch(text, first.end, second.start)
        if linked and second.unit and not first.unit and (first.firm or first.value > 1):
            found[index] = first._replace(unit=second.unit, per=second.per)
        elif (
            linked
            and first.unit
            and not second.unit
            and _UNIT_BEFORE.search(text, max(first.start - 8, 0), first.start)
        ):
            found[index + 1] = second._replace(unit=first.unit)  # Days 2 to 5.
    dose = None
    for index, each in enumerate(found):
        if each.unit:
            dose = each.unit if each.unit.dimension in DOSE_DIMENSIONS and not each.per else dose
        elif (
            dose and _NO_NOUN(text, each.end) and _LED_IN(text, max(each.start - 12, 0), each.start)
        ):
            found[index] = each._replace(unit=dose, is_unit_implied=True)
    return found


def _implied(text: str, cues: Cues) -> Iterator[Quantity]:
    for match in _ROMAN.finditer(text):
        if value := ROMAN.get(match["roman"]):
            context = text[max(match.start() - 8, 0) : match.start()].lower()
            graded = re.search(r"(?:stage|grade|class|type|fc|level|forrest|killip|第) ?$", context)
            yield Quantity(*match.span(), Fraction(value), firm=bool(graded))
    for cue in cues.loose("implied_number"):
        if text[cue.start] != BLANK:
            yield Quantity(*cue.span, Fraction(str(cue.value)), firm=False)
