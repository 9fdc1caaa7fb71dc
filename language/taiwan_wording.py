"""Finds Simplified characters and mainland wording, and turns them into Taiwan's."""

import csv
import re
from functools import cache
from typing import NamedTuple

from opencc import OpenCC

from language import DATA
from language.tokens import HAS_HAN

WORD_LIST = DATA / "taiwan-wording.tsv"

_CLAUSE = re.compile(r"[^，。；：！？,;\n]+")
# Taiwan's hospitals write these, though OpenCC prefers another form.
_ACCEPTED_VARIANTS = frozenset("疱痹灶胜粽")


class Wording(NamedTuple):
    start: int
    end: int
    found: str
    taiwan: str


def find_simplified(text: str) -> list[Wording]:
    """Characters that only Simplified Chinese uses. 后, 干 and 里 are Traditional too."""
    return [
        Wording(*match.span(), match[0], _converter("s2tw").convert(match[0]))
        for match in HAS_HAN.finditer(text)
        if _is_simplified(match[0])
    ]


def find_mainland_wording(text: str) -> list[Wording]:
    """Mainland words written in Traditional characters, each with Taiwan's word."""
    words, pattern = _word_list()
    return [
        Wording(*match.span(), match[0], words[match[0]])
        for match in pattern.finditer(text)
        if words[match[0]] != match[0]
    ]


def to_taiwan(text: str) -> str:
    """Convert what is Simplified. Text that is already Traditional comes back unchanged."""
    if not find_simplified(text):
        return text
    if not _has_traditional(text):
        return _convert(text)
    return _CLAUSE.sub(
        lambda part: _convert(part[0]) if find_simplified(part[0]) else part[0], text
    )


def _convert(text: str) -> str:
    words, pattern = _word_list()
    return pattern.sub(lambda match: words[match[0]], _converter("s2tw").convert(text))


def _has_traditional(text: str) -> bool:
    return _converter("t2s").convert(text) != text


@cache
def _is_simplified(character: str) -> bool:
    if character in _ACCEPTED_VARIANTS or _converter("s2tw").convert(character) == character:
        return False
    # Big5's first block holds Taiwan's everyday characters; 体 and 机 are in its rare block.
    return not b"\xa4\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e"


@cache
def _converter(configuration: str) -> OpenCC:
    return OpenCC(configuration)


@cache
def _word_list() -> tuple[dict[str, str], re.Pattern[str]]:
    """A row that maps a word to itself shields it from a shorter row."""
    with WORD_LIST.open(encoding="utf-8", newline="") as lines:
        words = {row["mainland"]: row["taiwan"] for row in csv.DictReader(lines, delimiter="\t")}
    return words, re.compile("|".join(sorted(words, key=len, reverse=True)))
