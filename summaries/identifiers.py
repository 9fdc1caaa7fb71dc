"""Finding and masking what could identify a person.

These are rules over chart conventions. They lower exposure; they are not de-identification.
"""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from language.tokens import HAN
from summaries.characters import narrow


class Kind(StrEnum):
    NAME = "name"
    ID = "id"
    CHART = "chart"
    PHONE = "phone"
    EMAIL = "email"
    ADDRESS = "address"
    DATE = "date"
    OWN = "…"  # A word that no other patient has.


class Identifier(NamedTuple):
    start: int
    end: int
    kind: Kind

    @property
    def mask(self) -> str:
        return f"[{self.kind}]"


class Record(NamedTuple):
    """Whose a summary is, as far as it says."""

    summary_id: int
    patient_key: str
    name: str


SURNAMES = (
    "陳林黃張李王吳劉蔡楊許鄭謝洪郭邱曾廖賴徐周葉蘇莊呂江何蕭羅高潘簡朱鍾游彭詹胡施沈余盧梁趙顏"
    "柯翁魏孫戴范方宋鄧杜傅侯曹薛丁卓阮馬董温溫唐藍石蔣古紀姚連馮歐程湯黄田康姜白汪鄒尤巫鐘黎涂"
    "龔嚴韓袁金童陸夏柳凃邵錢伍倪于譚駱熊任甘秦顧毛章史官萬俞雷粘饒"
)
_ROMAN_SURNAMES = (
    "Chen|Lin|Huang|Hwang|Chang|Zhang|Lee|Li|Wang|Wu|Liu|Tsai|Yang|Hsu|Cheng|Hsieh|Hung|Kuo|Chiu|"
    "Tseng|Liao|Lai|Chou|Yeh|Su|Chuang|Lu|Chiang|Ho|Hsiao|Lo|Kao|Pan|Chien|Chu|Chung|Yu|Peng|Chan|"
    "Hu|Shih|Shen|Liang|Chao|Yen|Ko|Weng|Wei|Sun|Tai|Fan|Fang|Sung|Teng|Tu|Fu|Hou|Tsao|Ma|Tang|Tan"
)
_SYLLABLE = r"(?i:(?:[csz]h|hs|t[sz]|[b-df-hj-np-tw-z])?[aeiou]{1,3}(?:ng|n|h)?)"
_GIVEN = rf"(?=[A-Z]){_SYLLABLE}-{_SYLLABLE}"
_CAPITALISED = r"[A-Z][A-Za-z'’-]{1,25}"
_NAME = (
    rf"(?:[A-Z]\.[ -]?){{0,2}}{_CAPITALISED}(?: (?:[A-Z]\. )?[A-Z][a-z][A-Za-z'’-]{{0,25}}){{0,2}}"
)
_HAN_NAME = f"[{HAN}][{HAN}○〇OX*]{{0,3}}"
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|"
    r"Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_NOT_A_QUANTITY = r"(?!\d|\.\d|\s*(?:/\s*[a-zµμ]|(?i:copies|i?u|units?|cfu|cells|[mnp]g|ml)\b))"

