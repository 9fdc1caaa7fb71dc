"""How much of a corpus a set of patterns covers, and the order that covers it soonest."""

import heapq
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from patterns.mining.algorithms.corpus import Corpus, Ints, Mask, Pattern, run_starts, sort_pairs

Footprints = Mapping[Pattern, Ints]

GOALS = (0.25, 0.5, 0.75, 0.9, 1.0)  # Shares of what a whole queue adds.
_CURVE_POINTS = 150


def find_footprints(corpus: Corpus, patterns: Iterable[Pattern]) -> dict[Pattern, Ints]:
    """For each pattern, of any length, the positions of the tokens inside its occurrences.

    The patterns form a trie, which all positions of the corpus descend together.
    """
    numbers = {word: number for number, word in enumerate(corpus.vocabulary)}
    footprints: dict[Pattern, Ints] = dict.fromkeys(patterns, np.empty(0, np.int32))
    alive = [(0, p) for p in footprints if p and all(word in numbers for word in p)]
    positions: Ints = np.arange(len(corpus.tokens), dtype=np.int32)
    nodes = np.zeros(len(positions), np.int32)
    depth = 0
    while alive and len(positions):
        wanted = [node * len(numbers) + numbers[pattern[depth]] for node, pattern in alive]
        edges, children = np.unique(wanted, return_inverse=True)
        fits = corpus.room[positions] > depth
        positions = positions[fits]
        keys = nodes[fits].astype(np.int64) * len(numbers) + corpus.tokens[positions + depth]
        keys, positions = sort_pairs(keys, positions)
        lows, highs = np.searchsorted(keys, edges), np.searchsorted(keys, edges, side="right")
        depth += 1
        reached = list(zip(children.tolist(), (pattern for _, pattern in alive), strict=True))
        for node, pattern in reached:
            if len(pattern) == depth:
                footprints[pattern] = _spread(positions[lows[node] : highs[node]], depth)
        alive = [(node, pattern) for node, pattern in reached if len(pattern) > depth]
        parents = sorted({node for node, _ in alive})
        positions = np.concatenate(
            [positions[:0], *(positions[lows[n] : highs[n]] for n in parents)]
        )
        nodes = np.repeat(np.array(parents, np.int32), (highs - lows)[parents])
    return footprints


def cover(covered: Mask, patterns: Iterable[Pattern], footprints: Footprints) -> list[int]:
    """Mark each pattern's tokens in `covered`, and return how many were new for each."""
    gains = []
    for pattern in patterns:
        gains.append(_gain(covered, footprints[pattern]))
        covered[footprints[pattern]] = True
    return gains


def by_new_text(
    worths: Mapping[Pattern, float], footprints: Footprints, weights: Ints
) -> list[Pattern]:
    """Always next the pattern whose worth × the weight of its new tokens is greatest.

    Ties keep the given order. A gain can only fall, so a stale one is an upper bound and only
    the leader is recounted.
    """
    patterns, left = list(worths), weights.copy()

    def gain_of(pattern: Pattern) -> float:
        return worths[pattern] * int(left[footprints[pattern]].sum())

    heap = [(-gain_of(pattern), index) for index, pattern in enumerate(patterns)]
    heapq.heapify(heap)
    order = []
    while heap:
        bound, index = heap[0]
        if (gain := gain_of(patterns[index])) < -bound:
            heapq.heapreplace(heap, (-gain, index))
        else:
            heapq.heappop(heap)
            left[footprints[patterns[index]]] = 0
            order.append(patterns[index])
    return order


def patterns_needed(gains: Sequence[int], tokens: int) -> int:
    """How many patterns from the front of an order it takes to add this many tokens."""
    return int(np.searchsorted(np.cumsum([0, *gains]), tokens))


def compare_orders(
    orders: Mapping[str, Sequence[Pattern]], footprints: Footprints, covered: Mask
) -> dict[str, Any]:
    """For orders of the same patterns: tokens covered against patterns translated."""
    gains = {name: cover(covered.copy(), order, footprints) for name, order in orders.items()}
    any_gains = next(iter(gains.values()))
    before, added = int(np.count_nonzero(covered)), sum(any_gains)
    # Closer together at the start, where the curves bend.
    stops = np.unique((np.linspace(0, 1, _CURVE_POINTS) ** 2 * len(any_gains)).astype(int))
    goals = sorted({math.ceil(added * share) for share in GOALS} - {0})
    return {
        "approved": before,
        "reachable": before + added,
        "curves": {
            name: np.column_stack([stops, np.cumsum([before, *own])[stops]]).tolist()
            for name, own in gains.items()
        },
        "needed": [
            {"tokens": before + goal}
            | {name: patterns_needed(own, goal) for name, own in gains.items()}
            for goal in goals
        ],
    }


def _gain(covered: Mask, footprint: Ints) -> int:
    return len(footprint) - int(np.count_nonzero(covered[footprint]))


def _spread(starts: Ints, length: int) -> Ints:
    positions = (starts[:, None] + np.arange(length, dtype=np.int32)).ravel()
    positions.sort()
    return positions[run_starts(positions)]  # Occurrences can overlap.
