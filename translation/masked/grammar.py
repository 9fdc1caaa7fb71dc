"""A rough part of speech for each word of chart English. It is only a hint for word order."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from translation.masked.words import POSSESSIVE, PRONOUN, is_placeholder

_KINDS_FILE = Path(__file__).parent.parent / "data" / "word-kinds.txt"
_ENDINGS = (
    ("ly", "adverb"),
    ("ed", "participle"),
    ("ing", "gerund"),
    *((ending, "adjective") for ending in ("al", "ic", "ous", "ive", "ble", "ar", "ful", "less")),
)
NOMINAL = frozenset({"noun", "adjective", "determiner", "slot", "number", "side", "modifier"})
VERBAL = frozenset({"verb", "participle", "be", "have", "modal", "passive"})


@cache
def _listed_kinds() -> dict[str, str]:
    lines = (line.partition(":") for line in _KINDS_FILE.read_text("utf-8").splitlines())
    return {word: kind for kind, _colon, words in lines for word in words.split()}


def _kind_alone(token: str) -> str:
    if token == PRONOUN:
        return "pronoun"
    if token == POSSESSIVE:
        return "determiner"
    if token.startswith("@DATE"):
        return "time"
    if is_placeholder(token):
        return "number" if token.startswith("@NUMBER") else "slot"
    if listed := _listed_kinds().get(token):
        return listed
    if not token[0].isalnum():
        return token
    by_ending = (
        kind for end, kind in _ENDINGS if token.endswith(end) and len(token) > len(end) + 2
    )
    return next(by_ending, "noun")


def word_kinds(tokens: Sequence[str]) -> list[str]:
    kinds = [_kind_alone(token) for token in tokens]
    before = "start"
    for index, kind in enumerate(kinds):
        after = kinds[index + 1] if index + 1 < len(kinds) else "end"
        if kind in ("participle", "verb") and before == "be":
            kinds[index] = "passive"
        elif kind == "noun" and before in ("modal", "pronoun"):
            kinds[index] = "verb"
        elif kind in ("participle", "gerund", "verb") and before in ("determiner", "side"):
            kinds[index] = "modifier" if after in NOMINAL else "noun"
        elif kind == "participle" and after in NOMINAL and before in ("start", "preposition"):
            kinds[index] = "modifier"
        elif kind == "participle" and after in NOMINAL and before in ("verb", "participle"):
            kinds[index] = "modifier"
        if kind not in ("adverb", "not"):
            before = kinds[index]
    return kinds
