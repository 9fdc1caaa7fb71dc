from itertools import product

import pytest

from patterns.mining.algorithms.covering import Cover, find_covers
from tests.unit.mining.random_corpora import pattern, random_counts


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("SURGERY was performed", "on DATE"),
        ("BODY SURGERY", "on DATE"),
        ("local finding", "showed left DIAGNOSIS"),
        ("elevated TEST level", "was noted"),
    ],
)
def test_the_papers_relations(first, second):
    first, second = pattern(first), pattern(second)
    whole = first + second
    assert list(find_covers([whole, first, second])) == [
        Cover(whole, 0, first),
        Cover(whole, len(first), second),
    ]


def test_a_part_is_not_covered_when_the_rest_is_no_constituent():
    assert not list(find_covers([pattern("SURGERY was performed on DATE"), pattern("on DATE")]))


def test_one_more_token_covers_a_four_gram():
    part = pattern("received SURGERY on DATE")
    whole = ("PRONOUN", *part)
    assert list(find_covers([whole, part])) == [Cover(whole, 1, part)]


def test_covers_equal_brute_force():
    total = 0
    for seed in range(40):
        patterns = set(random_counts(seed))
        pieces = patterns | {(word,) for gram in patterns for word in gram}
        expected = set()
        for first, second in product(pieces, repeat=2):
            if (whole := first + second) in patterns:
                expected |= {Cover(whole, 0, first), Cover(whole, len(first), second)}
        expected = [cover for cover in expected if cover.part in patterns]
        assert sorted(find_covers(patterns)) == sorted(expected)
        total += len(expected)
    assert total > 500