# A rule masks its first group, or else its whole match. Earlier rules win ties.
_RULES = [
    (kind, re.compile(pattern, re.ASCII))
    for kind, pattern in [
        (Kind.ID, r"\b[A-Za-z][1289A-D][\d*]{8}(?!\w)"),
        (Kind.ID, r"\b\d{3}-\d\d-\d{4}\b"),
        (
            Kind.ID,
            r"(?:\b(?:ID|(?i:passport))(?i: ?(?:no\.?|number))?|身[分份]證字?號碼?)"
            r"[\s:#]{0,4}([A-Z]{0,2}\d[\d-]{4,})",
        ),
        (
            Kind.CHART,
            r"(?:\b(?i:(?:chart|record|bed|room|case|pathology) ?(?:no\.?|number|#)|MRN)|"
            r"病歷號碼?|床號)[\s:#]{0,4}([A-Z]{0,3}\d[\dA-Z-]*)",
        ),
        (Kind.EMAIL, r"\b[\w.+-]{1,64}@[A-Za-z][\w-]*(?:\.[\w-]+)+"),
        (
            Kind.PHONE,
            r"(?<![\d./-])(?:\+886[- ]?\d{1,3}|\(0\d{1,2}\)|0[2-9]\d{0,2})[- ]?\d{3,4}[- ]?\d{3,4}"
            r"(?: ?(?:#|ext\.? ?|轉|分機)\d+)?(?![\d/])",
        ),
        (Kind.PHONE, r"(?<![\d./-])0(?:[2-9]\d{0,2}(?:[./]\d{3,4}){2}|9\d\d(?:[ .-]\d\d){3})\b"),
        (Kind.PHONE, r"(?:\(\d{3}\) ?|\b\d{3}-)\d{3}-\d{4}\b"),
        (
            Kind.PHONE,
            r"(?:\b(?i:tel|phone|mobile|fax)|電話|手機)[.:\s]{0,4}(\(?\d[\d() -]{5,16}\d)",
        ),
        (
            Kind.ADDRESS,
            rf"(?:[{HAN}]{{2}}[縣市])?[{HAN}]{{1,10}}(?:路|街|大道)[{HAN}\d -]{{0,12}}\d+ ?號"
            r"(?:\d+樓)?",
        ),
        (Kind.ADDRESS, r"\bNo\. ?\d+,[\w ,.'-]{1,50}?\b(?:Rd|Road|St|Street)\b"),
        (Kind.DATE, rf"(?<![\d.])\d{{2,4}}([/.-]){_MONTH_NUMBER}\1{_DAY}(?!\d)"),
        (Kind.DATE, rf"(?<![\d.]){_DAY}([/.-]){_DAY}\1(?:\d{{4}}|\d\d)(?!\d)"),
        (Kind.DATE, rf"\b(?:19|20)\d\d(?:[/.-]{_MONTH_NUMBER}|[01]\d[0-3]\d)\b{_NOT_A_QUANTITY}"),
        (Kind.DATE, rf"\b{_MONTH_NUMBER}/(?:19|20)\d\d\b"),
        (
            Kind.DATE,
            r"(?:民國)?\d{2,4} ?年 ?\d{1,2} ?月(?: ?\d{1,2} ?[日號])?|\d{1,2}月\d{1,2}[日號]",
        ),
        (
            Kind.DATE,
            rf"\b{_MONTH}\.? ?(?:{_DAY}(?:st|nd|rd|th)?\b(?:,? \d{{4}}\b)?|,? ?\d{{4}}\b)|"
            rf"\b{_DAY}(?:st|nd|rd|th)?[ -](?:of )?{_MONTH}\b(?:[.,]{{0,2}}[ -]\d{{4}}\b)?",
        ),
        (Kind.CHART, rf"(?<![\d.,])\b[A-Z]?\d{{7,10}}\b(?<!000){_NOT_A_QUANTITY}"),
        (
            Kind.NAME,
            r"\b(?:(?:Mrs?|Ms|Drs?|Prof|DR|MRS)\. ?|(?:Mrs?|Ms|Dr|Prof|Miss|Doctor|Professor) )"
            rf"({_NAME}|{_HAN_NAME})",
        ),
        (Kind.NAME, rf"(?:\b(?i:name)|姓\s*名|醫師)\s*:\s*({_NAME}(?:, {_NAME})?|{_HAN_NAME})"),
        (
            Kind.NAME,  # But 新陳代謝科醫師 is a department's doctor.
            rf"([{SURNAMES}][{HAN}○〇OX*]{{0,2}}?)(?<![謝外醫]科)(?:先生|小姐|女士|太太|醫師|醫生|主任)",
        ),
        (Kind.NAME, rf"(?<![{HAN}])[{SURNAMES}][{HAN}○〇OX*][{HAN}](?![{HAN}])"),
        (
            Kind.NAME,
            rf"\b(?:(?:{_ROMAN_SURNAMES}|{_ROMAN_SURNAMES.upper()}),? {_GIVEN}|"
            rf"{_GIVEN} (?:{_ROMAN_SURNAMES}|{_ROMAN_SURNAMES.upper()}))\b",
        ),
    ]
]
# "3/12" is a date after "on", and a count of lymph nodes before "nodes".
_SHORT_DATE = re.compile(
    rf"(?<![\d/.]){_MONTH_NUMBER}/{_DAY}(?![\d/#]|\.\d| ?(?:tab|amp|vial|lymph|node|LN|of\b))"
)
_SCORE_BEFORE = re.compile(
    r"(?:power|strength|grade|gr\.?|score|VAS|NRS|pain|nodes?|MP|murmur|distal|proximal|upper|"
    r"lower|middle)\W+(?:(?:was|of|is)\W+)?$",
    re.IGNORECASE,
)
# Three-character words that begin like a surname.
_CLINICAL_ENDING = re.compile("[壓糖病炎症癌瘤球燒痛科院藥素酸脂鈣鉀石疸斑障質液湯散丸酒茶]$")


