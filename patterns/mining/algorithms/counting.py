"""Step (b): exact counts of every 2- to 5-gram within a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from patterns.mining.algorithms.corpus import ORDERS, Corpus, Ints, Pattern, run_starts, sort_pairs


@dataclass(frozen=True)
class Ngrams:
    """The n-grams of one order that reach the minimum count, one array entry each."""

    order: int
    distinct: int  # Of any count.
    counts: Ints
    summary_counts: Ints
    patient_counts: Ints
    positions: Ints  # Every occurrence: the first n-gram's, then the second's, and so on.

    def patterns(self, corpus: Corpus) -> list[Pattern]:
        firsts = self.positions[np.cumsum(self.counts) - self.counts]
        vocabulary = np.array(corpus.vocabulary, dtype=object)
        columns = (vocabulary[corpus.tokens[firsts + offset]] for offset in range(self.order))
        return list(zip(*columns, strict=True))


def count_ngrams(
    corpus: Corpus, summaries: Ints, min_count: int = 1, patients: Ints | None = None
) -> Iterator[Ngrams]:
    """Count each order in turn. `summaries` names each sentence's; equal ones must be adjacent.

    So does `patients`; without it, each summary is another patient's.
    An n-gram is the number of its (n-1)-gram and one more token, so a sort groups equal ones
    with no hashing and no collisions.
    """
    summary_at = np.repeat(summaries.astype(np.int32), corpus.lengths)
    patient_at = (
        summary_at if patients is None else np.repeat(patients.astype(np.int32), corpus.lengths)
    )
    positions: Ints = np.arange(len(corpus.tokens), dtype=np.int32)
    prefixes = corpus.tokens
    unique_room: Ints = np.empty(0, np.int32)
    for order in ORDERS:
        fits = corpus.room[positions] >= order
        positions = positions[fits]
        keys = prefixes[fits].astype(np.int64)
        keys *= len(corpus.vocabulary)
        keys += corpus.tokens[positions + (order - 1)]
        keys, positions = sort_pairs(keys, positions)
        is_first = run_starts(keys)
        del keys
        firsts = np.flatnonzero(is_first)
        counts = np.diff(firsts, append=len(positions)).astype(np.int32)
        is_first |= run_starts(patient_at[positions])
        patient_counts = np.add.reduceat(is_first, firsts, dtype=np.int32)
        is_first |= run_starts(summary_at[positions])
        summary_counts = np.add.reduceat(is_first, firsts, dtype=np.int32)
        frequent = counts >= min_count
        yield Ngrams(
            order,
            len(counts) + int(np.count_nonzero(unique_room >= order)),
            counts[frequent],
            summary_counts[frequent],
            patient_counts[frequent],
            positions[np.repeat(frequent, counts)],
        )
        if min_count > 1:
            # What extends an n-gram seen once is seen once: it needs no sorting to be counted.
            repeated = counts > 1
            unique_room = np.concatenate([unique_room, corpus.room[positions[firsts[~repeated]]]])
            positions, counts = positions[np.repeat(repeated, counts)], counts[repeated]
        prefixes = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
