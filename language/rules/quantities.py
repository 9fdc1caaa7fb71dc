"""Numbers with their units, ranges and comparators."""

import re

from language.figures import units
from language.figures.numerals import CARDINALS, NTH, ORDINALS, SPELT, amount, ordinal
from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.rules.base import CODE, DIGITS, END, NUMBER, Found, Passage, number, rule
from language.slots import SlotClass
from language.text import any_of

COMMA_AS_POINT = gettext_noop("“%(text)s” was read as %(reading)s. It could be two numbers.")

_COMPARATORS = {"<": "<", ">": ">", "<=": "≤", ">=": "≥"} | {sign: sign for sign in "≤≥≦≧±"}
_FRACTION_SIGNS = "½¼¾⅓⅔"
_POWER = r"(?: ?[x×*] ?10(?:\^-?\d+|[⁰¹²³⁴-⁹]+|\d{1,2}(?=/)))"
_VALUE = rf"(?:\d [13]/[24](?!\d)|\d?[{_FRACTION_SIGNS}]|{NUMBER}{_POWER}?)"
_JOINT = r"(?:[-~/:+=]| ?[~×*±] ?| ?x ?| ?\+/- ?| - )"
_VALUES = rf"{_VALUE}(?:{_JOINT}{_VALUE}){{0,5}}"
_MORE_VALUES = "-~/:+=×*±x1234567890" + _FRACTION_SIGNS  # What may follow the first value.
_EITHER = rf"(?:{NUMBER}|{SPELT})"
_STARTS = (DIGITS, *CARDINALS)
_NOT_AFTER_WORD = r"(?<![A-Za-z\d)%+.])"

_LASTS = re.compile(r"\b(?:for|every|q|x|in|within|after|over|past|last) ?$", re.I).search
_BIRTH_WEIGHT = re.compile(r"weigh|\bB?BW\b|\bEFW\b|\bborn\b|birth|deliver|baby|infant", re.I)
_CHANGE = re.compile(
    r"\b(?:from|(?:in|de)creas\w+|reduc\w+|taper\w+|titrat\w+|adjust\w+|chang\w+|rose|fell|"
    r"dropp\w+|improv\w+)\b[^,;]*$",
    re.I,
)


@rule([DIGITS], r"(\d{1,2}[.)])(?!\d)(?= ?[^\s.,;)])", then=".)")
def list_number(match: re.Match[str], passage: Passage) -> Found | None:
    start = match.start()
    before, after = passage.before(start, 250).rstrip(), passage.text[start : start + 250]
    if match[1].endswith(")") and before.count("(") > before.count(")"):
        return None
    opens_list = not before or before[-1] in ":;,.、。" or before.endswith((" of", " and"))
    next_item = f"{int(match[1][:-1]) + 1}{match[1][-1]}"
    previous_item = f"{int(match[1][:-1]) - 1}{match[1][-1]}"
    if (
        opens_list
        or f" {next_item}" in after
        or re.search(rf"(?<![\d.]){re.escape(previous_item)} ?[A-Za-z]", before)
    ):
        return number(match[1], "list")
    return None


@rule(["("], r"(?<![^\s:;,.])\(\d{1,2}\)(?= ?[A-Za-z])")
def bracketed_list_number(match: re.Match[str], passage: Passage) -> Found | None:
    before = passage.before(match.start()).rstrip()
    return number(match[0], "list") if not before or before[-1] in ":;,." else None


_AGE_PART = rf"({_EITHER})[- ]?(years?|yrs?|months?|weeks?|days?|hours?)"


@rule(
    _STARTS,
    rf"{_AGE_PART}(?:[- ](?:and[- ])?{_AGE_PART})?(?:[- ]{{1,3}}old| of age){END}",
    then="-dhmwy",
)
def age(match: re.Match[str], passage: Passage) -> Found:
    parts = [(match[1], match[2]), (match[3], match[4])]
    chinese = "".join(amount(n) + units.DURATIONS[unit.lower()] for n, unit in parts if n)
    return number(chinese.replace("年", "歲") if "年" in chinese else chinese + "大", "age")