def find_identifiers(text: str, known: Iterable[str] = ()) -> list[Identifier]:
    """Identifiers in order, never overlapping. `known` holds this patient's name and numbers."""
    merged: list[Identifier] = []
    for found in sorted(_candidates(narrow(text), known), key=lambda found: found.start):
        if merged and found.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(found.end, merged[-1].end))
        else:
            merged.append(found)
    return merged


def mask_identifiers(text: str, known: Iterable[str] = ()) -> str:
    """The text with each identifier replaced by its kind: `Dr. [name]`, `on [date]`."""
    pieces = []
    position = 0
    for identifier in find_identifiers(text, known):
        pieces += [text[position : identifier.start], identifier.mask]
        position = identifier.end
    return "".join(pieces) + text[position:]


def patient_numbers(records: Iterable[Record]) -> dict[int, int]:
    """For each summary, a number that the same patient's other summaries share.

    The key decides, but a summary without a chart number joins one with a number and its name.
    """
    plain = [(pk, key, _plain_name(name)) for pk, key, name in records]
    charted = {name: key for _, key, name in plain if name and key.startswith("chart:")}
    numbers: dict[str | int, int] = {}
    return {
        pk: numbers.setdefault(
            key if key.startswith("chart:") else charted.get(name) or name or key or pk,
            len(numbers),
        )
        for pk, key, name in plain
    }


def _plain_name(name: str) -> str:
    """The same for "Wang, Hsiao-Ming" and "hsiao ming WANG"."""
    return " ".join(sorted(re.findall(r"[a-z]+|\d+|[^\W\d_]+", narrow(name).lower())))


def _candidates(text: str, known: Iterable[str]) -> Iterator[Identifier]:
    for value in known:
        yield from _occurrences(text, narrow(value).strip())
    for kind, rule in _RULES:
        for match in rule.finditer(text):
            group = 1 if rule.groups and kind is not Kind.DATE else 0
            if not (kind is Kind.NAME and group == 0 and _CLINICAL_ENDING.search(match[0])):
                yield Identifier(*match.span(group), kind)
    for match in _SHORT_DATE.finditer(text):
        if not _SCORE_BEFORE.search(text, max(0, match.start() - 20), match.start()):
            yield Identifier(*match.span(), Kind.DATE)


def _occurrences(text: str, value: str) -> Iterator[Identifier]:
    if len(value) < 2:
        return
    if any(map(str.isdigit, value)):
        # A short id such as "12" would mask every dose of 12.
        kind, forms = Kind.CHART, [re.escape(value)] if len(value) > 3 else []
    else:
        parts = [part for part in re.split(r"[\s,]+", value) if len(part) > 1 and part != "He"]
        kind = Kind.NAME
        forms = [f"(?i:{re.escape(value)})"]
        for part in parts:
            # In lower case, a name as short as An or Ho is more often a word.
            in_any_case = f"(?i:{'[- ]?'.join(map(re.escape, part.split('-')))})"
            cased = [re.escape(part.title()), re.escape(part.upper())]
            forms += [in_any_case] if len(part) > 2 else cased
        if re.fullmatch(f"[{HAN}]{{3,4}}", value):
            forms.append(value[-2:])
    for form in forms:
        for match in re.finditer(f"(?<![A-Za-z0-9]){form}(?![A-Za-z0-9])", text):
            yield Identifier(*match.span(), kind)
