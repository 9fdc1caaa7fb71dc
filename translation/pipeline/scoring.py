"""Scoring drafts against reference translations."""

from collections.abc import Sequence
from typing import Any

from language.flags import Severity
from language.slots import SlotClass
from translation.pieces import Origin, Pair
from translation.pipeline.drafter import MEMORY, Drafter
from translation.pipeline.result import SentenceDraft, fallback_count

_TERM_CLASSES = {
    SlotClass.SURGERY,
    SlotClass.DIAGNOSIS,
    SlotClass.DRUG,
    SlotClass.TEST,
    SlotClass.BODY,
}


def chrf(drafts: Sequence[str], references: Sequence[str]) -> float:
    from sacrebleu.metrics import CHRF

    return CHRF().corpus_score(drafts, [references]).score


def edit_rate(drafts: Sequence[str], references: Sequence[str]) -> float:
    return _ter().corpus_score(drafts, [references]).score


def _ter() -> Any:
    from sacrebleu.metrics import TER

    # Without both settings, a whole Chinese sentence counts as one word.
    return TER(asian_support=True, normalized=True)


def evaluate(drafter: Drafter, pairs: Sequence[Pair]) -> dict[str, Any]:
    drafts = drafter.draft([pair.en for pair in pairs], alone=True)
    engine = {"engine": drafter.engine.name, "model": drafter.engine.model}
    return scores_of(drafts, [pair.zh for pair in pairs]) | engine


def scores_of(drafts: Sequence[SentenceDraft], references: Sequence[str]) -> dict[str, Any]:
    """The scores, each from 0 to 100, with the settings that made them."""
    from sacrebleu.metrics import BLEU, CHRF

    targets = [draft.target for draft in drafts]
    metrics = {"chrf": CHRF(), "bleu": BLEU(tokenize="zh"), "ter": _ter()}
    scores = {
        name: each.corpus_score(targets, [references]).score for name, each in metrics.items()
    }
    scores["terms_right"] = terms_right(drafts, references)
    scores["unknown_words"] = unknown_words(drafts)
    return {
        **{name: round(score, 2) for name, score in scores.items()},
        "sentences": len(drafts),
        "sentences_with_errors": error_count(drafts),
        "fallbacks": fallback_count(drafts),
        "from_memory": sum(draft.engine == MEMORY for draft in drafts),
        "signatures": {name: str(each.get_signature()) for name, each in metrics.items()},
    }


def error_count(drafts: Sequence[SentenceDraft]) -> int:
    return sum(any(flag.severity == Severity.ERROR for flag in draft.flags) for draft in drafts)


def terms_right(drafts: Sequence[SentenceDraft], references: Sequence[str]) -> float:
    """The share of medical terms whose Chinese is in both the draft and the reference."""
    found = [
        slot.chinese in draft.target and slot.chinese in reference
        for draft, reference in zip(drafts, references, strict=True)
        for slot in draft.tagged.slots
        if slot.slot_class in _TERM_CLASSES
    ]
    return 100 * sum(found) / max(len(found), 1)


def unknown_words(drafts: Sequence[SentenceDraft]) -> float:
    """The share of the English words that stayed in the draft for want of a translation."""
    words = sum(len(draft.tagged.text.split()) for draft in drafts)
    pieces = (piece for draft in drafts for piece in draft.translation.pieces)
    return 100 * sum(piece.origin == Origin.UNKNOWN for piece in pieces) / max(words, 1)
