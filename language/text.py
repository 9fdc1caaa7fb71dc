"""Small text helpers. Each keeps the length, so offsets hold for the original."""

import re
from collections.abc import Iterable
from enum import StrEnum

from language.flags import Span
from language.tokens import FOLDS

BLANK = "\0"
EDGE = r"(?!(?<=[A-Za-z])[A-Za-z])"  # Anywhere but inside a Latin word.

_LOOK_ALIKES = str.maketrans("\t\n\r—μµ≧≦⩾⩽×İ\0", "   -uu≥≤≥≤xI ")
_PLAIN = FOLDS | _LOOK_ALIKES


class Language(StrEnum):
    ENGLISH = "english"
    CHINESE = "chinese"


def plain(text: str) -> str:
    """Folded as tokens are, and further: signs that mean the same are spelt the same."""
    return text.translate(_PLAIN)


def blank(text: str, spans: Iterable[Span]) -> str:
    """Hide what has been read already from the next reader."""
    pieces, position = [], 0
    for start, end in sorted(spans):
        if end > position:
            start = max(start, position)
            pieces += [text[position:start], BLANK * (end - start)]
            position = end
    return "".join(pieces) + text[position:]


def overlaps(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def cover(*spans: Span) -> Span:
    return min(start for start, _ in spans), max(end for _, end in spans)


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, longest first. Shared beginnings are tested only once."""
    endings: dict[str, list[str]] = {}
    for word in sorted(words):
        endings.setdefault(word[:1], []).append(word[1:])
    may_end = endings.pop("", None) is not None
    branches = [
        re.escape(first) + (any_of(rest) if len(rest) > 1 else re.escape(rest[0]))
        for first, rest in endings.items()
    ]
    return f"(?:{'|'.join(branches)}){'?' * may_end}"
