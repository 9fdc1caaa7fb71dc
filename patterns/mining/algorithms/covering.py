"""Step (d): a pattern is covered by a longer one that it makes up with another constituent."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from patterns.mining.algorithms.corpus import Pattern


class Cover(NamedTuple):
    whole: Pattern
    start: int  # Of the part within the whole.
    part: Pattern


def find_covers(patterns: Collection[Pattern]) -> Iterator[Cover]:
    """Every way that a pattern splits into two halves, each a pattern or a single token.

    The paper's Table 7 shows 4=2+2, 5=2+3 and 5=3+2. Its Table 9 also loses 4-grams, which
    only 5=4+1 and 5=1+4 can cover, so one token counts as complete.
    """
    known = set(patterns)
    for whole in patterns:
        for cut in range(1, len(whole)):
            halves = [(0, whole[:cut]), (cut, whole[cut:])]
            if all(len(half) == 1 or half in known for _, half in halves):
                yield from (Cover(whole, start, half) for start, half in halves if len(half) > 1)
