"""Slots that are found by their form, not in the lexicon: dates, numbers, codes and pronouns."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from terminology.rules import codes, dates, orders, quantities
from terminology.rules.base import CODE, DIGITS, Found, Passage, Rule, number, rule
from terminology.slots import SlotClass


@rule(["he", "she"], r"(?-i:[Hh]e|[Ss]he|SHE|HE)")
def _pronoun(match: re.Match[str], passage: Passage) -> Found | None:
    if match[0] == "HE" and not passage.text.isupper():  # Hepatic encephalopathy, or a stain.
        return None
    return Found(SlotClass.PRONOUN, "他" if len(match[0]) == 2 else "她")


# The first rule that accepts a token has it.
_IN_ORDER = [
    *quantities.LIST_NUMBERS, *dates.RULES, *orders.RULES, *quantities.AGES, *codes.RULES,
    *quantities.RULES, codes.code, _pronoun,
]  # fmt: skip
_BY_TRIGGER: dict[str, list[Rule]] = {}
for _rule in _IN_ORDER:
    for _trigger in _rule.triggers:
        _BY_TRIGGER.setdefault(_trigger, []).append(_rule)

_HAS_DIGIT = re.compile(r"\d").search


def find_by_rule(
    passage: Passage, keys: Sequence[str], starts: Sequence[int], ends: Sequence[int]
) -> list[tuple[int, int, Found]]:
    """First token, token after the last, and rendering. Every digit is in one of them."""
    text = passage.text
    if _HAS_DIGIT(text):
        tried = [
            first
            for first, key in enumerate(keys)
            if key in _BY_TRIGGER or (not key.isalpha() and _HAS_DIGIT(key))
        ]
    else:
        tried = [first for first, key in enumerate(keys) if key in _BY_TRIGGER]
    found: list[tuple[int, int, Found]] = []
    stop = 0
    for first in tried:
        if first < stop:
            continue
        key, start = keys[first], starts[first]
        rules = _BY_TRIGGER.get(key)
        for each in rules or _BY_TRIGGER[DIGITS if key[0].isdigit() else CODE]:
            if not (match := each.match(text, start)):
                continue
            last = bisect_left(ends, match.end(), first)
            if ends[last] == match.end() and (rendered := each.render(match, passage)):
                stop = last + 1
                found.append((first, stop, rendered))
                break
        else:
            if not rules:
                found.append((first, first + 1, number(text[start : ends[first]], "code")))
    return found
