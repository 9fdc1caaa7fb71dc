"""Fitting a model's weights to chrF, from the n-best lists of the built-in decoder or of Moses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import cast

from django.conf import settings

from patterns.selectors import current_patterns
from translation.catalogue.live import lexical_entries
from translation.engines.builtin.engine import PhraseEngine
from translation.engines.moses.decoder import MosesDecoder, MosesOptions
from translation.pieces import Pair
from translation.pipeline.drafter import Drafter
from translation.smt.phrase import mert
from translation.smt.phrase.chrf import chrf_statistics
from translation.smt.phrase.config import Weights
from translation.smt.phrase.decoder import Decoder
from translation.smt.phrase.search import Hypothesis, SourceSentence

DECODERS = ("builtin", "moses")
_HALF_WAY = 150  # Sentences.


def fit_weights(
    drafter: Drafter,
    pairs: Sequence[Pair],
    moses_ini: Path | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> mert.Tuning:
    """`drafter` has the built-in engine. Given that model's `moses_ini`, Moses decodes instead."""
    engine = cast(PhraseEngine, drafter.engine)
    prepared = [engine.prepare(drafter.request(drafter.tagger.tag(pair.en))) for pair in pairs]
    decoder = cast(Decoder, engine.decoder)
    if moses_ini:
        decoder = cast(Decoder, _TunableMoses(moses_ini, decoder.weights))

    def statistics(index: int, hypothesis: Hypothesis) -> Sequence[float]:
        return chrf_statistics(prepared[index].translation(hypothesis).text, pairs[index].zh)

    fitted = mert.tune(decoder, [each.sentence for each in prepared], statistics, progress=progress)
    return fitted._replace(weights=part_way(decoder.weights, fitted.weights, len(pairs)))


def part_way(present: Weights, fitted: Weights, sentences: int) -> Weights:
    """Weights fitted to a few sentences draft others worse, so they move only a little."""
    share = sentences / (sentences + _HALF_WAY)
    return {
        name: tuple(
            round(old + share * (new - old), 5)
            for old, new in zip(values, fitted[name], strict=True)
        )
        for name, values in present.items()
    }


class _TunableMoses:
    """Moses reads its weights as it starts, so each round has a process of its own."""

    def __init__(self, moses_ini: Path, weights: Weights) -> None:
        self._moses_ini, self.weights = moses_ini, weights

    @cached_property
    def _moses(self) -> MosesDecoder:
        binary = settings.MEDSUM_MOSES_BIN
        options = MosesOptions(
            str(Path(binary).absolute()) if "/" in binary else binary,
            settings.MEDSUM_MOSES_SECONDS,
            settings.MEDSUM_MOSES_LOAD_SECONDS,
        )
        patterns = lexical_entries(current_patterns())
        return MosesDecoder(options, self._moses_ini, patterns, self.weights)

    def decode(self, sentence: SourceSentence, nbest: int = 1) -> Sequence[Hypothesis]:
        # Moses leaves out a feature that it does not tune, such as the unknown-word penalty.
        zeros = {name: (0.0,) * len(values) for name, values in self.weights.items()}
        found = self._moses.decode(sentence, nbest)
        return [replace(each, features={**zeros, **each.features}) for each in found]

    def with_weights(self, weights: Weights) -> "_TunableMoses":
        self._moses.close()
        return _TunableMoses(self._moses_ini, weights)
