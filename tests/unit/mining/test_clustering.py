from itertools import combinations

from patterns.mining.algorithms.clustering import in_rounds, round_robin, shared_frame, single_link
from tests.unit.mining.random_corpora import pattern, random_counts


def linked(one, other):
    return len(one) == len(other) and sum(a != b for a, b in zip(one, other, strict=True)) <= 1


def test_single_link_equals_comparing_all_pairs():
    for seed in range(40):
        counts = random_counts(seed)
        cluster_of = {gram: frozenset([gram]) for gram in counts}
        for one, other in combinations(counts, 2):
            if linked(one, other):
                merged = cluster_of[one] | cluster_of[other]
                cluster_of.update(dict.fromkeys(merged, merged))
        assert sorted(map(sorted, single_link(counts))) == sorted(
            map(sorted, set(cluster_of.values()))
        )


def test_the_papers_cluster_is_one_and_served_in_turns():
    counts = {
        pattern("he received SURGERY on DATE"): 9,
        pattern("he received TEST on DATE"): 3,
        pattern("he underwent SURGERY on DATE"): 5,
        pattern("he underwent TEST on DATE"): 1,
        pattern("SURGERY was performed on DATE"): 12,
        pattern("TEST was performed on DATE"): 2,
        pattern("under the impression of DIAGNOSIS"): 13,
    }
    clusters = single_link(counts)
    assert [[counts[gram] for gram in cluster] for cluster in clusters] == [
        [9, 5, 3, 1],
        [12, 2],
        [13],
    ]
    assert [counts[gram] for gram in round_robin(clusters)] == [9, 12, 13, 5, 2, 3, 1]


def test_shared_frames_break_the_chain_that_single_link_follows():
    counts = {pattern(text): 1 for text in ("on DATE", "since DATE", "since then", "until then")}
    assert len(single_link(counts)) == 1
    assert [len(cluster) for cluster in shared_frame(counts)] == [2, 2]


def test_shared_frames_partition_and_link_every_pair():
    for seed in range(40):
        counts = random_counts(seed)
        clusters = shared_frame(counts)
        assert sorted(gram for cluster in clusters for gram in cluster) == sorted(counts)
        assert all(linked(*pair) for cluster in clusters for pair in combinations(cluster, 2))
        alone = [cluster[0] for cluster in clusters if len(cluster) == 1]
        assert not any(linked(*pair) for pair in combinations(alone, 2))


def test_clusters_do_not_depend_on_the_order_of_input():
    for seed in range(20):
        counts = random_counts(seed)
        for method in (single_link, shared_frame):
            assert method(counts) == method(dict(reversed(counts.items())))


def test_gain_decides_the_round_and_clusters_take_turns_within_it():
    a1, a2, a3, b1, b2 = [("a", "1"), ("a", "2"), ("a", "3"), ("b", "x"), ("b", "y")]
    ranked = [a2, a3, b1, b2, a1]
    assert in_rounds([[a1, a2, a3], [b1, b2]], ranked, size=3) == [a2, b1, a3, b2, a1]
