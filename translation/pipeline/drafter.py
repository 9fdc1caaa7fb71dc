"""Drafting a block: by the library, the memory or a rule if one serves, or else by an engine."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.slots import TaggedSentence
from language.standing import Standing
from language.tagger import Tagger
from patterns.book import PatternBook
from patterns.instructions.library import Library
from summaries.blocks import Block, Kind
from translation.engines.base import Engine, EngineError, Request
from translation.orders import Medicine, Rules
from translation.orders.written import Product
from translation.pieces import Origin, Pair, Translation
from translation.pipeline.confidence import judged
from translation.pipeline.forcing import approved_patterns
from translation.pipeline.library import in_library_wording
from translation.pipeline.result import SentenceDraft
from translation.pipeline.routing import Router

PRECEDING_SENTENCES = 2
MEMORY, LIBRARY, RULE = "memory", "library", "rule"
_WORDED_FREELY = (Kind.SENTENCE, Kind.INSTRUCTION, Kind.BOX)
_ACTED_ON = (Kind.MEDICINE, Kind.INSTRUCTION, Kind.BOX)
_UNTRANSLATED = "untranslated"
_KEPT = gettext_noop("“%(word)s” is not known, and was kept as written.")


class Memory(Protocol):
    def recall(self, tagged: TaggedSentence) -> Translation | None: ...

    def similar(self, tagged: TaggedSentence) -> Sequence[Pair]: ...

    def reword(
        self, request: Request, translation: Translation, engine: Engine | None = None
    ) -> Translation: ...


class _Answer(NamedTuple):
    translation: Translation
    maker: str
    model: str = ""
    kind: Kind | None = None
    medicines: tuple[Medicine, ...] = ()
    is_approved: bool = False


@dataclass(frozen=True)
class Drafter:
    tagger: Tagger
    engine: Engine
    patterns: PatternBook = field(default_factory=PatternBook)
    memory: Memory | None = None
    # Gives the engine that drafts what `engine` cannot.
    fallback: Callable[[], Engine] | None = None
    library: Library = field(default_factory=Library)
    formulary: Callable[[str], Product | None] | None = None
    # Whether a generative engine is spared the sentences that the built-in one is sure of.
    keeps_sure_drafts: bool = False

    def draft(
        self, sentences: Sequence[str], section: str = "", context: str = "", alone: bool = False
    ) -> list[SentenceDraft]:
        return self.draft_blocks([Block(text) for text in sentences], section, context, alone)

    def draft_blocks(
        self, blocks: Sequence[Block], section: str = "", context: str = "", alone: bool = False
    ) -> list[SentenceDraft]:
        """`context`, the whole summary, settles ambiguous abbreviations and dates.

        Without it the blocks are each other's context, unless each stands `alone`.
        """
        texts = [block.text for block in blocks]
        context = "" if alone else context or " ".join(texts)
        analyses = [self.tagger.tag(text, context) for text in texts]
        answers: dict[int, _Answer] = {}
        requests: dict[int, Request] = {}
        for index, (block, analysis) in enumerate(zip(blocks, analyses, strict=True)):
            if answer := self._without_engine(block, analysis, context, section):
                answers[index] = answer
            else:
                preceding = () if alone else texts[max(0, index - PRECEDING_SENTENCES) : index]
                requests[index] = self.request(analysis, section, preceding)
        for index, answer in zip(requests, self._translate(list(requests.values())), strict=True):
            doubts = self._rules.doubts(blocks[index], analyses[index], section)
            flagged = replace(answer.translation, flags=(*answer.translation.flags, *doubts))
            answers[index] = answer._replace(translation=flagged)
        return [self._checked(blocks[at], analyses[at], answers[at]) for at in range(len(blocks))]

    def request(
        self, tagged: TaggedSentence, section: str = "", preceding: Sequence[str] = ()
    ) -> Request:
        forced, lexical = approved_patterns(tagged, self.patterns)
        similar = self.memory.similar(tagged) if self.memory and self.engine.wants_similar else ()
        return Request(tagged, forced, lexical, tuple(similar), tuple(preceding), section)

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self.tagger, self._phrase, self.formulary)

    def _without_engine(
        self, block: Block, analysis: TaggedSentence, context: str, section: str
    ) -> _Answer | None:
        if not analysis.units:
            return _Answer(Translation(()), "")
        # Medicines, tables and fields are data, and an unticked box must not read as an order.
        is_prose = block.kind in _WORDED_FREELY and block.ticked is not False
        if is_prose and (known := self._known(block, analysis)):
            return known
        if written := self._rules.write(block, analysis, context, section):
            translation = written.translation
            if written.kind in _WORDED_FREELY and not written.medicines:
                translation = self._reworded(Request(analysis), translation)
            return _Answer(translation, RULE, "", written.kind, written.medicines)
        return self._known(block, analysis) if block.kind == Kind.MEDICINE else None

    def _known(self, block: Block, analysis: TaggedSentence) -> _Answer | None:
        """The hospital's approved wording, then what a clinician released, then the starter's."""
        match = self.library.match(analysis)
        is_approved = bool(match and match.wording.standing == Standing.APPROVED)
        kind = Kind.INSTRUCTION if match and block.kind == Kind.SENTENCE else None
        if not is_approved and self.memory and (recalled := self.memory.recall(analysis)):
            return _Answer(recalled, MEMORY, kind=kind)
        if match is None:
            return None
        translation = in_library_wording(match, analysis.text)
        if not is_approved:
            translation = self._reworded(Request(analysis), translation)
        return _Answer(translation, LIBRARY, kind=kind, is_approved=is_approved)

    def _phrase(self, text: str) -> Translation:
        """For the rules. A table has too many cells to wait for a slow engine."""
        engine = self.fallback() if self.fallback else self.engine
        request = self.request(self.tagger.tag(text))
        [answer] = engine.translate([request])
        if isinstance(answer, EngineError):
            raise answer
        return judged(answer, request)

    def _translate(self, requests: list[Request]) -> Iterator[_Answer]:
        router = Router(self.engine, self.patterns, self.fallback, self.keeps_sure_drafts)
        routed = router.translate(requests) if requests else []
        for request, (translation, engine) in zip(requests, routed, strict=True):
            # Asking a model again, to carry a correction over, would double its seconds.
            translation = self._reworded(
                request, translation, None if engine.is_generative else engine
            )
            yield _Answer(judged(translation, request, self.fallback), engine.name, engine.model)

    def _reworded(
        self, request: Request, translation: Translation, engine: Engine | None = None
    ) -> Translation:
        """With the corrections that clinicians have made to its phrases."""
        return self.memory.reword(request, translation, engine) if self.memory else translation

    def _checked(self, block: Block, analysis: TaggedSentence, answer: _Answer) -> SentenceDraft:
        translation = answer.translation
        if not analysis.units:
            return SentenceDraft(analysis, translation, (), "", "", block.kind)
        block = replace(block, kind=answer.kind or block.kind)
        found = self._rules.check(block, analysis, translation.text, answer.medicines)
        unknowns = _unmarked_unknowns(translation, [*found, *translation.flags])
        translation = replace(translation, flags=(*translation.flags, *unknowns))
        flags = tuple(dict.fromkeys([*found, *translation.flags]))
        is_acted_on = block.kind in _ACTED_ON and block.ticked is not False
        return SentenceDraft(
            analysis,
            translation,
            flags,
            answer.maker,
            answer.model,
            block.kind,
            answer.medicines,
            must_read=is_acted_on and not answer.is_approved,
        )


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
