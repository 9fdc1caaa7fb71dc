"""Which pairs train a model, which tune it, and which judge it."""

from collections.abc import Iterable
from typing import NamedTuple

from translation.learning.template import text_key
from translation.pieces import Pair

_SHARES = 10
MOST_HELD_OUT = 300


class Split(NamedTuple):
    training: list[Pair]
    tuning: list[Pair]
    judging: list[Pair]


def split(pairs: Iterable[Pair]) -> Split:
    """Hold out a tenth to tune and a tenth to judge, each up to its first 300 sentences.

    The English decides, so a sentence keeps its part as more pairs come, and so do its repeats.
    """
    training = []
    held: tuple[dict[str, Pair], ...] = ({}, {})
    for pair in pairs:
        key = text_key(pair.en)
        share = int(key, 16) % _SHARES
        if share < len(held) and (key in held[share] or len(held[share]) < MOST_HELD_OUT):
            held[share][key] = pair
        else:
            training.append(pair)
    return Split(training, list(held[0].values()), list(held[1].values()))
