"""The `neural` engine: a general translation model that never sees a slot."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from language.flags import Span
from language.i18n import gettext as _
from language.lexicon import Lexicon
from language.slots import SlotClass, TaggedSentence
from translation.engines.base import Engine, EngineError, Health, Request
from translation.engines.glossary import Gloss, attribute, glossary
from translation.engines.neural.stand_ins import Simplified, simplify
from translation.engines.verification import find_faults, refusal, tidy
from translation.pieces import Piece, Translation
from translation.smt.masked.restoring import FULL_WIDTH, typeset

# Past either number a stretch ends at the next comma: long input loses clauses.
_MOST_UNITS = 25
_MOST_SLOTS = 4


class TextModel(Protocol):
    name: str

    def translate(self, texts: Sequence[str]) -> list[str | None]: ...

    def forget_outage(self) -> None: ...


class _Stretch(NamedTuple):
    """Words that the model translates together."""

    span: Span
    glosses: list[Gloss]


_Part = str | Gloss | _Stretch


class NeuralEngine(Engine):
    name = "neural"

    def __init__(self, model: TextModel, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon

    @property
    def model(self) -> str:
        return self._model.name

    def health(self) -> Health:
        self._model.forget_outage()
        try:
            self._model.translate(["He has a fever."])
        except EngineError as error:
            return Health(False, str(error))
        return Health(True, self.model)

    def translate(self, requests: Sequence[Request]) -> list[Translation | EngineError]:
        answers = self._attempt(requests, 0)
        failed = [at for at, answer in enumerate(answers) if isinstance(answer, EngineError)]
        for at, answer in zip(
            failed, self._attempt([requests[at] for at in failed], 1), strict=True
        ):
            answers[at] = answer
        return answers

    def _attempt(
        self, requests: Sequence[Request], attempt: int
    ) -> list[Translation | EngineError]:
        plans = []
        for request in requests:
            glosses = glossary(request, self._lexicon)
            parts = [
                simplify(request.tagged.text, *part, attempt)
                if isinstance(part, _Stretch)
                else part
                for part in _parts(request.tagged, glosses)
            ]
            plans.append((request.tagged, glosses, parts))
        texts = sorted(
            {p.english for *_, parts in plans for p in parts if isinstance(p, Simplified)}
        )
        chinese = dict(zip(texts, self._model.translate(texts), strict=True)) if texts else {}
        return [_assemble(*plan, chinese, self._lexicon) for plan in plans]


def _parts(tagged: TaggedSentence, glosses: Sequence[Gloss]) -> Iterator[_Part]:
    """No one word can stand in for a pattern, so the sentence is cut around each."""
    position = 0
    for gloss in glosses:
        if gloss.is_pattern or (gloss.required and not gloss.slot):
            yield from _between(tagged, (position, gloss.span[0]), glosses)
            yield gloss
            position = gloss.span[1]
    yield from _between(tagged, (position, len(tagged.text)), glosses)


def _between(tagged: TaggedSentence, span: Span, glosses: Sequence[Gloss]) -> Iterator[_Part]:
    start, last = span
    units = slots = 0
    for unit in tagged.units:
        if start <= unit.start < last:
            units, slots = units + 1, slots + bool(unit.slot)
            if unit.key == ";" or (
                unit.key == "," and (units > _MOST_UNITS or slots > _MOST_SLOTS)
            ):
                yield from _trimmed(tagged, (start, unit.end), glosses)
                start, units, slots = unit.end, 0, 0
    yield from _trimmed(tagged, (start, last), glosses)


def _trimmed(tagged: TaggedSentence, span: Span, glosses: Sequence[Gloss]) -> Iterator[_Part]:
    """The marks at its edges are ours to write, and so is a stretch of nothing but slots."""
    units = [unit for unit in tagged.units if span[0] <= unit.start < span[1]]
    by_start = {gloss.span[0]: gloss for gloss in glosses if gloss.slot}
    written = [by_start.get(u.start) or FULL_WIDTH.get(u.key, u.key) for u in units]
    if not any(unit.key[0].isalpha() and not unit.slot for unit in units):
        yield from written
        return
    inner = [at for at, unit in enumerate(units) if unit.key not in tuple(",.;:")]
    start, end = units[inner[0]].start, units[inner[-1]].end
    protected = [
        gloss
        for at, gloss in by_start.items()
        if start <= at < end and gloss.slot and gloss.slot.slot_class != SlotClass.PRONOUN
    ]
    yield from (*written[: inner[0]], _Stretch((start, end), protected), *written[inner[-1] + 1 :])


def _assemble(
    tagged: TaggedSentence,
    glosses: Sequence[Gloss],
    parts: Sequence[str | Gloss | Simplified | None],
    chinese: dict[str, str | None],
    lexicon: Lexicon,
) -> Translation | EngineError:
    restored: list[str | Gloss] = []
    for part in parts:
        if isinstance(part, str | Gloss):
            restored.append(part)
        elif part and (answer := chinese[part.english]):
            if not (swapped := part.restore(tidy(answer).rstrip("。."))):
                return EngineError(_("A term, number or date did not come back from the model."))
            restored += swapped
        else:
            return EngineError(_("The model could not translate the whole sentence."))
    pieces: list[Piece] = []
    for item in restored:
        pieces += item.pieces if isinstance(item, Gloss) else attribute(item, (), tagged)[0]
    translation = Translation(typeset(pieces, tagged.text))
    faults = find_faults(translation.text, tagged, glosses, lexicon)
    return refusal(faults) if faults else translation
