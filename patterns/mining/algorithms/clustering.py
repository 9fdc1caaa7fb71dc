"""Step (e): clusters of same-order patterns that agree in all positions but one.

Two such patterns share a frame, the pattern with one position blanked. Grouping by frame finds
every link in n look-ups a pattern, with no comparison of pairs.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from patterns.mining.algorithms.corpus import Pattern

Frame = tuple[Pattern, Pattern]  # What stands before and after the blank.
Cluster = list[Pattern]
Counts = Mapping[Pattern, int]


def single_link(counts: Counts) -> list[Cluster]:
    """The paper's method: whatever a chain of links joins is one cluster."""
    members = _members_by_frame(counts)
    seen: set[Pattern] = set()
    clusters = []
    for seed in counts:
        if seed in seen:
            continue
        seen.add(seed)
        cluster = [seed]
        for pattern in cluster:  # Grows as neighbours are found.
            for frame in _frames(pattern):
                neighbours = [other for other in members.pop(frame, ()) if other not in seen]
                seen.update(neighbours)
                cluster += neighbours
        clusters.append(cluster)
    return _ranked(clusters, counts)


def shared_frame(counts: Counts) -> list[Cluster]:
    """Clusters that cannot chain: any two members differ in the same one position.

    The frame with the most occurrences left takes its patterns, again and again.
    """
    members = _members_by_frame(counts)
    free = set(counts)
    heap = [(-_total(group, counts), frame) for frame, group in members.items() if len(group) > 1]
    heapq.heapify(heap)
    clusters = []
    while heap:
        weight, frame = heapq.heappop(heap)
        group = members[frame] = [pattern for pattern in members[frame] if pattern in free]
        if len(group) < 2:
            continue
        if (left := _total(group, counts)) < -weight:
            heapq.heappush(heap, (-left, frame))
        else:
            clusters.append(group)
            free.difference_update(group)
    return _ranked(clusters + [[pattern] for pattern in free], counts)


def round_robin(clusters: Iterable[Cluster]) -> list[Pattern]:
    """Each cluster's first pattern, then each one's second, and so on."""
    places = [
        (turn, rank, pattern)
        for rank, cluster in enumerate(clusters)
        for turn, pattern in enumerate(cluster)
    ]
    return [pattern for _, _, pattern in sorted(places)]


def in_rounds(clusters: Iterable[Cluster], ranked: Sequence[Pattern], size: int) -> list[Pattern]:
    """The first `size` patterns, round-robin across their clusters; then the next `size`.

    One round-robin over everything would put each cluster of one before a large cluster's second.
    """
    cluster_of = {pattern: rank for rank, cluster in enumerate(clusters) for pattern in cluster}
    order = []
    for start in range(0, len(ranked), size):
        members = defaultdict(list)
        for pattern in ranked[start : start + size]:
            members[cluster_of[pattern]].append(pattern)
        order += round_robin(members.values())
    return order


def by_frequency(patterns: Iterable[Pattern], counts: Counts) -> list[Pattern]:
    return sorted(patterns, key=lambda pattern: (-counts[pattern], pattern))


def _frames(pattern: Pattern) -> Iterator[Frame]:
    return ((pattern[:blank], pattern[blank + 1 :]) for blank in range(len(pattern)))


def _members_by_frame(patterns: Iterable[Pattern]) -> dict[Frame, list[Pattern]]:
    members = defaultdict(list)
    for pattern in patterns:
        for frame in _frames(pattern):
            members[frame].append(pattern)
    return members


def _total(patterns: Iterable[Pattern], counts: Counts) -> int:
    return sum(counts[pattern] for pattern in patterns)


def _ranked(clusters: Iterable[Cluster], counts: Counts) -> list[Cluster]:
    ordered = (by_frequency(cluster, counts) for cluster in clusters)
    return sorted(ordered, key=lambda cluster: (-_total(cluster, counts), cluster[0]))
