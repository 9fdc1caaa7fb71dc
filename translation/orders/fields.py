"""A header field. Its label is known; only some kinds of value have a Chinese form."""

import re

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.slots import SlotClass
from language.text import plain
from summaries.allergies import read_allergies
from summaries.blocks import Block
from summaries.fields import FIELDS
from translation.orders.boxes import has_boxes, write_boxes
from translation.orders.instructions import guessed
from translation.orders.labels import Labels
from translation.pieces import Origin, Piece

_TWO_DAYS = gettext_noop("“%(date)s” could be two different days, and was kept as written.")
_DATED = ("born_on", "admitted_on", "discharged_on", "stay", "written_on")
_SEXES = {"m": "男", "male": "男", "f": "女", "female": "女"}
_SEX = re.compile(r"(?i)(?<![a-z\d])(?:fe)?male\b|(?<![a-z\d])[mf]\b")
_YEARS = re.compile(
    r"(?i)(?<![\d.])(\d+)(?: ?(?:y/o|y\.o\.|yo|years?(?:[ -]old)?|yrs?|y)\b|(?= ?/|$))"
)
_MONTHS = re.compile(r"(?i) ?(\d+) ?(?:m/o|months?(?: old)?|mos?)\b")
_ITEMS = re.compile(r"( ?(?:[;,、/()→]|-+>) ?| - )")
# "Drug allergy: none" does not say that there is no allergy.
_KINDS_OF_ALLERGY = {
    "藥物過敏": "(?i)(?:drug|medication) allerg[a-z ]+|藥物過敏[史記紀錄]*|過敏藥物",
    "食物過敏": "(?i)food allerg[a-z ]+|食物過敏[史記紀錄]*",
    "藥物不良反應": "(?i)adr(?: history)?|adverse drug reactions?|藥物不良反應史?",
}
_MARKS = {";": "；", ",": "、", "(": "（", ")": "）", "-": "：", "->": "→"}


def write_field(block: Block, labels: Labels) -> list[Piece]:
    label, value = block.cells if len(block.cells) == 2 else ("", block.text)
    if label and block.field in FIELDS:
        kinds = (name for name, words in _KINDS_OF_ALLERGY.items() if re.fullmatch(words, label))
        label = next(kinds, FIELDS[block.field].chinese)
    return [Piece(f"{label}：" if label else "", Origin.RULE), *_value(block.field, value, labels)]


def allergy_flags(block: Block, pieces: list[Piece]) -> list[Flag]:
    """An engine may make another thing of an allergen's name."""
    is_guessed = block.field == "allergies" and any(it.origin == Origin.ENGINE for it in pieces)
    return [guessed(block.cells[-1])] if is_guessed else []


def date_flags(block: Block, labels: Labels) -> list[Flag]:
    dates = labels.unsettled_dates(plain(block.text))
    return [Flag("ambiguous_date", Severity.WARNING, _TWO_DAYS, {"date": each}) for each in dates]


def _value(field: str, value: str, labels: Labels) -> list[Piece]:
    text = plain(value)
    if has_boxes(text):
        return write_boxes(text, labels)
    if field == "allergies":
        return _allergies(text, labels)
    if field == "department":
        return labels.pieces(text, SlotClass.PLACE)
    if field in _DATED:
        value = (text.isdecimal() and labels.date(text)) or labels.with_dates(text)
        value = re.sub(r"(?<=日) ?(?:[~-]|to) ?(?=[\d民])", "至", value)
    elif field == "days":
        value = re.sub(r"(?i)^(\d+)(?: ?days?)?$", r"\1天", text)
    elif field in ("sex", "age", "age_and_sex"):
        value = _MONTHS.sub(r"\1個月", _YEARS.sub(r"\1歲", text)) if field != "sex" else text
        value = _SEX.sub(lambda found: _SEXES[found[0].lower()], value)
    return [Piece(value, Origin.RULE)]


def _allergies(text: str, labels: Labels) -> list[Piece]:
    """A name that no list knows is kept as it is: an engine might turn it into another thing."""
    if not read_allergies(text):
        return labels.pieces(text)
    pieces, depth = [], 0
    for item in filter(None, _ITEMS.split(text)):
        depth += (item.strip() == "(") - (item.strip() == ")")
        if _ITEMS.fullmatch(item):
            pieces.append(Piece(_MARKS.get(item.strip(), item.strip()), Origin.RULE))
        elif depth > 0 or " " in item:
            pieces += labels.pieces(item)
        else:
            pieces.append(Piece(labels.by_rule(item, SlotClass.DRUG) or item, Origin.RULE))
    return pieces
