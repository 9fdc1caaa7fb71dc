"""Minimum error rate training (Och 2003) over n-best lists that accumulate from round to round."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from translation.smt.phrase.chrf import chrf
from translation.smt.phrase.config import Weights
from translation.smt.phrase.decoder import Decoder
from translation.smt.phrase.hmm import Floats, Integers
from translation.smt.phrase.search import Hypothesis, SourceSentence

Statistics = Callable[[int, Hypothesis], Sequence[float]]
"""What the metric needs to know about one translation of the sentence with this number."""

Metric = Callable[[Floats], Floats]
"""Scores each row of summed statistics. Higher is better."""

# A step may move the weights by this share of their size. N-best lists say nothing about weights
# far from those that made them.
_LONGEST_STEP = 0.25
_SWEEPS = 3
_SMALLEST_GAIN = 0.01


class Tuning(NamedTuple):
    """Both scores come from real decoding, so `after` is never below `before`."""

    weights: Weights
    before: float
    after: float
    rounds: int


def tune(
    decoder: Decoder,
    sentences: Sequence[SourceSentence],
    statistics: Statistics,
    *,
    metric: Metric = chrf,
    rounds: int = 5,
    nbest: int = 50,
    frozen: Collection[str] = ("UnknownWordPenalty0",),
    progress: Callable[[float], None] = lambda done: None,
) -> Tuning:
    """The best weights met in `rounds` of decoding and optimising. Deterministic."""
    if not sentences:
        raise ValueError("Tuning needs at least one sentence.")
    sizes = {name: len(values) for name, values in decoder.weights.items()}
    free = np.array([name not in frozen for name, size in sizes.items() for _ in range(size)])
    pool: list[dict[tuple[float, ...], Sequence[float]]] = [{} for _ in sentences]
    random = np.random.default_rng(0)
    tried: list[tuple[float, Weights]] = []
    for number in range(rounds + 1):
        firsts = []
        for index, sentence in enumerate(sentences):
            for rank, found in enumerate(decoder.decode(sentence, nbest if number < rounds else 1)):
                features = tuple(value for name in sizes for value in found.features[name])
                if rank == 0:
                    firsts.append(statistics(index, found))
                    pool[index][features] = firsts[-1]
                elif features not in pool[index]:
                    pool[index][features] = statistics(index, found)
            progress((number + (index + 1) / len(sentences)) / (rounds + 1))
        tried.append((float(metric(np.sum(firsts, axis=0))), decoder.weights))
        if number == rounds:
            break
        current = np.concatenate([decoder.weights[name] for name in sizes])
        improved = Candidates(pool, metric).optimise(current, free, random)
        if np.array_equal(improved, current):
            break
        parts = np.split(improved.round(5), np.cumsum(list(sizes.values()))[:-1])
        decoder = decoder.with_weights(
            {name: tuple(part.tolist()) for name, part in zip(sizes, parts, strict=True)}
        )
    after, weights = max(tried, key=lambda attempt: attempt[0])
    return Tuning(weights, tried[0][0], after, len(tried) - 1)


class Candidates:
    """Every sentence's translations, padded to one length by repeating the first."""

    def __init__(
        self, pool: Sequence[dict[tuple[float, ...], Sequence[float]]], metric: Metric
    ) -> None:
        width = max(map(len, pool))

        def padded(rows: list[Sequence[float]]) -> Floats:
            return np.array(rows + rows[:1] * (width - len(rows)), dtype=float)

        self._features = np.stack([padded(list(found)) for found in pool])
        self._statistics = np.stack([padded(list(found.values())) for found in pool])
        self._metric = metric
        self._sentences = np.arange(len(pool))

    def score(self, weights: Floats) -> float:
        best = (self._features @ weights).argmax(axis=1)
        return float(self._metric(self._statistics[self._sentences, best].sum(axis=0)))

    def optimise(self, weights: Floats, free: Integers, random: np.random.Generator) -> Floats:
        """Line searches along each free weight and along random directions."""
        # A feature that never varies within a list cannot be judged.
        free = free & (np.ptp(self._features, axis=1).max(axis=0) > 0)
        if not free.any():
            return weights
        size = np.abs(weights[free]).sum()
        score = self.score(weights)
        for _ in range(_SWEEPS):
            axes = np.eye(len(weights))[free]
            for direction in (*random.permutation(axes), *(random.normal(size=axes.shape) * free)):
                direction = direction * size / np.abs(direction).sum()
                moved = weights + self._best_step(weights, direction) * direction
                # The beam's threshold is absolute, so the scale must not drift.
                moved[free] *= size / np.abs(moved[free]).sum()
                if (reached := self.score(moved)) > score + _SMALLEST_GAIN:
                    weights, score = moved, reached
        return weights

    def _best_step(self, weights: Floats, direction: Floats) -> float:
        """Follows the upper envelope of every sentence's lines at once, from left to right."""
        heights, slopes = self._features @ weights, self._features @ direction
        rows = self._sentences
        best = (heights - _LONGEST_STEP * slopes).argmax(axis=1)
        points: list[Floats] = [np.array([-_LONGEST_STEP])]
        changes = [self._statistics[rows, best].sum(axis=0, keepdims=True)]
        while len(rows):
            steeper = slopes[rows] - slopes[rows, best, None]
            behind = heights[rows, best, None] - heights[rows]
            crossings = np.where(steeper > 1e-9, behind / np.maximum(steeper, 1e-9), np.inf)
            following, point = crossings.argmin(axis=1), crossings.min(axis=1)
            within = point < _LONGEST_STEP
            rows, best, following = rows[within], best[within], following[within]
            points.append(np.maximum(point[within], -_LONGEST_STEP))
            changes.append(self._statistics[rows, following] - self._statistics[rows, best])
            best = following
        starts = np.concatenate(points)
        order = np.argsort(starts, kind="stable")
        scores = self._metric(np.concatenate(changes)[order].cumsum(axis=0))
        edges = np.append(starts[order], _LONGEST_STEP)
        middles = (edges[:-1] + edges[1:]) / 2
        # Of steps that score alike the shortest wins; a sliver is an accident of the sample.
        scores = np.where(np.diff(edges) > 1e-6, scores - 1e-6 * np.abs(middles), -np.inf)
        return float(middles[scores.argmax()])
