"""A sentence as the phrase model sees it: lower-cased words, and a placeholder for each slot."""

import re
from typing import NamedTuple

from language.slots import Slot
from language.tokens import fold
from translation.pieces import Origin, Piece

_CHINESE_TOKEN = re.compile(r"@[A-Z]+(?:_[a-z]+)?|[A-Za-z0-9]+(?:\.\d+)?|\S")
_HAN = re.compile(r"[\u3100-\u312f\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")


class Word(NamedTuple):
    token: str
    start: int
    end: int
    slot: Slot | None = None
    parts: tuple[Piece, ...] = ()  # Of a compound, whose `slot` is only its head.

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """The Chinese that its placeholder stands for."""
        if self.parts or not self.slot:
            return self.parts
        return (Piece(self.slot.chinese, Origin.TERM, (self.start, self.end), self.slot),)


def is_chinese(text: str) -> bool:
    return _HAN.search(text) is not None


def chinese_tokens(text: str) -> list[str]:
    """A token for each character, Latin word, number and placeholder."""
    return [fold(token) if token.isalnum() else token for token in _CHINESE_TOKEN.findall(text)]
