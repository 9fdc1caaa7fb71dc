"""The part of speech of each word: from a list for the small words, and else from the network."""

from functools import cache, lru_cache

from language import DATA
from language.syntax.words import POSSESSIVE, PRONOUN, is_placeholder

_KINDS_FILE = DATA / "syntax" / "word-kinds.txt"
_ENDINGS = (
    ("ly", "adverb"),
    ("ed", "participle"),
    ("ing", "gerund"),
    *((ending, "adjective") for ending in ("al", "ic", "ous", "ive", "ble", "ar", "ful", "less")),
)
NOMINAL = frozenset(
    {"noun", "adjective", "determiner", "slot", "number", "side", "modifier", "period"}
)
AUXILIARY = frozenset({"be", "have", "modal"})
VERBAL = frozenset({"verb", "participle", "gerund", *AUXILIARY})
_FULL = frozenset({"noun", "adjective", "modifier", "participle", "gerund", "verb"})
_OF_TAGS = {"VBG": "gerund", "VBN": "participle", "VBD": "participle", "RP": "particle"}
_OF_TAG_FAMILIES = {"VB": "verb", "JJ": "adjective", "RB": "adverb"}


@cache
def listed_kinds() -> dict[str, str]:
    lines = (line.partition(":") for line in _KINDS_FILE.read_text("utf-8").splitlines())
    return {word: kind for kind, _colon, words in lines for word in words.split()}


@lru_cache(maxsize=50_000)
def kind_alone(token: str) -> str:
    """The likeliest kind of a word out of context."""
    if token in (PRONOUN, POSSESSIVE):
        return "pronoun" if token == PRONOUN else "determiner"
    if token.startswith("@DATE"):
        return "time"
    if is_placeholder(token):
        return "number" if token.startswith("@NUMBER") else "slot"
    if listed := listed_kinds().get(token):
        return listed
    if not token[0].isalnum():
        return token
    endings = (kind for end, kind in _ENDINGS if token.endswith(end) and len(token) > len(end) + 1)
    return next(endings, "noun")


def is_full_word(token: str) -> bool:
    """False for the small words that a translation may leave out."""
    return token.isalpha() and kind_alone(token) in _FULL


def kind_in_context(token: str, tag: str, role: str) -> str:
    kind = kind_alone(token)
    if token == POSSESSIVE and role != "poss":
        return "pronoun"
    if kind not in (*_FULL, "adverb", "particle"):
        return kind
    if tag in ("VBG", "VBN", "VBD") and role in ("amod", "compound"):
        return "modifier"
    if role == "mark":
        return "subordinator"
    return _OF_TAGS.get(tag) or _OF_TAG_FAMILIES.get(tag[:2], "noun")
