"""Slots that are found by their form, not in the lexicon: dates, numbers, codes and people."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, count

from language.rules import codes, dates, labels, orders, quantities
from language.rules.base import CODE, DIGITS, LONG_DIGITS, Found, Passage, Rule, number
from language.slots import SlotClass

_PRONOUNS = {"he": Found(SlotClass.PRONOUN, "他"), "she": Found(SlotClass.PRONOUN, "她")}

# The first rule that accepts a token has it.
_IN_ORDER = [
    *quantities.LIST_NUMBERS, *dates.RULES, *orders.RULES, *quantities.AGES, *codes.RULES,
    *labels.RULES,    *quantities.RULES,
]  # fmt: skip
_TRIGGERS = frozenset(trigger for each in _IN_ORDER for trigger in each.triggers)
# These open a slot only before a number, so they are looked for only there.
_SIGNS = frozenset([*"(-+.<>≤≥≦≧±×*", "<=", ">="])
_OPENERS = _TRIGGERS - _SIGNS | _PRONOUNS.keys()
_DIGIT_RUNS = re.compile(r"\d+").finditer
_JOINTS = frozenset("-~x×*")


def _join(earlier: Found, joint: str, later: Found) -> Found | None:
    """5mg-10mg, 2 cm x 3 cm and a span of dates are one slot each, so no engine drops the joint."""
    if (earlier.slot_class, earlier.kind) != (later.slot_class, later.kind):
        return None
    if earlier.slot_class == SlotClass.DATE and joint in "-~":
        chinese = f"{earlier.chinese}至{later.chinese}"
        return Found(SlotClass.DATE, chinese, "range", earlier.flag or later.flag)
    if earlier.kind in ("dose", "measure", "duration"):
        return earlier._replace(
            chinese=f"{earlier.chinese}{joint.replace('x', '×')}{later.chinese}"
        )
    return None


@lru_cache(maxsize=4096)
def _rules_for(trigger: str, following: str) -> list[Rule]:
    wanted = {trigger, DIGITS} if trigger == LONG_DIGITS else {trigger}
    rules = [each for each in _IN_ORDER if not wanted.isdisjoint(each.triggers)]
    if DIGITS not in wanted:
        return rules
    return [each for each in rules if not each.then or following in each.then]


def _tokens_to_try(text: str, keys: Sequence[str], starts: Sequence[int]) -> list[int]:
    tried = list(compress(count(), map(_OPENERS.__contains__, keys)))
    for digits in _DIGIT_RUNS(text):
        token = bisect_right(starts, digits.start()) - 1
        tried.append(token)
        while token and keys[token - 1] in _SIGNS:
            token -= 1
            tried.append(token)
    tried.sort()
    return tried


def find_by_rule(
    passage: Passage, keys: Sequence[str], starts: Sequence[int], ends: Sequence[int]
) -> list[tuple[int, int, Found]]:
    """First token, token after the last, and rendering. Every digit is in one of them."""
    text = passage.text
    found: list[tuple[int, int, Found]] = []
    stop = 0
    for first in _tokens_to_try(text, keys, starts):
        if first < stop:
            continue
        key, start = keys[first], starts[first]
        if key in _PRONOUNS:
            # In capitals among small letters, HE is hepatic encephalopathy or a stain.
            if text[start : start + 2] != "HE" or passage.around(start).isupper():
                found.append((first, first + 1, _PRONOUNS[key]))
            continue
        trigger = key if key in _TRIGGERS else CODE
        if trigger is CODE and key[0].isdigit():
            trigger = LONG_DIGITS if len(key) >= 4 else DIGITS
        rendered = None
        for each in _rules_for(trigger, keys[first + 1][0] if first + 1 < len(keys) else "\n"):
            if match := each.match(text, start):
                last = bisect_left(ends, match.end(), first)
                if ends[last] == match.end() and (rendered := each.render(match, passage)):
                    break
        if not rendered:
            if trigger is key:
                continue
            last, rendered = first, number(text[start : ends[first]], "code")
        stop = last + 1
        if found and found[-1][1] == first - 1 and keys[first - 1] in _JOINTS:
            opening, _, earlier = found[-1]
            if joined := _join(earlier, keys[first - 1], rendered):
                found[-1] = opening, stop, joined
                continue
        found.append((first, stop, rendered))
        if rendered.kind == "dose" and stop < len(keys):
            route = orders.ROUTES_AFTER_A_DOSE.get(text[starts[stop] : ends[stop]])
            if route and not passage.around(start).isupper():
                found.append((stop, stop + 1, route))
                stop += 1
    return found
