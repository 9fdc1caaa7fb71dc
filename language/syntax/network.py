"""A small recurrent network that reads a sentence's words, run with NumPy.

It gives each word a state that sums up its context, and from that its Penn Treebank tag, the
word that it depends on and its role there. `benchmarks/syntax_model` trains it.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from language import DATA
from language.syntax.dependencies import best_heads
from language.syntax.inflection import plain_verb
from language.syntax.words import Word

Matrix = NDArray[np.float32]

NETWORK_FILE = DATA / "syntax" / "network.npz"
LAYERS = 2
_BATCH_WORDS = 4096


class Reading(NamedTuple):
    states: Matrix  # A row for each word.
    tags: list[str]
    roles: list[str]
    heads: list[int]  # The word that each depends on. A root is its own head.
    sureness: list[float]  # The probability of each word's likeliest head.


def word_traits(words: Sequence[Word], text: str) -> Iterator[tuple[str, ...]]:
    """What the network is told of each word, with the article or hyphen that stood before it."""
    end = 0
    for word in words:
        gap = text[end : word.start].strip().lower()
        written = text[word.start : word.end] if word.slot is None or word.slot.standing else ""
        yield _traits(word.token, written, gap, end == 0)
        end = word.end


@lru_cache(maxsize=1 << 16)
def _traits(token: str, written: str, gap: str, is_first: bool) -> tuple[str, ...]:
    last = (written.lower().split() or [token])[-1]
    case = "upper" if written.isupper() else "title" if written[:1].isupper() else "lower"
    return (
        f"token {token}",
        f"stem {plain_verb(last)}",
        f"ending {last[-3:]}",
        f"end {last[-2:]} {token[0] == '@'}",
        f"shape {case} {gap[-3:]} {is_first}",
    )


class Network:
    def __init__(self) -> None:
        self.name = hashlib.sha256(NETWORK_FILE.read_bytes()).hexdigest()[:12]
        with np.load(NETWORK_FILE) as stored:
            arrays = dict(stored)
        self._rows = {trait: row for row, trait in enumerate(arrays.pop("traits").tolist())}
        self._tags, self._roles = arrays.pop("tags"), arrays.pop("roles")
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}

    def read(self, sentences: Sequence[Sequence[tuple[str, ...]]]) -> list[Reading]:
        """Sentences of one length are read together, which is several times quicker."""
        width = len(self._weights["tag"])
        readings = [Reading(np.zeros((0, width), np.float32), [], [], [], [])] * len(sentences)
        for batch in alike_in_length([len(each) for each in sentences]):
            rows = [
                [[self._rows.get(trait, 0) for trait in word] for word in sentences[index]]
                for index in batch
            ]
            for index, reading in zip(batch, self._read(np.array(rows)), strict=True):
                readings[index] = reading
        return readings

    def _read(self, rows: NDArray[np.intp]) -> Iterator[Reading]:
        weights = self._weights
        states = weights["embedding"][rows.transpose(2, 1, 0)].sum(axis=0)
        for layer in range(LAYERS):
            states = _both_ways(
                states, *(weights[f"{name}{layer}"] for name in ("in", "on", "add"))
            )
        states = np.ascontiguousarray(states.transpose(1, 0, 2))
        tags = self._tags[(states @ weights["tag"] + weights["tag_bias"]).argmax(axis=2)]
        roles = self._roles[(states @ weights["role"] + weights["role_bias"]).argmax(axis=2)]
        child, head = np.split(states @ weights["arc"] + weights["arc_bias"], 2, axis=2)
        places, reach = np.arange(rows.shape[1]), len(weights["arc_distance"]) // 2
        apart = (places - places[:, None]).clip(-reach, reach) + reach
        arcs = child @ head.transpose(0, 2, 1) + weights["arc_distance"][apart, 0]
        sureness = 1 / np.exp(arcs - arcs.max(axis=2, keepdims=True)).sum(axis=2)
        heads = map(best_heads, arcs, arcs.argmax(axis=2).tolist())
        return map(Reading, states, tags.tolist(), roles.tolist(), heads, sureness.tolist())


def alike_in_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Batches of the indexes of equal lengths, leaving out the empty."""
    by_length = defaultdict(list)
    for index, length in enumerate(lengths):
        by_length[length].append(index)
    by_length.pop(0, None)
    for length, indexes in by_length.items():
        size = max(_BATCH_WORDS // length, 1)
        yield from (indexes[start : start + size] for start in range(0, len(indexes), size))


def _both_ways(inputs: Matrix, entering: Matrix, carrying: Matrix, bias: Matrix) -> Matrix:
    """An LSTM layer over (position, sentence, feature), forward and backward at once.

    The gates' weights are stored halved, so that one tanh serves for their sigmoids too.
    """
    length, count, width = inputs.shape
    size = carrying.shape[1]
    given = (inputs.reshape(-1, width) @ entering + bias).reshape(2, length, count, 4 * size)
    given[1] = given[1, ::-1]
    outputs = np.empty((2, length, count, size), np.float32)
    state = cell = np.zeros((2, count, size), np.float32)
    for step in range(length):
        gates = np.tanh(given[:, step] + state @ carrying)
        opened = gates[..., : 3 * size] * 0.5 + 0.5
        cell = opened[..., size : 2 * size] * cell + opened[..., :size] * gates[..., 3 * size :]
        state = outputs[:, step] = opened[..., 2 * size :] * np.tanh(cell)
    return np.concatenate([outputs[0], outputs[1, ::-1]], axis=2)


@cache
def network() -> Network:
    return Network()
