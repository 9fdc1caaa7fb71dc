"""Character classes that headings, lines and sentences share."""

import re

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"
HAS_HAN = re.compile(f"[{HAN}]")

_FULL_WIDTH = re.compile("[\uff01-\uff5e\u3000\u00a0]")


def narrow(text: str) -> str:
    """Full-width forms as ASCII. The length is unchanged, so offsets carry over."""
    return _FULL_WIDTH.sub(_narrow_character, text)


def _narrow_character(match: re.Match[str]) -> str:
    return " " if match[0].isspace() else chr(ord(match[0]) - 0xFEE0)
