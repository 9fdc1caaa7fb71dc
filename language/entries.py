"""A term as the lexicon holds it, and the spellings that match it."""

from typing import NamedTuple

from language.slots import SlotClass
from language.standing import Standing
from language.tokens import fold, token_texts

STARTER_SOURCE = "starter"
STAFF_SOURCE = "staff"
PROPOSAL_SOURCE = "proposal"
RESERVED_SOURCES = (STARTER_SOURCE, STAFF_SOURCE, PROPOSAL_SOURCE)
MAX_TERM_LENGTH = 300

_IRREGULAR_PLURALS = {"foot": "feet", "tooth": "teeth", "child": "children"}
_LATIN_PLURALS = (("is", "es"), ("us", "i"), ("um", "a"), ("a", "ae"), ("ix", "ices"))


class Entry(NamedTuple):
    english: str
    slot_class: SlotClass
    chinese: str = ""
    standing: Standing = Standing.UNREVIEWED
    source: str = ""
    term_id: int | None = None
    ambiguous: bool = False  # One of several meanings, not one of several wordings.
    priority: int = 0  # Of approved entries, the highest is the latest decision.

    @property
    def is_vouched_for(self) -> bool:
        """False for a row of a public list that nobody here has approved."""
        return self.standing == Standing.APPROVED or self.source == STARTER_SOURCE


def term_words(english: str) -> list[str]:
    """The tokens that matching compares. Hyphens make no difference."""
    if english.isascii() and english.replace(" ", "").isalpha():
        return english.split()
    return [bare(word) for word in token_texts(fold(english)) if word != "-"]


def bare(token: str) -> str:
    """Crohn's is Crohn, and b.i.d. is bid."""
    if len(token) > 2 and token[1] == "." and token[0].isalpha():
        return token.replace(".", "")
    return token.removesuffix("'s")


def term_key(english: str) -> str:
    """What all the spellings of a term share. An abbreviation keeps its case: ALL is not all."""
    words = term_words(english)
    key = " ".join(words)
    return key if len(words) == 1 and is_abbreviation(key) else key.lower()


def is_abbreviation(word: str) -> bool:
    """Whether letter case tells it from another word. It does for ALL, Na and pT1, not ASPIRIN."""
    if word.lower() == word:
        return False
    if word.isalpha() and (word.istitle() or word.isupper()):
        return len(word) <= (4 if word.isupper() else 2)
    return len(word) <= 7


def plurals(word: str) -> list[str]:
    """The lower-cased plurals that a term's last word may take."""
    lower = word.lower()
    if not word.isalpha() or len(word) < 2:
        return []
    if is_abbreviation(word):
        return [lower + "s"] if word.isupper() else []
    if len(word) < 3:
        return []
    if lower in _IRREGULAR_PLURALS:
        return [_IRREGULAR_PLURALS[lower]]
    if lower.endswith("y") and lower[-2] not in "aeiou":
        return [lower[:-1] + "ies"]
    regular = lower + ("es" if lower.endswith(("s", "x", "ch", "sh")) else "s")
    if len(word) < 5:
        return [regular]
    latin = [lower.removesuffix(one) + many for one, many in _LATIN_PLURALS if lower.endswith(one)]
    return [regular, *latin]
