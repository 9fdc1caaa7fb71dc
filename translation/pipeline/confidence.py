"""Every engine's draft gets a confidence, and a flag if we cannot vouch for it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from language.slots import SlotClass, TaggedSentence
from translation.engines.base import Engine, Request
from translation.engines.builtin.engine import PhraseEngine
from translation.pieces import Piece, Translation
from translation.smt.phrase.chrf import likeness
from translation.smt.trust import PHRASE, SECOND_OPINION, Evidence

DOUBTFUL, HOPELESS = "doubtful", "hopeless"
DOUBTFUL_BELOW, HOPELESS_BELOW = 0.57, 0.27

_DOUBTFUL = gettext_noop("The engine is unsure of this sentence. Read it against the English.")
_HOPELESS = gettext_noop("The engine could not translate this sentence. Write it, or withhold it.")
_PHRASE_ENGINES = ("builtin", "moses")
_INERTIA = 2.0
_WEAK_SHARE = 0.8  # Of the worst piece's doubt.
_UNGLOSSED = (SlotClass.PRONOUN, SlotClass.NUMBER)


class Edit(NamedTuple):
    """An engine's draft of a sentence, and the Chinese that was released."""

    english: str
    draft: str
    released: str
    engine: str


def judged(
    translation: Translation, request: Request, builtin: Callable[[], Engine] | None = None
) -> Translation:
    """A draft that comes with no confidence is compared with the `builtin` engine's."""
    confidence = translation.confidence
    if confidence is None:
        second = builtin() if builtin else None
        if not isinstance(second, PhraseEngine):
            return translation
        evidence = _second_opinion(second, request, translation.text)
        confidence = second.trust[SECOND_OPINION].confidence(evidence)
    flags = [flag for flag in translation.flags if flag.check not in (DOUBTFUL, HOPELESS)]
    if confidence < HOPELESS_BELOW:
        flags.append(Flag(HOPELESS, Severity.ERROR, _HOPELESS))
    elif confidence < DOUBTFUL_BELOW:
        flags.append(Flag(DOUBTFUL, Severity.WARNING, _DOUBTFUL, {}, *_weak(translation.pieces)))
    return replace(translation, confidence=confidence, flags=tuple(flags))


def _second_opinion(engine: PhraseEngine, request: Request, draft: str) -> Evidence:
    """Two engines that agree are seldom both wrong; to differ from a sure one is a bad sign."""
    own = engine.translate_one(request)
    sureness, agreement = own.confidence or 0.0, likeness(draft, own.text)
    return {
        "bias": 1.0,
        "agreement": agreement,
        "sureness": sureness,
        "both": agreement * sureness,
        "length_gap": abs(len(draft) - len(own.text)) / max(len(draft), len(own.text), 1),
    }


def _weak(pieces: Sequence[Piece]) -> tuple[Span | None, Span]:
    """The most doubted piece and its like neighbours, in the English and in the Chinese."""
    doubts = [piece.doubt for piece in pieces]
    worst = max(doubts, default=0.0)
    if not worst:
        return None, (0, sum(len(piece.text) for piece in pieces))
    first = last = doubts.index(worst)
    while first and doubts[first - 1] >= _WEAK_SHARE * worst:
        first -= 1
    while last + 1 < len(pieces) and doubts[last + 1] >= _WEAK_SHARE * worst:
        last += 1
    stretch = pieces[first : last + 1]
    start = sum(len(piece.text) for piece in pieces[:first])
    sources = [piece.source_span for piece in stretch if piece.source_span]
    english = (min(sources)[0], max(end for _, end in sources)) if sources else None
    return english, (start, start + sum(len(piece.text) for piece in stretch))


def english_with_terms(tagged: TaggedSentence) -> str:
    """What a row shows in place of a hopeless draft: "fever（發燒） came back"."""
    parts, done = [], 0
    for slot in tagged.slots:
        if slot.slot_class not in _UNGLOSSED and slot.chinese.lower() != slot.text.lower():
            parts += [tagged.text[done : slot.end], f"（{slot.chinese}）"]
            done = slot.end
    return "".join([*parts, tagged.text[done:]])


def refit(
    engine: PhraseEngine, edits: Iterable[tuple[Request, Edit]]
) -> dict[str, Mapping[str, float]]:
    """The engine's weights of trust, moved toward edits that its model has not trained on."""
    rows: dict[str, list[tuple[Evidence, float]]] = {PHRASE: [], SECOND_OPINION: []}
    for request, edit in edits:
        if edit.engine in _PHRASE_ENGINES:
            _translation, evidence = engine.with_evidence(request)
            rows[PHRASE].append((evidence, likeness(edit.draft, edit.released)))
        else:
            evidence = _second_opinion(engine, request, edit.draft)
            rows[SECOND_OPINION].append((evidence, likeness(edit.draft, edit.released)))
    return {
        kind: engine.trust[kind]
        .refitted([each for each, _ in found], [score for _, score in found], _INERTIA)
        .weights
        for kind, found in rows.items()
    }