@rule([DIGITS], rf"({NUMBER})[- ]?(y/o|y\.o\.?|yo|y-o|m/o|d/o){END}", then="-dmy")
def short_age(match: re.Match[str], passage: Passage) -> Found:
    return number(match[1] + {"y": "歲", "m": "個月大", "d": "天大"}[match[2][0].lower()], "age")


@rule([DIGITS], r"(?<![^\s])(\d{1,3}) ?(?-i:([MF]))(?=,| with\b| who\b| presen)", then="fm")
def age_and_sex(match: re.Match[str], passage: Passage) -> Found | None:
    if passage.before(match.start()).strip().lower() not in ("", "a", "this", "the"):
        return None
    return number(match[1] + ("歲男性" if match[2] == "M" else "歲女性"), "age")


@rule(
    ["age", "aged"],
    rf"(?<!nal )(?<!bone )aged?(?: of)? (\d{{1,3}})(?: years?(?: old)?)?"
    rf"{END}(?![- /]?(?:\d|mo|w|d))",
)
def stated_age(match: re.Match[str], passage: Passage) -> Found:
    return number(match[1] + "歲", "age")


@rule(
    [DIGITS],
    rf"({_VALUES}) ?(?:(?:[°']|(?-i:o(?=C))|degrees? |deg ) ?(C|F|Celsius|Fahrenheit){END}"
    rf"|([℃℉°])|(?-i:([CF])){END})",
    then=_MORE_VALUES + "°'℃℉cdfo",
)
def temperature(match: re.Match[str], passage: Passage) -> Found | None:
    usual = r"(?:3\d|4[0-3])(?:\.\d+)?" if match[4] == "C" else r"(?:9[4-9]|10\d)(?:\.\d+)?"
    if match[4] and not re.fullmatch(usual, match[1]):
        return None
    scale = match[2] or match[4]
    return number(match[1] + (f"°{scale[0].upper()}" if scale else match[3]), "measure")


@rule(
    [DIGITS],
    rf"({_VALUES}) ?(?:bpm|(?:(?:beats|breaths|times) ?)?(?:/ ?|per )min(?:ute)?){END}",
    then=_MORE_VALUES + "bpt",
)
def per_minute(match: re.Match[str], passage: Passage) -> Found:
    return number(f"每分鐘{match[1]}次", "measure")


@rule([DIGITS], rf"({_VALUES}) ?(?-i:PPD|ppd){END}", then=_MORE_VALUES + "p")
def packs_a_day(match: re.Match[str], passage: Passage) -> Found:
    return number(f"每日{match[1]}包", "measure")


@rule([DIGITS], rf"(\d{{1,2}})\+ ?(years?|months?|days?){END}", then="+")
def more_than(match: re.Match[str], passage: Passage) -> Found:
    return number(f"{match[1]}{units.DURATIONS[match[2].lower()]}以上", "duration")


_TRANSLATED = (
    rf"(?:(?<! )#|#(?!\d)|{units.NOT_A_NAME}{any_of(units.TRANSLATED.keys() - {'#'})}"
    rf"(?![A-Za-z\d]|/[A-Za-z]\b(?<![dh])))"
)
_ANY_UNIT = rf"[- ]?(?:{_TRANSLATED}|{units.KEPT}|[%‰])"
_UNIT = rf"(?:[- ]?(?P<word>{_TRANSLATED})|[- ]?(?P<kept>{units.KEPT})| ?(?P<sign>[%‰]))"


