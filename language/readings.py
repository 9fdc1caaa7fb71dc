"""Which entries answer to some words as they were typed, and which of them comes first."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from language.entries import Entry, is_abbreviation
from language.slots import SlotClass
from language.standing import Standing
from language.vetting import reason_to_hold_back

_VOWEL = re.compile("[aeiouy]").search

# Inside a longer term these match only as capitals: "hepatitis a year ago" is not hepatitis A.
_WORDS_WHEN_SMALL = frozenset({"a", "all", "as", "us", "it", "is", "am", "at", "on", "or", "pet"})
# Orders are often typed small (bid, po), but these mean something else then.
_NOT_ORDERS_WHEN_SMALL = frozenset({"os", "st", "pr", "ip", "sos", "rect", "vag", "supp"})
_OTHER_THINGS_IN_CAPITALS = frozenset({"EGFR", "NA", "PH", "CL"})  # Not eGFR, Na, pH and Cl.
_BRANDS_THAT_ARE_WORDS = frozenset({"Foster", "Vena", "Keto", "Emend", "Luminal"})
# Brands borrow words of every kind. Typed small, one must at least end as drugs do.
_DRUG_ENDING = re.compile(
    r"(?:[iy]ne?|ole?|ide|one|[ao]n|a[mt]e?|ab|ib|[aiy]l|vir|um|[aeio]x|cept|ib?e|ase|cor|[aio])$"
).search
_ORDERS = (SlotClass.FREQUENCY, SlotClass.ROUTE)


class Spelling(NamedTuple):
    entry: Entry
    words: Sequence[str]
    plural: bool


def choose(spellings: list[Spelling], written: list[str]) -> tuple[Entry, ...]:
    """Approved beats the starter pack, which beats other lists."""
    spellings = [each for each in spellings if not reason_to_hold_back(each.entry, each.words)]
    fits = [(fit, s.entry) for s in spellings if (fit := _fit(s, written)) is not None]
    if not fits:
        return ()
    # An unreviewed import never outranks a vouched-for term by being spelt more exactly.
    best = min((not entry.is_vouched_for, fit) for fit, entry in fits)
    entries = sorted(
        (entry for fit, entry in fits if fit == best[1]),
        key=lambda e: (
            e.standing != Standing.APPROVED,
            not e.is_vouched_for,
            -e.priority,
            e.term_id or 0,
        ),
    )
    first = entries[0]
    if first.standing == Standing.APPROVED and not first.ambiguous:
        entries = [
            e for e in entries if (e.standing, e.priority) == (first.standing, first.priority)
        ]
    elif any(entry.ambiguous and entry.is_vouched_for for entry in entries):
        # An unreviewed list adds a meaning only where staff have kept it beside their own.
        keeps_imports = first.standing == Standing.APPROVED
        entries = [e for e in entries if e.ambiguous and (e.is_vouched_for or keeps_imports)]
    elif first.is_vouched_for:
        # The starter's files overlap: these are wordings of one meaning, and a slot is safer.
        return (min(entries, key=lambda e: (not e.is_vouched_for, e.slot_class == SlotClass.WORD)),)
    by_chinese: dict[str, Entry] = {}
    for entry in [entry for entry in entries if entry.chinese or entry.ambiguous] or entries:
        by_chinese.setdefault(entry.chinese, entry)
    return tuple(by_chinese.values())


def _fit(spelling: Spelling, written: list[str]) -> int | None:
    """0 for the term as it is spelt, more for a looser match, None for another word."""
    words = spelling.words
    if len(words) > 1:
        for word, seen in zip(words, written, strict=False):
            if seen in _WORDS_WHEN_SMALL and word.isupper() and not _is_hyphenated(spelling):
                return None
        return int(spelling.plural)
    word, seen = words[0], written[0]
    is_vouched_for = spelling.entry.is_vouched_for
    if not is_abbreviation(word):
        is_brand = spelling.entry.slot_class == SlotClass.DRUG and word.istitle()
        if is_brand and not is_vouched_for and seen.islower() and not _DRUG_ENDING(seen):
            return None
        if word in _BRANDS_THAT_ARE_WORDS and seen.islower():
            return None
        return 2 if spelling.plural else int(is_abbreviation(seen))
    if spelling.plural:
        return 2 if seen == word + "s" else None
    if seen == word:
        return 0
    if spelling.entry.slot_class in _ORDERS and is_vouched_for:
        return None if seen.lower() in _NOT_ORDERS_WHEN_SMALL else 3
    if not word.isalpha() or (len(word) > 2 and not _VOWEL(seen.lower())):
        return 3  # No ordinary word looks like cxr, hba1c or d/c.
    is_shouted = seen.isupper() and len(seen) > 1 and seen not in _OTHER_THINGS_IN_CAPITALS
    return 3 if len(word) > 4 or is_shouted else None


def _is_hyphenated(spelling: Spelling) -> bool:
    return "-" in spelling.entry.english
