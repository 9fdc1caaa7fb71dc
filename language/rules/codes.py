"""Stages, grades, spine levels and other codes."""

import re

from language.figures import units
from language.rules.base import CODE, DIGITS, END, Found, Passage, number, rule
from language.slots import SlotClass
from language.text import any_of

_RANKS = {"stage": "期", "grade": "級", "gr": "級", "class": "級", "type": "型", "phase": "期"}
_RANK = r"(?-i:(?:IV|VI{0,3}|I{1,3}|[Ⅰ-Ⅵ]|\d)(?:[A-Ca-c]\d?)?)"
_VERTEBRAE = {"C": ("頸椎", 8), "T": ("胸椎", 12), "L": ("腰椎", 6), "S": ("薦椎", 5)}
_SPINE = re.compile(
    r"spin(?:e|al)|vertebr|\bdis[ck]|lamin[eo]|spondyl|fusion|fracture|radicul|HIVD|\bcord\b|"
    r"myelop|foram|listhesis|\broots?\b|lumbar|ACDF|[TP]LIF|pedicle|kyphoplasty|dermatom",
    re.I,
).search
_NOT_SPINE = re.compile(
    r"weighted|signal|intens|complement|\bfree T|TSH|\bstag|segment", re.I
).search


@rule(
    _RANKS,
    rf"({any_of(_RANKS)})\.? ?({_RANK})(?:( ?[-~] ?| to | or )({_RANK}))?(/(?:[456]|VI|IV))?{END}"
    rf"(?![/%]|[- ]?(?:{units.KEPT}|{any_of([*units.DURATIONS, *units.MEASURES])}\b))",
)
def rank(match: re.Match[str], passage: Passage) -> Found | None:
    name = match[1].lower()
    if re.search(r"\b(?:low|high|end|early|late|blood)[- ]$", passage.before(match.start()), re.I):
        return None
    link = {"to": "至", "or": "或"}.get((match[3] or "").strip(), (match[3] or "").strip())
    value = match[2] + link + (match[4] or "") + (match[5] or "")
    is_sore = name == "stage" and re.search(
        r"pressure (?:ulcer|sore|injur)|bed ?sore", passage.around(match.start()), re.I
    )
    return number(f"第{value}{'級' if is_sore else _RANKS[name]}", "code")


@rule(_RANKS, rf"({any_of(_RANKS)}) (?-i:([A-D]\d?|AB)){END}(?![./])")
def lettered_rank(match: re.Match[str], passage: Passage) -> Found:
    return number(match[2] + _RANKS[match[1].lower()], "code")


@rule([CODE], rf"(?-i:([CTLS])(\d\d?)(?: ?[-~/] ?([CTLS])?(\d\d?))?){END}(?![-/]\d)")
def spine_level(match: re.Match[str], passage: Passage) -> Found | None:
    region, first, other_region, last = match.groups()
    name, count = _VERTEBRAE[region]
    last_name, last_count = _VERTEBRAE[other_region or region]
    if not (1 <= int(first) <= count and 1 <= int(last or 1) <= last_count):
        return None
    sentence = passage.around(match.start())
    if not (_SPINE(sentence) or (region == "L" and last)) or _NOT_SPINE(sentence):
        return None
    if last and last_name != name:
        return Found(SlotClass.BODY, f"第{first}{name}至第{last}{last_name}")
    return Found(SlotClass.BODY, f"第{first}{f'-{last}' if last else ''}{name}")


@rule([CODE], rf"(?-i:[A-Z]{{1,2}}\d\d?(?:[-~][A-Z]{{0,2}}\d\d?|/\d\d?)+){END}(?![%/])")
def code_range(match: re.Match[str], passage: Passage) -> Found:
    return number(match[0], "code")


@rule([CODE], r"[A-Z]\d+\.\d[A-Z\d]*")
def decimal_code(match: re.Match[str], passage: Passage) -> Found:
    return number(match[0], "code")


@rule([DIGITS], rf"\d+(?-i:[A-Za-z]\d[A-Za-z\d]*|[A-FH-KM-TV-Z]|[abc]){END}")
def code_from_digit(match: re.Match[str], passage: Passage) -> Found | None:
    if re.search(r"\d[xX]\d|m2$", match[0]):
        return None
    return number(match[0], "code")


_NUMERAL = "(?:XI{0,2}|I[XV]|VI{0,3}|I{1,3})[A-Ca-c]?"
_RANKED = re.compile(
    r"\b(?:NYHA|Fc|Killip|CCS|ASA|FIGO|WHO|Bismuth|Borrmann|Forrest|Hinchey|Garden|Gustilo|Fisher|"
    r"Hess|Schatzker|Fort|Fontaine|Mallampati|Billroth|segments?|level|zone|CN|nerves?|leads?|"
    r"factor|axis|category|degree|group|stages|grades|classification)\.?:? $",
    re.I,
).search


@rule(
    [
        numeral + letter
        for numeral in ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
        for letter in ("", *"abc")
    ],
    rf"(?-i:{_NUMERAL}(?:[-~/]{_NUMERAL})*){END}(?!/)",
)
def roman_numeral(match: re.Match[str], passage: Passage) -> Found | None:
    """Without a name before it, IV is a route, I a pronoun, and VA or IVC an abbreviation."""
    is_plain = re.match(r"I{2,3}(?![A-Ca-c])|III|VI+\b|IX\b|XI+\b|I-I", match[0])
    if is_plain or _RANKED(passage.before(match.start(), 20)):
        return number(match[0], "code")
    return None


@rule(["mm", "dd", "yyyy"], r"(?-i:(?:MM/DD|DD/MM)/YY(?:YY)?|YYYY/MM/DD)")
def blank_date(match: re.Match[str], passage: Passage) -> Found:
    return number(match[0], "code")


_ARTERIES = {"lad": "左前降支", "lcx": "左迴旋支", "rca": "右冠狀動脈"}
_SEGMENTS = {"p": "近段", "m": "中段", "d": "遠段"}


@rule(
    [*_ARTERIES, *_SEGMENTS],
    rf"(?:(?P<artery>{any_of(_ARTERIES)})-(?P<part>[pmd])|(?P<first>[pmd])-(?P<last>\w{{3}})){END}",
)
def coronary_segment(match: re.Match[str], passage: Passage) -> Found | None:
    artery = _ARTERIES.get((match["artery"] or match["last"]).lower())
    segment = _SEGMENTS[(match["part"] or match["first"]).lower()]
    return Found(SlotClass.BODY, artery + segment) if artery else None


@rule(["vit"], rf"vit\.? ?(?-i:([A-EK]\d{{0,2}})){END}")
def vitamin(match: re.Match[str], passage: Passage) -> Found:
    return Found(SlotClass.DRUG, f"維生素{match[1]}")


RULES = [
    vitamin,
    blank_date,
    coronary_segment,
    roman_numeral,
    rank,
    lettered_rank,
    spine_level,
    code_range,
    decimal_code,
    code_from_digit,
]
