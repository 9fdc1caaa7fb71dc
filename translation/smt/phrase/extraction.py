"""Extracting the phrase pairs that agree with a word alignment (Koehn et al. 2003).

The whole corpus lies in flat arrays, so all the phrases of one length are found at once.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from translation.smt.phrase.hmm import Integers
from translation.smt.phrase.tables import Alignment

MONOTONE, SWAP, DISCONTINUOUS = range(3)
_MOST_UNALIGNED = 2  # Target tokens that a phrase may take in at each edge.


class Text:
    """One language's sentences, end to end."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self.tokens = tuple(chain.from_iterable(sentences))
        numbers = {token: number for number, token in enumerate(dict.fromkeys(self.tokens))}
        self.vocabulary = list(numbers)
        self.numbers = np.fromiter(map(numbers.__getitem__, self.tokens), np.int64)
        lengths = np.fromiter(map(len, sentences), np.int64)
        self.bounds = np.concatenate([[0], lengths.cumsum()])
        # Where each token's sentence starts and ends.
        self.starts = np.repeat(self.bounds[:-1], lengths)
        self.ends = np.repeat(self.bounds[1:], lengths)


class AlignedText:
    def __init__(self, source: Text, target: Text, alignments: Sequence[Alignment]) -> None:
        self.source, self.target = source, target
        links = np.fromiter(chain.from_iterable(chain.from_iterable(alignments)), np.int64)
        sentences = np.repeat(np.arange(len(alignments)), [len(each) for each in alignments])
        rows, columns = (
            links[::2] + source.bounds[sentences],
            links[1::2] + target.bounds[sentences],
        )
        self._cells = np.sort(rows * len(target.tokens) + columns)
        self.rows, self.columns = np.divmod(self._cells, len(target.tokens))
        # How many links come before each token.
        self.before_row = running(np.bincount(rows, minlength=len(source.tokens)))
        self.before_column = running(np.bincount(columns, minlength=len(target.tokens)))

    def is_linked(self, rows: Integers, columns: Integers) -> Integers:
        cells = rows * len(self.target.tokens) + columns
        found = np.searchsorted(self._cells, cells).clip(max=len(self._cells) - 1)
        return self._cells[found] == cells


class Occurrences(NamedTuple):
    """Each stop is the position after the last."""

    starts: Integers
    stops: Integers
    lefts: Integers
    rights: Integers
    before: Integers  # The orientation to the previous phrase of the target.
    after: Integers


def running(values: np.ndarray) -> np.ndarray:
    """The sum of the values before each position, and then of them all."""
    return np.concatenate([np.zeros(1, values.dtype), values.cumsum()])


def extract(text: AlignedText, max_length: int, sentences: int) -> Occurrences:
    """From the first so many `sentences`."""
    source, target = text.source, text.target
    first, last = np.full(len(source.tokens), len(target.tokens)), np.full(len(source.tokens), -1)
    np.minimum.at(first, text.rows, text.columns)
    np.maximum.at(last, text.rows, text.columns)
    starts = np.arange(source.bounds[sentences])
    low, high, found = first[starts], last[starts], []
    for length in range(1, max_length + 1):
        fits = starts + length <= source.ends[starts]
        starts = starts[fits]
        low = np.minimum(low[fits], first[starts + length - 1])
        high = np.maximum(high[fits], last[starts + length - 1])
        links = text.before_row[starts + length] - text.before_row[starts]
        # No link of its Chinese may lead outside it.
        agrees = (links > 0) & (links == text.before_column[high + 1] - text.before_column[low])
        found.append(np.stack([starts, starts + length, low, high + 1])[:, agrees])
    starts, stops, lefts, rights = _widened(text, np.concatenate(found, axis=1))
    return Occurrences(
        starts, stops, lefts, rights, *_orientations(text, starts, stops, lefts, rights)
    )


def _widened(text: AlignedText, spans: Integers) -> Integers:
    target = text.target
    is_loose = np.append(np.diff(text.before_column) == 0, False)
    for edge, step in ((2, -1), (3, 1)):
        found = [spans]
        for _ in range(_MOST_UNALIGNED):
            lefts, rights = found[-1][2:]
            if step < 0:
                may_grow = (lefts > target.starts[lefts]) & is_loose[lefts - 1]
            else:
                may_grow = (rights < target.ends[lefts]) & is_loose[rights]
            found.append(found[-1][:, may_grow])
            found[-1][edge] += step
        spans = np.concatenate(found, axis=1)
    return spans


def _orientations(
    text: AlignedText, starts: Integers, stops: Integers, lefts: Integers, rights: Integers
) -> tuple[Integers, Integers]:
    def orientation(
        is_edge: Integers, both_edges: Integers, column: Integers, ahead: Integers, back: Integers
    ) -> Integers:
        in_order = np.where(is_edge, both_edges, text.is_linked(ahead, column))
        swapped = ~is_edge & text.is_linked(back, column)
        return np.where(in_order, MONOTONE, np.where(swapped, SWAP, DISCONTINUOUS))

    source, target = text.source, text.target
    opens, closes = lefts == target.starts[lefts], rights == target.ends[lefts]
    return (
        orientation(opens, starts == source.starts[starts], lefts - 1, starts - 1, stops),
        orientation(closes, stops == source.ends[starts], rights, stops, starts - 1),
    )
