"""Small text helpers. Folding keeps the length, so offsets hold for the original."""

import re
from collections.abc import Iterable

from language.flags import Span

HAN = r"\u3400-\u9fff"
BLANK = "\0"

_EDGE = r"(?!(?<=[A-Za-z])[A-Za-z])"
_FOLDED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000\u00a0\t\n\r’‘–—−〜μµ≧≦⩾⩽×º˚﹤﹥\0", "     ''---~uu≥≤≥≤x°°<> "
)


def fold(text: str) -> str:
    """Full-width and typographic forms as their plain equivalents."""
    return text.translate(_FOLDED)


def english(pattern: str) -> re.Pattern[str]:
    """A pattern for whole English words in any case. `(?-i:...)` marks an abbreviation."""
    return re.compile(rf"(?=\S){_EDGE}(?:{pattern}){_EDGE}", re.IGNORECASE)


def blank(text: str, spans: Iterable[Span]) -> str:
    """Hide what has been read already from the next reader."""
    for start, end in spans:
        text = text[:start] + BLANK * (end - start) + text[end:]
    return text


def overlaps(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def stretch(text: str, span: Span, boundary: re.Pattern[str]) -> Span:
    """Widen the span to the nearest boundary on each side."""
    start = 0
    for match in boundary.finditer(text):
        if match.end() <= span[0]:
            start = match.end()
        elif match.start() >= span[1]:
            return start, match.start()
    return start, len(text)
