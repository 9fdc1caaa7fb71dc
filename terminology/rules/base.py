"""What a rule is: a pattern tried at certain tokens, and a function that renders its match."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from core.flags import Flag
from terminology.slots import SlotClass

DIGITS = "<digits>"  # Stands for any token that starts with a digit.
CODE = "<code>"  # Stands for any other token that holds one.

END = r"(?![A-Za-z\d]|\.\d)"
NUMBER = r"(?:\d{1,3}(?:,\d{3})++(?!\d)(?:\.\d+)?|\d++(?:\.\d+)?+|\.\d++)"


class Passage(NamedTuple):
    text: str  # The sentence, folded.
    context: str

    def before(self, start: int, length: int = 40) -> str:
        return self.text[max(0, start - length) : start]


class Found(NamedTuple):
    slot_class: SlotClass
    chinese: str
    kind: str = ""
    flag: Flag | None = None


Render = Callable[[re.Match[str], Passage], Found | None]


class Rule(NamedTuple):
    triggers: tuple[str, ...]
    match: Callable[[str, int], re.Match[str] | None]
    render: Render


def rule(triggers: Iterable[str], pattern: str) -> Callable[[Render], Rule]:
    """Letter case is ignored, except inside (?-i:...). Rendering may decline with None."""
    return lambda render: Rule(tuple(triggers), re.compile(pattern, re.I).match, render)


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


def number(chinese: str, kind: str) -> Found:
    return Found(SlotClass.NUMBER, chinese, kind)
