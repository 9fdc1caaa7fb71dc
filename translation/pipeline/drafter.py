"""Drafting: tag, recall, force approved patterns, translate the rest, check."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.slots import TaggedSentence
from language.tagger import Tagger
from patterns.book import PatternBook
from translation.checks import check_translation
from translation.engines.base import Engine, EngineError, Request
from translation.pieces import Origin, Pair, Translation
from translation.pipeline.forcing import approved_patterns
from translation.pipeline.result import SentenceDraft

PRECEDING_SENTENCES = 2
MEMORY = "memory"
_UNTRANSLATED = "untranslated"
_KEPT = gettext_noop("“%(word)s” is not known, and was kept as written.")
_FELL_BACK = gettext_noop("The %(engine)s engine failed, so this is the built-in draft: %(cause)s")


class Memory(Protocol):
    def recall(self, tagged: TaggedSentence) -> Translation | None: ...

    def similar(self, tagged: TaggedSentence) -> Sequence[Pair]: ...


@dataclass(frozen=True)
class Drafter:
    tagger: Tagger
    engine: Engine
    patterns: PatternBook = field(default_factory=PatternBook)
    memory: Memory | None = None
    # Gives the engine that drafts what `engine` cannot.
    fallback: Callable[[], Engine] | None = None

    def draft(
        self, sentences: Sequence[str], section: str = "", context: str = "", alone: bool = False
    ) -> list[SentenceDraft]:
        """`context`, the whole summary, settles ambiguous abbreviations.

        Without it the sentences are each other's context, unless each stands `alone`.
        """
        context = "" if alone else context or " ".join(sentences)
        tagged = [self.tagger.tag(sentence, context) for sentence in sentences]
        drafts: dict[int, SentenceDraft] = {}
        requests: dict[int, Request] = {}
        for index, sentence in enumerate(tagged):
            if not sentence.units:
                drafts[index] = SentenceDraft(sentence, Translation(()), (), "", "")
            elif self.memory and (recalled := self.memory.recall(sentence)):
                drafts[index] = _checked(sentence, recalled, MEMORY, "")
            else:
                preceding = () if alone else sentences[max(0, index - PRECEDING_SENTENCES) : index]
                requests[index] = self.request(sentence, section, preceding)
        drafts.update(zip(requests, self._translate(list(requests.values())), strict=True))
        return [drafts[index] for index in range(len(tagged))]

    def request(
        self, tagged: TaggedSentence, section: str = "", preceding: Sequence[str] = ()
    ) -> Request:
        forced, lexical = approved_patterns(tagged, self.patterns)
        similar = self.memory.similar(tagged) if self.memory and self.engine.wants_similar else ()
        return Request(tagged, forced, lexical, tuple(similar), tuple(preceding), section)

    def _translate(self, requests: list[Request]) -> list[SentenceDraft]:
        try:
            answers = self.engine.translate(requests) if requests else []
        except EngineError as error:
            answers = [error] * len(requests)
        return [
            self._fall_back(request, answer)
            if isinstance(answer, EngineError)
            else _checked(request.tagged, answer, self.engine.name, self.engine.model)
            for request, answer in zip(requests, answers, strict=True)
        ]

    def _fall_back(self, request: Request, error: EngineError) -> SentenceDraft:
        if self.fallback is None:
            raise error
        engine = self.fallback()
        [answer] = engine.translate([request])
        if isinstance(answer, EngineError):
            raise answer
        values = {"engine": self.engine.name, "cause": str(error)}
        flag = Flag("engine_fallback", Severity.WARNING, _FELL_BACK, values)
        answer = replace(answer, flags=(*answer.flags, flag))
        return _checked(request.tagged, answer, engine.name, engine.model)


def _checked(
    tagged: TaggedSentence, translation: Translation, engine: str, model: str
) -> SentenceDraft:
    flags = list(dict.fromkeys([*check_translation(tagged, translation.text), *translation.flags]))
    flags += _unmarked_unknowns(translation, flags)
    return SentenceDraft(tagged, translation, tuple(flags), engine, model)


def _unmarked_unknowns(translation: Translation, flags: Sequence[Flag]) -> list[Flag]:
    """The checks let a name or a code pass, but the engine knows what it could not translate."""
    marked = [
        flag.target_span for flag in flags if flag.check == _UNTRANSLATED and flag.target_span
    ]
    found, end = [], 0
    for piece in translation.pieces:
        start, end = end, end + len(piece.text)
        if piece.origin == Origin.UNKNOWN and not any(a < end and start < b for a, b in marked):
            spans = piece.source_span, (start, end)
            found.append(Flag(_UNTRANSLATED, Severity.WARNING, _KEPT, {"word": piece.text}, *spans))
    return found
