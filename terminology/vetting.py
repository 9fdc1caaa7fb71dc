"""Which rows of a public list are unsafe to use before somebody has reviewed them."""

import re
from collections.abc import Sequence
from functools import cache

from core.i18n import gettext_noop
from core.starter import starter_terms
from terminology.entries import Entry, is_abbreviation
from terminology.slots import SlotClass

ORDINARY = gettext_noop("It is made of ordinary words.")


@cache
def ordinary_words() -> frozenset[str]:
    """Lower-cased words of everyday and chart English."""
    rows = (row["english"] for row in starter_terms() if row["class"] == SlotClass.WORD)
    return frozenset(re.findall(r"\b[a-z]+\b", " ".join(rows)))


def reason_to_hold_back(entry: Entry, words: Sequence[str]) -> str:
    """Why tagging ignores this entry until it is approved, or "" if it does not."""
    if entry.is_vouched_for or entry.slot_class == SlotClass.WORD:
        return ""
    if len(words) == 1 and not is_abbreviation(words[0]) and words[0].lower() in ordinary_words():
        return ORDINARY
    return ""
