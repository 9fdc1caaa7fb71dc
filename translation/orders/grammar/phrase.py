"""A stretch of English that the grammar has read."""

import re
from collections.abc import Iterable
from typing import NamedTuple

Roles = tuple[tuple[str, str], ...]

HOLE = "\x01"  # Where a verb's object goes.
_LATIN_END = re.compile(r"[A-Za-z\d%]$").search
_LATIN_START = re.compile(r"[A-Za-z\d]").match


class Phrase(NamedTuple):
    """`text` is the Chinese of its core. `roles` hold what is bound to that, such as its time."""

    text: str
    roles: Roles = ()
    cost: float = 0.0

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.roles)

    def all(self, name: str) -> list[str]:
        return [value for each, value in self.roles if each == name]

    def last(self, name: str) -> str:
        return next((value for each, value in reversed(self.roles) if each == name), "")


def joined(parts: Iterable[str]) -> str:
    """With a space only between Latin words or numbers."""
    text = ""
    for part in parts:
        text += " " + part if _LATIN_START(part) and _LATIN_END(text[-1:]) else part
    return text
