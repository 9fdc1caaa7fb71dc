import numpy as np

from patterns.mining.algorithms.corpus import Corpus
from patterns.mining.algorithms.text_coverage import (
    by_new_text,
    cover,
    find_footprints,
    patterns_needed,
)
from tests.unit.mining.random_corpora import ngrams, random_counts, random_sentences


def footprint(sentences, gram):
    positions, start = set(), 0
    for sentence in sentences:
        for offset, found in enumerate(ngrams(sentence, len(gram))):
            if found == gram:
                positions.update(range(start + offset, start + offset + len(gram)))
        start += len(sentence)
    return positions


def test_footprints_of_any_length_equal_brute_force():
    for seed in range(30):
        sentences = random_sentences(seed)
        grams = [*random_counts(seed, 0.1), ("DRUG",), ("DRUG",) * 7, ("DRUG", "unseen")]
        found = find_footprints(Corpus.from_sentences(sentences), grams)
        for gram in grams:
            assert found[gram].tolist() == sorted(footprint(sentences, gram))


def test_the_order_is_the_plain_greedy_one_given_what_is_approved():
    for seed in range(30):
        sentences = random_sentences(seed)
        corpus = Corpus.from_sentences(sentences)
        grams = list(random_counts(seed, 0.1))
        approved, waiting = grams[:2], grams[2:]
        prints = {gram: footprint(sentences, gram) for gram in grams}
        done = set().union(*(prints[gram] for gram in approved))
        expected, gains, left = [], [], list(waiting)
        while left:
            best = max(left, key=lambda gram: len(prints[gram] - done))
            left.remove(best)
            expected.append(best)
            gains.append(len(prints[best] - done))
            done |= prints[best]

        footprints = find_footprints(corpus, grams)
        covered = np.zeros(len(corpus.tokens), bool)
        cover(covered, approved, footprints)
        assert by_new_text(dict.fromkeys(waiting, 1), footprints, ~covered) == expected
        assert cover(covered, expected, footprints) == gains


def test_worth_and_weight_decide_and_an_overlap_waits():
    corpus = Corpus.from_sentences([["a", "b", "c"], ["x", "y"], ["x", "y"], ["p", "q"]])
    ab, abc, xy, pq = ("a", "b"), ("a", "b", "c"), ("x", "y"), ("p", "q")
    worths, weights = {ab: 1, xy: 1, pq: 0.5, abc: 1}, np.repeat([10, 1, 1, 10], corpus.lengths)
    assert by_new_text(worths, find_footprints(corpus, worths), weights) == [abc, pq, xy, ab]


def test_patterns_needed():
    assert [patterns_needed([5, 0, 3], tokens) for tokens in (0, 1, 5, 6, 8)] == [0, 1, 1, 3, 3]
