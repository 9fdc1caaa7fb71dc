"""Counting 2- to 5-grams beside `collections.Counter`, from the same lists of tokens."""

import argparse
import gc
from collections import Counter

import numpy as np

from benchmarks.common import timed
from benchmarks.mining_corpus import sentences
from patterns.mining.algorithms.corpus import ORDERS, Corpus, Pattern
from patterns.mining.algorithms.counting import Ngrams, count_ngrams
from terminology.starter import starter_tagger


def with_counter(tokens: list[list[str]]) -> Counter[Pattern]:
    counts: Counter[Pattern] = Counter()
    for sentence in tokens:
        tails = [sentence[start:] for start in range(max(ORDERS))]
        for order in ORDERS:
            counts.update(zip(*tails[:order], strict=False))
    return counts


def with_medsum(tokens: list[list[str]]) -> tuple[Corpus, list[Ngrams]]:
    corpus = Corpus.from_sentences(tokens)
    return corpus, list(count_ngrams(corpus, np.arange(len(tokens)) // 20))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--one-in", type=int, default=15, help="take every Nth document")
    tagger = starter_tagger()
    tokens = [tagger.tag(text).keys for text in sentences(arguments.parse_args().one_in)]
    gc.disable()  # Collections would slow Counter alone.
    baseline, ours = [], []
    for _ in range(3):
        with timed() as timing:
            expected = with_counter(tokens)
        baseline.append(timing)
        with timed() as timing:
            corpus, orders = with_medsum(tokens)
        ours.append(timing)
    found = {
        pattern: count
        for grams in orders
        for pattern, count in zip(grams.patterns(corpus), grams.counts.tolist(), strict=True)
    }
    if found != expected:
        raise SystemExit("The counts differ.")
    slow, fast = (min(timing.cpu for timing in timings) for timings in (baseline, ours))
    print(f"{len(corpus.tokens):,} tokens, {len(found):,} distinct n-grams, all counts equal")
    print(f"Counter {slow:.2f} s, MedSum {fast:.2f} s of CPU: {slow / fast:.1f} times as fast")


if __name__ == "__main__":
    main()
