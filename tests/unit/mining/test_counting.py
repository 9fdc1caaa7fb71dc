import random
from collections import Counter

import numpy as np
import pytest

from patterns.mining.algorithms.corpus import Corpus, sort_pairs
from patterns.mining.algorithms.counting import count_ngrams
from tests.unit.mining.random_corpora import ngrams, pattern, random_sentences


def counted(sentences, summaries, min_count):
    corpus = Corpus.from_sentences(sentences)
    found, distinct = {}, {}
    for grams in count_ngrams(corpus, np.array(summaries), min_count):
        distinct[grams.order] = grams.distinct
        figures = zip(grams.counts, grams.summary_counts, strict=True)
        found.update(zip(grams.patterns(corpus), figures, strict=True))
    return found, distinct


@pytest.mark.parametrize("min_count", [1, 2, 5])
def test_counts_equal_brute_force(min_count):
    for seed in range(60):
        sentences = random_sentences(seed)
        summaries = sorted(random.Random(seed).choices(range(8), k=len(sentences)))
        seen = [
            (gram, summary)
            for sentence, summary in zip(sentences, summaries, strict=True)
            for order in (2, 3, 4, 5)
            for gram in ngrams(sentence, order)
        ]
        counts = Counter(gram for gram, _ in seen)
        summary_counts = Counter(gram for gram, _ in set(seen))

        found, distinct = counted(sentences, summaries, min_count)

        assert found == {g: (n, summary_counts[g]) for g, n in counts.items() if n >= min_count}
        assert distinct == {n: sum(len(gram) == n for gram in counts) for n in (2, 3, 4, 5)}


def test_the_papers_pattern_is_counted_and_nothing_crosses_sentences():
    sentences = [pattern("SURGERY was performed on DATE")] * 4
    found, _ = counted(sentences, [1, 1, 2, 3], 1)
    assert found[sentences[0]] == (4, 3)
    assert pattern("DATE SURGERY") not in found
    assert len(found) == 4 + 3 + 2 + 1


def test_keys_too_wide_to_pack_sort_alike():
    keys, positions = sort_pairs(np.array([2**62, 5, 2**62, 5]), np.array([900, 7, 3, 2]))
    assert keys.tolist() == [5, 5, 2**62, 2**62]
    assert positions.tolist() == [2, 7, 3, 900]


def test_joining_and_taking_keep_sentences():
    parts = [random_sentences(seed) for seed in range(5)]
    sentences = [sentence for part in parts for sentence in part]
    corpus = Corpus.join(map(Corpus.from_sentences, parts))
    chosen = random.Random(0).sample(range(len(sentences)), 30)
    taken = corpus.take(np.array(chosen))
    assert [taken.sentence(i) for i in range(30)] == [sentences[i] for i in chosen]
