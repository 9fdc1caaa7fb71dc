"""A drafted sentence, and where each piece of it came from."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from language.flags import Flag, Span
from language.slots import Slot, TaggedSentence


class Pair(NamedTuple):
    en: str
    zh: str


class Origin(StrEnum):
    MEMORY = "memory"
    PATTERN = "pattern"
    TERM = "term"
    ENGINE = "engine"
    UNKNOWN = "unknown"  # English that nothing could translate, kept as written.


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    origin: Origin
    source_span: Span | None = None
    slot: Slot | None = None
    entry_id: int | None = None  # The pattern or memory entry behind it.


@dataclass(frozen=True, slots=True)
class Translation:
    """An engine's or the memory's answer. The pieces, joined, are the finished Chinese."""

    pieces: tuple[Piece, ...]
    alternatives: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass(frozen=True, slots=True)
class SentenceDraft:
    tagged: TaggedSentence
    translation: Translation
    flags: tuple[Flag, ...]  # The translation's own and the checks'.
    engine: str
    model: str

    @property
    def target(self) -> str:
        return self.translation.text
