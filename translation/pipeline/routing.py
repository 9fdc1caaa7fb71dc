"""Which engine drafts a sentence of prose, and what is said when one fails or two disagree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from patterns.book import PatternBook
from translation.checks.answers import disagreements
from translation.engines.base import Engine, EngineError, RefusedError, Request
from translation.pieces import Origin, Translation
from translation.pipeline.confidence import DOUBTFUL_BELOW, HOPELESS_BELOW, judged
from translation.pipeline.forcing import error_count, translate_with_patterns

FALLBACK = "engine_fallback"
SURE_FROM = 0.75  # A built-in draft with this confidence is not worth a model's seconds or risks.
_FELL_BACK = gettext_noop("The %(engine)s engine failed, so this is the built-in draft: %(cause)s")


class Routed(NamedTuple):
    translation: Translation
    engine: Engine


@dataclass(frozen=True)
class Router:
    engine: Engine
    patterns: PatternBook
    fallback: Callable[[], Engine] | None = None  # Gives the built-in engine.
    keeps_sure_drafts: bool = False

    def translate(self, requests: Sequence[Request]) -> list[Routed]:
        builtin = self.fallback() if self.fallback and self.engine.is_generative else None
        own: Sequence[Routed | None]
        own = self._by_builtin(builtin, requests) if builtin else [None] * len(requests)
        asked = [at for at, request in enumerate(requests) if not self._keeps(request, own[at])]
        answers = dict(zip(asked, self._ask([requests[at] for at in asked]), strict=True))
        return [self._chosen(each, answers.get(at), own[at]) for at, each in enumerate(requests)]

    def _keeps(self, request: Request, own: Routed | None) -> bool:
        if not (self.keeps_sure_drafts and own):
            return False
        draft = own.translation
        is_whole = all(piece.origin != Origin.UNKNOWN for piece in draft.pieces)
        is_sure = is_whole and (draft.confidence or 0) >= SURE_FROM
        return is_sure and not error_count(request.tagged, draft.text)

    def _ask(self, requests: list[Request]) -> Sequence[Translation | EngineError]:
        try:
            return translate_with_patterns(self.engine, requests, self.patterns) if requests else []
        except EngineError as error:
            return [error] * len(requests)

    def _chosen(
        self, request: Request, answer: Translation | EngineError | None, own: Routed | None
    ) -> Routed:
        if answer is None:
            assert own is not None  # Only a sure built-in draft goes unasked.
            return own
        if isinstance(answer, EngineError):
            return self._fall_back(request, answer, own)
        if own is None:
            return Routed(answer, self.engine)
        answer = self._weighed(request, answer)
        if self.keeps_sure_drafts and _is_hopeless(answer) and not _is_hopeless(own.translation):
            others = (*own.translation.alternatives, answer.text)
            return Routed(replace(own.translation, alternatives=others), own.engine)
        return Routed(_compared(request, answer, own.translation), self.engine)

    def _weighed(self, request: Request, answer: Translation) -> Translation:
        """To differ from the built-in draft counts for less against a model that proved better."""
        confidence, merit = judged(answer, request, self.fallback).confidence, self.engine.merit
        if confidence is not None and merit is not None:
            confidence = (confidence + merit) / 2
        return replace(answer, confidence=confidence)

    def _fall_back(self, request: Request, error: EngineError, own: Routed | None) -> Routed:
        if self.fallback is None:
            raise error
        draft, builtin = own or self._by_builtin(self.fallback(), [request])[0]
        values = {"engine": self.engine.name, "cause": str(error)}
        flags = (*draft.flags, Flag(FALLBACK, Severity.WARNING, _FELL_BACK, values))
        refused = (error.refused,) if isinstance(error, RefusedError) and error.refused.text else ()
        return Routed(replace(draft, flags=flags, refused=refused), builtin)

    def _by_builtin(self, builtin: Engine, requests: Sequence[Request]) -> list[Routed]:
        routed = []
        for answer in translate_with_patterns(builtin, requests, self.patterns):
            if isinstance(answer, EngineError):
                raise answer
            routed.append(Routed(answer, builtin))
        return routed


def _is_hopeless(translation: Translation) -> bool:
    return translation.confidence is not None and translation.confidence < HOPELESS_BELOW


def _compared(request: Request, answer: Translation, own: Translation) -> Translation:
    """A built-in draft that is itself in doubt is no witness against the model."""
    tagged, flags = request.tagged, answer.flags
    if (own.confidence or 0) >= DOUBTFUL_BELOW and not error_count(tagged, own.text):
        flags += tuple(disagreements(tagged, answer.text, own.text))
    return replace(answer, flags=flags, alternatives=(*answer.alternatives, own.text))