@rule(
    [DIGITS, "-", "+", ".", *_COMPARATORS, *_FRACTION_SIGNS],
    rf"(?:(?P<comparator>{any_of(_COMPARATORS)}) ?)?"
    rf"(?P<values>(?:{_NOT_AFTER_WORD}[-+]|(?=\d)|{_NOT_AFTER_WORD}){_VALUES})"
    rf"(?:(?P<link> to | or )(?P<upper>{_VALUE})(?={_ANY_UNIT}))?"
    rf"(?:{_UNIT}|(?P<plus>\+{{1,4}}(?![\d/])))?(?P<per>{units.PER}{{0,3}})",
)
def quantity(match: re.Match[str], passage: Passage) -> Found | None:
    values, word, kept, per = match.group("values", "word", "kept", "per")
    if values[0] == "-" and not match["comparator"] and _is_dash(match, passage):
        return None
    if match["link"]:
        if match["link"].lower() == " to " and _CHANGE.search(passage.before(match.start())):
            return None  # A change from one value to another: two slots.
        values += ("至" if match["link"].lower() == " to " else "或") + match["upper"]
    values = _COMPARATORS.get(match["comparator"], "") + "0" * (values[0] == ".") + values
    if word == "H" and not _LASTS(passage.before(match.start(), 20)):
        return number(match[0], "code")  # A laboratory's mark for a high value.
    if word and not (per and word.lower() in ("kg", "cm")):
        chinese, kind = units.TRANSLATED[word.lower()]
        return number(_with_rate(values + chinese, per), kind)
    unit = kept or word
    if not unit:
        suffix = match["sign"] or match["plus"] or ""
        return number(values + suffix + per, "measure" if match["sign"] or per else "plain")
    if (
        unit.lower() in ("g", "gm")
        and not per
        and _is_body_weight(values, passage.around(match.start()))
    ):
        return number(values + "公克", "measure")
    gap = " " if passage.text[match.start("kept" if kept else "word") - 1] in " -" else ""
    is_dose = unit.lower() in units.DOSE_UNITS and not per.lower().endswith("l")
    return number(values + gap + unit + per, "dose" if is_dose else "measure")


def _is_dash(match: re.Match[str], passage: Passage) -> bool:
    """A bullet or a dash between two values, not a minus sign."""
    before = passage.before(match.start()).rstrip()
    return not before or (before[-1].isdigit() and not before.endswith(("O2", "O3")))


def _is_body_weight(values: str, sentence: str) -> bool:
    digits = values.replace(",", "")
    return digits.isdigit() and len(digits) > 2 and bool(_BIRTH_WEIGHT.search(sentence))


def _with_rate(chinese: str, per: str) -> str:
    name = per.strip(" /").lower()
    period = units.DURATIONS.get("day" if name == "d" else name)
    return f"每{period.replace('天', '日')}{chinese}" if period else chinese + per


@rule([DIGITS], rf"(?<![\d,.])(\d\d?),(\d\d?)( ?(?:mg|mcg|ug|μg|ml|g)){END}", then=",")
def decimal_comma(match: re.Match[str], passage: Passage) -> Found:
    chinese = f"{match[1]}.{match[2]}{match[3]}"
    flag = None
    if re.search(r"\b(?:days?|weeks?|D|cycles?) ?$", passage.before(match.start()), re.I):
        values = {"text": match[0], "reading": chinese}
        flag = Flag("ambiguous_number", Severity.WARNING, COMMA_AS_POINT, values, match.span())
    return Found(SlotClass.NUMBER, chinese, "dose", flag)


@rule([DIGITS], _VALUES)
def bare_number(match: re.Match[str], passage: Passage) -> Found:
    return number(match[0], "plain")


@rule(
    CARDINALS,
    rf"(?P<lower>{SPELT})(?:(?P<link> to | or |-to-|-)(?P<upper>{SPELT}))?"
    rf"(?P<half>[- ]and[- ](?:a|one)[- ]half)?{_UNIT}?",
)
def spelt_quantity(match: re.Match[str], passage: Passage) -> Found | None:
    chinese = amount(match["lower"])
    if match["link"]:
        chinese += ("或" if "or" in match["link"].lower() else "至") + amount(match["upper"])
    if match["word"]:
        unit, kind = units.TRANSLATED[match["word"].lower()]
        if match["half"]:
            unit = {"個月": "個半月", "小時": "個半小時", "個療程": "個半療程"}.get(
                unit, unit + "半"
            )
        return number(chinese + unit, kind)
    chinese += "又二分之一" if match["half"] else ""
    if unit := match["kept"] or match["sign"]:
        return number(chinese + unit, "dose" if unit.lower() in units.DOSE_UNITS else "measure")
    # "One" alone is as often a pronoun, and TEN is a disease.
    if match[0].lower() == "one" or match[0] == "TEN":
        return None
    return number(chinese, "plain")


