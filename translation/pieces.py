"""A translation, and where each piece of it came from."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from language.flags import Flag, Span
from language.slots import Slot


class Pair(NamedTuple):
    en: str
    zh: str


class Origin(StrEnum):
    RULE = "rule"
    LIBRARY = "library"
    MEMORY = "memory"
    CORRECTION = "correction"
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
    entry_id: int | None = None  # The pattern, wording or memory entry behind it.
    doubt: float = field(default=0.0, compare=False)  # How unsure its engine is, from 0 to 1.


class Refused(NamedTuple):
    """A model's answer that failed verification. A clinician may still take it."""

    text: str
    fault: Flag


@dataclass(frozen=True, slots=True)
class Translation:
    """An engine's or the memory's answer. The pieces, joined, are the finished Chinese."""

    pieces: tuple[Piece, ...]
    alternatives: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    confidence: float | None = None  # From 0 to 1, where its maker can tell.
    refused: tuple[Refused, ...] = ()

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)
