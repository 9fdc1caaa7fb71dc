"""Cleaning text once, where it comes in."""

import re
import unicodedata

MAX_SENTENCE_LENGTH = 10_000

_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_LAST_OF_PLANES = "".join(
    chr(plane << 16 | code) for plane in range(17) for code in (0xFFFE, 0xFFFF)
)
_UNSEEN = re.compile(
    "[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # direction marks and overrides
    "\xad\u034f\u180e\u200b-\u200d\u2060-\u2064\u206a-\u206f\ufe00-\ufe0f\ufeff"  # no width
    "\ufff9-\ufffc\U000e0000-\U000e007f"  # annotations and tags
    f"\ud800-\udfff\ufdd0-\ufdef{_LAST_OF_PLANES}]"  # not characters
)


def clean_text(text: str) -> str:
    """The text with `\\n` line ends, and nothing that hides, reorders or breaks an export.

    A right-to-left override would show `125 mg` as `gm 521`, and U+FFFF is illegal in XML.
    """
    return without_unseen(_CONTROL.sub(" ", _LINE_END.sub("\n", text)))


def without_unseen(text: str) -> str:
    """The part of `clean_text` that is safe before a file's lines and cells are told apart."""
    return text if text.isascii() else unicodedata.normalize("NFC", _UNSEEN.sub("", text))
