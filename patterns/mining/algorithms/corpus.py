"""A corpus as one array of token numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[Any]  # Of any integer width, which NumPy's own types lose track of in arithmetic.
Mask = NDArray[np.bool_]
Pattern = tuple[str, ...]

ORDERS = range(2, 6)


@dataclass(frozen=True)
class Corpus:
    vocabulary: list[str]
    tokens: Ints  # Indexes into the vocabulary, sentence after sentence.
    lengths: Ints  # Of each sentence.

    @classmethod
    def from_sentences(cls, sentences: Sequence[Sequence[str]]) -> "Corpus":
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sentences)), np.int32)
        return cls(list(numbers), tokens, np.fromiter(map(len, sentences), np.int32))

    @classmethod
    def join(cls, parts: Iterable["Corpus"]) -> "Corpus":
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        tokens: list[Ints] = [np.empty(0, np.int32)]
        lengths: list[Ints] = [np.empty(0, np.int32)]
        for part in parts:
            renumbered = np.fromiter(map(numbers.__getitem__, part.vocabulary), np.int32)
            tokens.append(renumbered[part.tokens])
            lengths.append(part.lengths)
        return cls(list(numbers), np.concatenate(tokens), np.concatenate(lengths))

    @cached_property
    def starts(self) -> Ints:
        """The position of each sentence's first token."""
        return np.cumsum(self.lengths, dtype=np.int64) - self.lengths

    @cached_property
    def room(self) -> Ints:
        """For each position, the tokens from there to the end of its sentence."""
        ends = (self.starts + self.lengths).astype(np.int32)
        return np.repeat(ends, self.lengths) - np.arange(len(self.tokens), dtype=np.int32)

    def words(self, start: int, length: int) -> Pattern:
        return tuple(map(self.vocabulary.__getitem__, self.tokens[start : start + length].tolist()))

    def sentence(self, index: int) -> Pattern:
        return self.words(int(self.starts[index]), int(self.lengths[index]))

    def take(self, sentences: Ints) -> "Corpus":
        """These sentences in this order, with only the vocabulary that they use."""
        lengths = self.lengths[sentences]
        shifts = self.starts[sentences] - (np.cumsum(lengths, dtype=np.int64) - lengths)
        positions = np.repeat(shifts, lengths) + np.arange(lengths.sum())
        used, tokens = np.unique(self.tokens[positions], return_inverse=True)
        return Corpus([self.vocabulary[i] for i in used.tolist()], tokens.astype(np.int32), lengths)


def run_starts(values: Ints) -> Mask:
    """True where a value differs from the one before it."""
    starts = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def sort_pairs(keys: Ints, positions: Ints) -> tuple[Ints, Ints]:
    """Sort by key, then by position. Neither may be negative."""
    if not len(keys):
        return keys, positions
    shift = int(positions.max()).bit_length()
    spare = 63 - shift
    if int(keys.max()).bit_length() > spare:
        # Too wide to pack: rank the keys first, which needs no more bits than a position.
        distinct, ranks = np.unique(keys, return_inverse=True)
        ranks, positions = sort_pairs(ranks, positions)
        return distinct[ranks], positions
    # Sorting packed values is several times as fast as sorting indexes.
    packed = keys.astype(np.int64)
    packed <<= shift
    packed |= positions
    packed.sort()
    positions = (packed & ((1 << shift) - 1)).astype(np.int32)
    packed >>= shift
    return packed, positions
