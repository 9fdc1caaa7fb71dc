"""What a rule is: a pattern tried at certain tokens, and a function that renders its match."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from language.flags import Flag
from language.slots import SlotClass

DIGITS = "<digits>"  # Stands for any token that starts with a digit.
LONG_DIGITS = "<long digits>"  # For those of them that are long enough to be a year.
CODE = "<code>"  # Stands for any other token that holds one.

END = r"(?![A-Za-z\d]|\.\d)"
NUMBER = r"(?:\d{1,3}(?:,\d{3})++(?!\d)(?:\.\d+)?|\d++(?:\.\d+)?+|\.\d++)"


class Passage(NamedTuple):
    text: str  # The sentence, folded.
    context: str

    def before(self, start: int, length: int = 40) -> str:
        return self.text[max(0, start - length) : start]

    def around(self, start: int) -> str:
        """The sentence, or part of an endless line, so that time stays in proportion to length."""
        return self.text[max(0, start - 250) : start + 250]


class Found(NamedTuple):
    slot_class: SlotClass
    chinese: str
    kind: str = ""
    flag: Flag | None = None


Render = Callable[[re.Match[str], Passage], Found | None]


@dataclass
class Rule:
    triggers: tuple[str, ...]
    pattern: str
    render: Render
    then: str

    @cached_property
    def match(self) -> Callable[[str, int], re.Match[str] | None]:
        """Compiled on first use: together they take longer than a short command's work."""
        return re.compile(self.pattern, re.I).match


def rule(triggers: Iterable[str], pattern: str, then: str = "") -> Callable[[Render], Rule]:
    """Letter case is ignored, except inside (?-i:...). Rendering may decline with None.

    `then` is only for speed: the characters with which the token after a number may start.
    """
    return lambda render: Rule(tuple(triggers), pattern, render, then)


def number(chinese: str, kind: str) -> Found:
    return Found(SlotClass.NUMBER, chinese, kind)
