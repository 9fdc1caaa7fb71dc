"""Cutting a long sentence, so that time and memory grow only in line with its length."""

from collections.abc import Container, Iterator, Sequence

LONGEST_STRETCH = 60
_SHORTEST_STRETCH = 20
_GOOD_ENDS = {".": 4, ";": 4, ":": 3, ",": 2, ",~": 1, ")": 1}


def stretches(tokens: Sequence[str], glued: Container[int] = ()) -> Iterator[range]:
    """Each ends at the strongest pause within reach, and never before a position of `glued`."""
    start = 0
    while len(tokens) - start > LONGEST_STRETCH:
        within = range(start + _SHORTEST_STRETCH, start + LONGEST_STRETCH + 1)
        gaps = [(_GOOD_ENDS.get(tokens[gap - 1], 0), gap) for gap in within if gap not in glued]
        further = (gap for gap in range(within.stop, len(tokens)) if gap not in glued)
        stop = max(gaps)[1] if gaps else next(further, len(tokens))
        yield range(start, stop)
        start = stop
    if start < len(tokens):
        yield range(start, len(tokens))
