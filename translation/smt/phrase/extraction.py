"""Extracting the phrase pairs that agree with a word alignment (Koehn et al. 2003)."""

from collections.abc import Iterator
from typing import NamedTuple

from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.tables import Alignment

MONOTONE, SWAP, DISCONTINUOUS = range(3)
_MOST_UNALIGNED = 2  # Target tokens that a phrase may take in at each edge.


class Occurrence(NamedTuple):
    source: Tokens
    target: Tokens
    alignment: Alignment
    before: int  # Its orientation to the previous phrase of the target.
    after: int


def extract(
    source: Tokens, target: Tokens, alignment: Alignment, max_length: int
) -> Iterator[Occurrence]:
    height, width = len(source), len(target)
    columns: list[list[int]] = [[] for _ in source]
    first_row, last_row = [height] * width, [-1] * width
    for row, column in alignment:
        columns[row].append(column)
        first_row[column] = min(first_row[column], row)
        last_row[column] = max(last_row[column], row)
    corners = {*alignment, (-1, -1), (height, width)}

    def orientation(column: int, in_order: int, swapped: int) -> int:
        if (in_order, column) in corners:
            return MONOTONE
        return SWAP if (swapped, column) in corners else DISCONTINUOUS

    def widened(edge: int, step: int) -> list[int]:
        edges = [edge]
        while len(edges) <= _MOST_UNALIGNED and 0 <= (edge := edge + step) < width:
            if last_row[edge] >= 0:
                break
            edges.append(edge)
        return edges

    for start in range(height):
        low, high = width, -1
        links: list[tuple[int, int]] = []
        for end in range(start + 1, min(start + max_length, height) + 1):
            for column in columns[end - 1]:
                low, high = min(low, column), max(high, column)
                links.append((end - 1 - start, column))
            if high < 0 or max(last_row[low : high + 1]) >= end:
                continue
            if min(first_row[low : high + 1]) < start:
                break
            for left in widened(low, -1):
                inner = tuple([(row, column - left) for row, column in links])
                before = orientation(left - 1, start - 1, end)
                for right in widened(high, 1):
                    after = orientation(right + 1, end, start - 1)
                    yield Occurrence(
                        source[start:end], target[left : right + 1], inner, before, after
                    )
