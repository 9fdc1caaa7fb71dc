"""Decoding a long sentence a stretch at a time. A search grows much faster than its length."""

from collections.abc import Sequence

from language.syntax.stretches import stretches
from translation.smt.phrase.search import Hypothesis, PhraseDecoder, SourceSentence


def decode(decoder: PhraseDecoder, sentence: SourceSentence, nbest: int) -> Sequence[Hypothesis]:
    """A sentence that has to be cut gets one translation only."""
    glued = {gap for span in sentence.forced for gap in range(span.start + 1, span.end)}
    parts = list(stretches(sentence.tokens, glued))
    if len(parts) < 2:
        return decoder.decode(sentence, nbest)
    worths: list[float] = []
    segments, score = [], 0.0
    features: dict[str, tuple[float, ...]] = {}
    for part in parts:
        best = decoder.decode(_part_of(sentence, part))[0]
        segments += [
            each._replace(start=each.start + part.start, end=each.end + part.start)
            for each in best.segments
        ]
        worths += best.worths
        score += best.score
        for name, values in best.features.items():
            so_far = features.get(name, (0.0,) * len(values))
            features[name] = tuple(a + b for a, b in zip(so_far, values, strict=True))
    return [Hypothesis(tuple(segments), score, features, tuple(worths))]


def _part_of(sentence: SourceSentence, part: range) -> SourceSentence:
    return SourceSentence(
        sentence.tokens[part.start : part.stop],
        tuple(
            span._replace(start=span.start - part.start, end=span.end - part.start)
            for span in sentence.forced
            if span.start in part
        ),
        tuple(wall - part.start for wall in sentence.walls if wall in part[1:]),
        leanings=sentence.leanings[part.start : part.stop],
    )