@rule(["half", "one"], rf"(?:one[- ])?half(?: of)?(?:[- ]an?)?[- ]({_TRANSLATED})")
def half(match: re.Match[str], passage: Passage) -> Found | None:
    unit, kind = units.TRANSLATED[match[1].lower()]
    return None if unit in ("劑", "次") else number("半" + unit, kind)


@rule([DIGITS], rf"(\d{{1,3}}) ?(?-i:d){END}(?![/.-]\w)", then="d")
def short_days(match: re.Match[str], passage: Passage) -> Found:
    return number(f"{match[1]}天", "duration")


@rule(["one", "two", "three"], rf"({SPELT})[- ](half|third|quarter|fourth|fifth)s?{END}")
def spelt_fraction(match: re.Match[str], passage: Passage) -> Found:
    whole = {"half": "二", "quarter": "四"}.get(match[2].lower()) or ordinal(match[2])
    return number(f"{whole}分之{amount(match[1]).replace('兩', '二')}", "plain")


_NTH = rf"(?:\d+(?:st|nd|rd|th)|{NTH})"
_NTH_UNITS = {"day": "天", "week": "週", "month": "個月", "year": "年", "cycle": "個療程"} | {
    "course": "個療程",
    "dose": "劑",
    "session": "次",
}
_DAY_OF = r"(?:(?P<surgery>post-? ?op(?:erative|eration|\.)?)|(?P<stay>hospital|admission))"


def _day_of(match: re.Match[str]) -> str:
    return "術後" if match["surgery"] else "住院" if match["stay"] else ""


@rule(
    [DIGITS, "twenty", "thirty", *ORDINALS],
    rf"(?P<nth>{_NTH})[- ](?:{_DAY_OF} )?(?P<unit>{any_of(_NTH_UNITS)}){END}",
    then="nrst",
)
def nth_period(match: re.Match[str], passage: Passage) -> Found:
    unit = _NTH_UNITS[match["unit"].lower()]
    return number(f"{_day_of(match)}第{ordinal(match['nth'])}{unit}", "ordinal")


@rule(
    [DIGITS], rf"(\d+)(?:st|nd|rd|th)(?:(?: to | ?[-~] ?)(\d+)(?:st|nd|rd|th))?{END}", then="nrst"
)
def nth(match: re.Match[str], passage: Passage) -> Found:
    return number(f"第{match[1]}" + (f"至第{match[2]}" if match[2] else ""), "ordinal")


@rule(
    ["pod", "post", "postop", "postoperative", "postoperation", "hospital", "day", "days", CODE],
    rf"(?:(?P<pod>POD)|(?:{_DAY_OF} )?day) ?[#-]? ?(?P<day>\d{{1,3}}(?:[-~]\d{{1,3}})?|{SPELT})"
    rf"{END}(?![/:%]|{_ANY_UNIT}| ?[AP]M\b)",
)
def day_number(match: re.Match[str], passage: Passage) -> Found | None:
    if re.search(r"\b(?:per|a|next|same|every|each|one|that) $", passage.before(match.start())):
        return None
    day = amount(match["day"]).replace("兩", "二")
    return number(f"{'術後' if match['pod'] else _day_of(match)}第{day}天", "ordinal")


@rule(
    ["x", "×", "*", CODE], rf"(?<![A-Za-z\d])[x×*] ?(\d{{1,2}}){END}(?![/^%]|{_ANY_UNIT}| ?[x×*])"
)
def repeated(match: re.Match[str], passage: Passage) -> Found:
    return number(f"×{match[1]}", "count")


@rule(
    ["x", "×", "*", CODE], rf"(?<![A-Za-z\d])[x×*] ?(\d{{1,3}}) ?(d|{any_of(units.DURATIONS)}){END}"
)
def lasting(match: re.Match[str], passage: Passage) -> Found:
    return number(f"共{match[1]}{units.DURATIONS.get(match[2].lower(), '天')}", "duration")


LIST_NUMBERS = [list_number, bracketed_list_number]
AGES = [age, short_age, age_and_sex, stated_age, temperature]
RULES = [
    decimal_comma, per_minute, packs_a_day, more_than, nth_period, nth, day_number, lasting,
    short_days, repeated, quantity, bare_number, half, spelt_fraction, spelt_quantity,
]  # fmt: skip
