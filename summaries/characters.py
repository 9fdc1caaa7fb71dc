"""Character classes that headings, lines and sentences share."""

import re
import unicodedata

from language.tokens import HAN

_TIGHT_WRAP = re.compile(rf"[A-Za-z]-\n\w|[{HAN}，、]\n[{HAN}]")
_FULL_WIDTH = re.compile("[\uff01-\uff5e\u3000\u00a0]")


def narrow(text: str) -> str:
    """Full-width forms as ASCII. The length is unchanged, so offsets carry over."""
    return _FULL_WIDTH.sub(_narrow_character, text)


def _narrow_character(match: re.Match[str]) -> str:
    return " " if match[0].isspace() else chr(ord(match[0]) - 0xFEE0)


def width(text: str) -> int:
    """The columns that the text takes in a fixed-width print-out."""
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(each) in "WF" for each in text)


def run_together(first: str, second: str) -> str:
    """Two parts of wrapped text. A wrap after a hyphen or in Chinese stood for no space."""
    first, second = first.strip(), second.strip()
    is_tight = not first or not second or _TIGHT_WRAP.search(f"{first[-2:]}\n{second[0]}")
    return first + second if is_tight else f"{first} {second}"
