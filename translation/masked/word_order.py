"""Putting English words into Chinese order before they are decoded.

Time, place, means and cause come before the verb in Chinese, often further away than a phrase
decoder can move them. A logistic model, learned from the word alignments, says how likely each two
words are to change places (Tromble and Eisner 2009). The order chosen is the best of those that
swapping neighbouring blocks can reach.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from translation.masked.order_features import pair_features, word_pairs
from translation.phrase.tables import Alignment

TABLE_BITS = 20
_EPOCHS = 3
_BATCH = 2048
_STEP = 0.06
_LONGEST_SEARCH = 60
_STAY_BIAS = 0.1


class WordOrder:
    def __init__(self, weights: NDArray[np.float32]) -> None:
        self._weights = weights

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(np.load(path).astype(np.float32))

    def save(self, path: Path) -> None:
        np.save(path, self._weights.astype(np.float16))

    @classmethod
    def learn(cls, sentences: Sequence[Sequence[str]], alignments: Sequence[Alignment]) -> Self:
        places = np.concatenate(
            [
                _places(len(tokens), links)
                for tokens, links in zip(sentences, alignments, strict=True)
            ]
        )
        first, second = word_pairs([len(tokens) for tokens in sentences])
        ordered = np.abs(places[first] - places[second]) > 0
        first, second = first[ordered], second[ordered]
        swapped = (places[first] > places[second]).astype(np.float32)
        features = pair_features(sentences, first, second, TABLE_BITS)

        weights = np.zeros(1 << TABLE_BITS, np.float32)
        squares = np.full(1 << TABLE_BITS, 0.1, np.float32)
        random = np.random.default_rng(0)
        for _epoch in range(_EPOCHS):
            shuffled = random.permutation(len(swapped))
            for start in range(0, len(shuffled), _BATCH):
                batch = shuffled[start : start + _BATCH]
                rows = features[batch]
                errors = _probability(weights[rows].sum(axis=1)) - swapped[batch]
                cells, gradients = rows.ravel(), np.repeat(errors, rows.shape[1])
                np.add.at(squares, cells, gradients * gradients)
                np.subtract.at(weights, cells, _STEP * gradients / np.sqrt(squares[cells]))
        return cls(weights.astype(np.float16).astype(np.float32))

    def order(self, tokens: Sequence[str], joined: Collection[int] = ()) -> list[int]:
        """Positions in their new order. One in `joined` stays right after the one before it."""
        return self.orders([tokens], [joined])[0]

    def orders(
        self, sentences: Sequence[Sequence[str]], joined: Sequence[Collection[int]]
    ) -> list[list[int]]:
        first, second = word_pairs([len(tokens) for tokens in sentences])
        features = pair_features(sentences, first, second, TABLE_BITS)
        gains = 2 * _probability(self._weights[features].sum(axis=1)) - 1 - _STAY_BIAS
        orders, offset = [], 0
        for tokens, stay in zip(sentences, joined, strict=True):
            size = len(tokens)
            own = slice(*np.searchsorted(first, [offset, offset + size]))
            matrix = np.full((size, size), -1.0)
            matrix[first[own] - offset, second[own] - offset] = gains[own]
            orders.append(_best_order(np.triu(matrix, 1), stay))
            offset += size
        return orders


def _probability(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    return 1 / (1 + np.exp(-np.clip(scores, -30, 30)))


def _places(length: int, alignment: Alignment) -> NDArray[np.float64]:
    """Where in the Chinese each word's translation stands; NaN for a word without one."""
    linked: list[list[int]] = [[] for _ in range(length)]
    for source, target in alignment:
        linked[source].append(target)
    return np.array([sorted(at)[(len(at) - 1) // 2] if at else np.nan for at in linked])


def _best_order(gains: NDArray[np.float64], joined: Collection[int]) -> list[int]:
    """`gains[i, j]` is won by putting word j before word i."""
    size = len(gains)
    edges = [gap for gap in range(size) if gap == 0 or gap not in joined] + [size]
    sums = np.pad(gains.cumsum(0).cumsum(1), (1, 0))[np.ix_(edges, edges)].tolist()
    # A gap that no profitable swap crosses splits the search in two.
    wanted = np.pad((gains > 0).cumsum(0).cumsum(1), (1, 0))
    cuts = [0]
    for number, gap in enumerate(edges[1:], start=1):
        if wanted[gap, size] == wanted[gap, gap] or number - cuts[-1] == _LONGEST_SEARCH:
            cuts.append(number)
    return [
        position
        for low, high in pairwise(cuts)
        for block in _best_blocks(sums, low, high)
        for position in range(edges[block], edges[block + 1])
    ]


def _best_blocks(sums: list[list[float]], low: int, high: int) -> list[int]:
    best = {(start, start + 1): (0.0, [start]) for start in range(low, high)}
    for width in range(2, high - low + 1):
        for start in range(low, high - width + 1):
            end = start + width
            top, choice = -1.0, (start + 1, False)
            for middle in range(start + 1, end):
                swap = (
                    sums[middle][end]
                    - sums[middle][middle]
                    - sums[start][end]
                    + sums[start][middle]
                )
                score = best[start, middle][0] + best[middle, end][0] + max(swap, 0.0)
                if score > top:
                    top, choice = score, (middle, swap > 0)
            left, right = best[start, choice[0]][1], best[choice[0], end][1]
            best[start, end] = top, right + left if choice[1] else left + right
    return best[low, high][1]
