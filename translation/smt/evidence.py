"""What the decoder's search says about the worth of the translation that it chose."""

from collections.abc import Sequence
from itertools import repeat
from math import log
from statistics import fmean

from rapidfuzz.distance import Indel

from language.syntax.words import is_placeholder
from translation.pieces import Origin
from translation.smt.phrase.config import CONTEXT
from translation.smt.phrase.search import Hypothesis, Segment
from translation.smt.prepared import Prepared

_TABLE_SCORES = ("back_phrase", "back_words", "phrase", "words", "dictionary", "rarity")


def evidence_of(
    prepared: Prepared, chosen: Hypothesis, rivals: Sequence[Hypothesis]
) -> dict[str, float]:
    """Most of it is a mean over the English words."""
    tokens, segments, features = prepared.sentence.tokens, chosen.segments, chosen.features
    length, target = max(len(tokens), 1), _target(chosen)
    others = [_target(each) for each in rivals if each is not chosen]
    table = features.get("TranslationModel0", ())
    given = [piece for pieces in prepared.given.values() for piece in pieces]
    terms = sum([len(piece.text) for word in prepared.words for piece in word.pieces])
    return {
        "bias": 1.0,
        "length": log(length),
        "shortness": 1 / length,
        "slots": sum(map(is_placeholder, tokens)) / length,
        "terms": terms / (terms + len(target) + 1),
        "forced": sum(each.end - each.start for each in segments if each.forced) / length,
        "unknown": sum(piece.origin == Origin.UNKNOWN for piece in given) / length,
        "phrases": len(segments) / length,
        "fluency": max(features.get("LM0", (0.0,))[0] / (len(target) + 1), -10.0),
        "jumps": features.get("Distortion0", (0.0,))[0] / length,
        "context": features.get(CONTEXT, (0.0,))[0] / length,
        "parse": prepared.parse_doubt / length,
        "order": prepared.order_doubt / length,
        "agreement": fmean([Indel.normalized_similarity(target, each) for each in others] or [1]),
        **{name: score / length for name, score in zip(_TABLE_SCORES, table, strict=False)},
    }


def doubts(chosen: Hypothesis, rivals: Sequence[Hypothesis]) -> list[float]:
    """For each segment, from 0 to 1: how badly it scores, and how many rivals word it otherwise."""
    texts = ["".join(_target(each)) for each in rivals]

    def doubt(segment: Segment, worth: float) -> float:
        if segment.forced or segment.pattern:
            return 0.0
        wording = "".join(segment.target)
        disputed = fmean([wording not in text for text in texts] or [0])
        cost = max(-worth, 0.0) / (segment.end - segment.start)
        return 0.75 * cost / (cost + 4) + 0.25 * disputed

    return list(map(doubt, chosen.segments, chosen.worths or repeat(0.0)))


def _target(hypothesis: Hypothesis) -> list[str]:
    return [token for segment in hypothesis.segments for token in segment.target]
