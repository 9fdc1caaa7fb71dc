"""Whose summary it is, from its fields and its allergy section."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from language.tokens import HAN
from summaries.allergies import allergen, allergies_in_prose, read_allergies, stated_allergies
from summaries.blocks import Block
from summaries.characters import narrow
from summaries.dates import is_day_first, read_date
from summaries.fields import may_hold_fields, read_fields
from summaries.layout import LETTERHEAD_LINES, blocks_of
from summaries.sections import Role
from summaries.splitting import SplitSection

MAX_FIELD_CHARACTERS = 200

_NAME = re.compile(
    rf"[{HAN}][{HAN}○〇OX*□‧·]{{1,9}}?(?=先生|女士|小姐|[^{HAN}○〇OX*□‧·]|$)|"
    rf"[{HAN}] [{HAN}](?: [{HAN}])?|"
    r"[A-Z][A-Za-z'.-]*(?:,? ?[A-Z][A-Za-z'.-]*){0,4}(?![^,(/])"
)
_CHART = re.compile(r"[A-Z]{0,4}-?\d[\dA-Z-]{0,30}")
_SEXES = {
    "M": re.compile(r"(?i)(?<![a-z])m(?:ale)?\b|男"),
    "F": re.compile(r"(?i)(?<![a-z])f(?:emale)?\b|女"),
}
_UNTIL = re.compile(r" *(?:[~至到–]| - | to ) *")
_SIGNATURE_LINES = 8
_MAY_TELL_OF_ALLERGY = re.compile("(?i)llerg|anaphyla|hypersens|induced|related|過敏").search


def details_of(sections: Sequence[SplitSection], text: str) -> dict[str, Any]:
    """By the names of `Document`'s fields. The first value of each wins."""
    values: dict[str, str] = {}
    allergies: list[str] = []
    for block in _fields(sections):
        if block.field == "allergies":
            allergies += read_allergies(block.cells[1])
        elif block.cells[1]:
            values.setdefault(block.field, block.cells[1])
    for section in sections:
        if section.setting.role is Role.ALLERGIES:
            allergies += stated_allergies(section.blocks)
        elif section.key != "family_history":
            allergies += _told_in_prose(section)
    day_first = is_day_first(text)
    stay = _UNTIL.split(narrow(values.get("stay") or values.get("admitted_on", "")))
    name = _NAME.match(narrow(values.get("name", "")).replace(" (", "("))
    chart = _CHART.match(narrow(values.get("chart_number", "")))
    sex = re.sub("☐[^☑☐]*", "", values.get("sex") or values.get("age_and_sex", ""))
    return {
        "patient_name": name[0][:MAX_FIELD_CHARACTERS] if name else "",
        "chart_number": chart[0] if chart else "",
        "admitted_on": read_date(values.get("admitted_on", stay[0]), day_first),
        "discharged_on": read_date(values.get("discharged_on", "".join(stay[1:])), day_first),
        "born_on": read_date(values.get("born_on", ""), day_first),
        "sex": next((code for code, words in _SEXES.items() if words.search(narrow(sex))), ""),
        "department": values.get("department", "")[:MAX_FIELD_CHARACTERS],
        "doctor": values.get("doctor", "")[:MAX_FIELD_CHARACTERS],
        "allergies": _without_repeats(allergies),
    }


def _fields(sections: Sequence[SplitSection]) -> Iterator[Block]:
    """Those of the letterhead and the signature. A name further down may be somebody else's."""
    for section in sections:
        if section.setting.role is Role.FIELDS:
            lines = [line for line in section.lines[:LETTERHEAD_LINES] if len(line.text) < 400]
            if any(may_hold_fields(line.text) for line in lines):
                yield from (block for block in blocks_of(lines, section.setting) if block.field)
    for section in sections:
        for line in section.lines[-_SIGNATURE_LINES:]:
            blocks = read_fields(line.text, in_letterhead=False)
            yield from (each for each in blocks if each.field not in ("", "name", "chart_number"))


def _told_in_prose(section: SplitSection) -> Iterator[str]:
    if any(_MAY_TELL_OF_ALLERGY(line.text) for line in section.lines):
        for block in section.blocks:
            if not block.field and block.ticked is not False:
                yield from allergies_in_prose(block.text)


def _without_repeats(allergies: Sequence[str]) -> tuple[str, ...]:
    kept: dict[str, str] = {}
    for each in allergies[:100]:
        kept.setdefault(allergen(each), each)
    return tuple(kept.values())
