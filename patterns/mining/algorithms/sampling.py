"""Step (c): each pattern's sample sentences, and the least parsing that judges them."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from patterns.mining.algorithms.corpus import Corpus, Ints, Mask, Pattern, run_starts, sort_pairs

SAMPLE_SIZE = 10  # The paper's m.
MAX_SENTENCE_TOKENS = 150  # A longer one is a table or a run-on list, and slow to parse.
BATCH_SENTENCES = 128

# A parse has a byte for each token, whose bit n is set if a constituent of n tokens starts there.
Parse = bytes


class Samples(NamedTuple):
    """One entry for each sampled occurrence of a pattern."""

    patterns: Ints
    ranks: Ints  # Of the sentence, in the shared order.
    offsets: Ints  # Within the sentence.

    def where(self, chosen: Mask | Ints | slice) -> "Samples":
        return Samples(self.patterns[chosen], self.ranks[chosen], self.offsets[chosen])


def lottery_number(text: str, seed: int) -> int:
    """A sentence's place in the shared random order.

    It depends on the text alone, so copies of a sentence share one place, and a corpus that
    has grown keeps most of its samples, and with them most of its cached parses.
    """
    digest = hashlib.blake2b(f"{seed}:{text}".encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


class SharedOrder:
    """The distinct sentences in one random order. A pattern's sample is its first few there."""

    def __init__(self, corpus: Corpus, lottery_numbers: Ints) -> None:
        _, shuffled = np.unique(lottery_numbers, return_index=True)
        too_long = corpus.lengths[shuffled] > MAX_SENTENCE_TOKENS
        self.sentences = np.concatenate([shuffled[~too_long], shuffled[too_long]])
        # A place is a token's position in the reordered corpus, or -1 in a sentence's copies.
        lengths = corpus.lengths[self.sentences]
        self._starts = np.cumsum(lengths, dtype=np.int64) - lengths
        self._rank_at = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        places = np.arange(len(self._rank_at), dtype=np.int32)
        shifts = (corpus.starts[self.sentences] - self._starts).astype(np.int32)
        self._places = np.full(len(corpus.tokens), -1, np.int32)
        self._places[places + shifts[self._rank_at]] = places

    def sample(self, counts: Ints, positions: Ints, size: int = SAMPLE_SIZE) -> Samples:
        """Each pattern's occurrences in its first `size` sentences, by pattern and then rank."""
        patterns: Ints = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        places: Ints = self._places[positions]
        patterns, places = sort_pairs(patterns[places >= 0], places[places >= 0])
        ranks = self._rank_at[places]
        new_pattern = run_starts(patterns)
        seen = np.cumsum(new_pattern | run_starts(ranks), dtype=np.int32)
        chosen = seen - np.maximum.accumulate(np.where(new_pattern, seen, 0)) < size
        ranks = ranks[chosen]
        offsets = places[chosen] - self._starts[ranks]
        return Samples(patterns[chosen].astype(np.int32), ranks, offsets.astype(np.int32))


def find_constituents(
    sentences: Corpus,
    samples: Samples,
    orders: Ints,
    parse: Callable[[Sequence[Pattern]], Sequence[Parse]],
    proven: Ints,
) -> Ints:
    """The patterns, besides those `proven`, that are a constituent in one of their samples.

    `samples` is sorted by rank, which indexes `sentences`; `orders` has an entry for each sample.
    A sentence is parsed only while some pattern in it is still unproven.
    """
    found = [np.empty(0, np.int32)]
    waiting = np.flatnonzero(~np.isin(samples.patterns, proven))
    while len(waiting):
        ranks = np.unique(samples.ranks[waiting])[:BATCH_SENTENCES]
        in_batch = samples.ranks[waiting] <= ranks[-1]
        asked, waiting = waiting[in_batch], waiting[~in_batch]
        parses = parse([sentences.sentence(rank) for rank in ranks.tolist()])
        lengths = sentences.lengths[ranks]
        starts = (np.cumsum(lengths) - lengths)[np.searchsorted(ranks, samples.ranks[asked])]
        bits = np.frombuffer(b"".join(parses), np.uint8)[starts + samples.offsets[asked]]
        found.append(np.unique(samples.patterns[asked][(bits >> orders[asked]) & 1 == 1]))
        waiting = waiting[~np.isin(samples.patterns[waiting], found[-1])]
    return np.concatenate(found)
