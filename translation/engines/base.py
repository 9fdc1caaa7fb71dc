"""The interface that every engine implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from core.errors import UserError
from language.i18n import gettext as _
from language.slots import TaggedSentence, Unit
from translation.pieces import Pair, Piece, Refused, Translation


class EngineError(UserError):
    """The engine cannot answer. The pipeline falls back to the built-in one and flags it."""


class RefusedError(EngineError):
    """The engine answered, and its answer cannot be used."""

    def __init__(self, refused: Refused) -> None:
        super().__init__(_("Its answer was refused. %(fault)s") % {"fault": refused.fault.message})
        self.refused = refused


@dataclass(frozen=True, slots=True)
class ForcedPattern:
    """An approved class pattern over `units[start:end]`, its slots already filled."""

    start: int
    end: int
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass(frozen=True, slots=True)
class Request:
    tagged: TaggedSentence
    forced: tuple[ForcedPattern, ...] = ()
    lexical: tuple[Pair, ...] = ()  # Approved lexical patterns that occur in the sentence.
    similar: tuple[Pair, ...] = ()  # Released sentences like it, if the engine wants them.
    preceding: tuple[str, ...] = ()
    section: str = ""


class Health(NamedTuple):
    ready: bool
    detail: str


class Engine(ABC):
    name: str
    wants_similar: ClassVar[bool] = False
    is_generative: ClassVar[bool] = False  # It writes freely, and takes seconds over a sentence.
    merit: float | None = None  # How like the references its trial's answers were, 0 to 1.

    @property
    @abstractmethod
    def model(self) -> str:
        """The name of the model behind it, which each draft records."""

    def translate(self, requests: Sequence[Request]) -> list[Translation | EngineError]:
        """An answer for each request. Raises `EngineError` if the engine is down altogether."""
        return [self.answer(request) for request in requests]

    def answer(self, request: Request) -> Translation | EngineError:
        try:
            return self.translate_one(request)
        except EngineError as error:
            return error

    def translate_one(self, request: Request) -> Translation:
        """An engine supplies this, or `translate` if it works in batches."""
        raise NotImplementedError

    def health(self) -> Health:
        """Whether it can translate now. The sentence tried is nobody's."""
        unit = Unit("stable", 0, 6, None)
        answer = self.answer(Request(TaggedSentence("stable", [unit])))
        if isinstance(answer, EngineError):
            return Health(False, str(answer))
        return Health(True, self.model)
