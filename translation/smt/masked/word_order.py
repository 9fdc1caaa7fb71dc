"""Putting English phrases into Chinese order before they are decoded.

Time, place, means and cause come before the verb in Chinese, often further away than a phrase
decoder can move them. A shallow parse says what may move, so a list, a side or a dose is never
parted from its noun. A logistic model, learned from the word alignments, says how likely two
phrases of a clause are to change places.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from language.syntax.clauses import parse
from language.syntax.kinds import VERB_MARK
from language.syntax.phrases import Node
from translation.smt.masked.order_features import FEATURE_COUNT, TABLE_SIZE, pair_features
from translation.smt.phrase.tables import Alignment

# "for" before the verb is 因 and after it 以便, so one that has moved is a word of its own.
MARKED_WHEN_MOVED = frozenset({"for", "with", "in", "on", "at", "by", "to", "of", "from", "over"})
# Likewise "and" is 及 between nouns and 並 between verbs, and a comma 、 or ，.
_MARKED_IN_LISTS = frozenset({"and", ","})
MARK = "~"

_EPOCHS, _BATCH, _STEP = 4, 64, 0.08
_MOST_PHRASES = 14
_NEVER = -100.0
FIGURES = ("@DRUG", "@NUMBER", "@DATE")


class Placed(NamedTuple):
    position: int
    token: str


class WordOrder:
    def __init__(self, weights: NDArray[np.float32]) -> None:
        self._weights = weights

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(np.load(path).astype(np.float32))

    def save(self, path: Path) -> None:
        np.save(path, self._weights.astype(np.float16))

    @classmethod
    def learn(cls, parses: Sequence[Node], alignments: Sequence[Alignment]) -> Self:
        examples = [
            example
            for tree, alignment in zip(parses, alignments, strict=True)
            for example in _examples(tree, alignment)
        ]
        features = np.array([cells for cells, _ in examples], np.intp).reshape(-1, FEATURE_COUNT)
        swapped = np.array([label for _, label in examples], np.float32)

        weights = np.zeros(TABLE_SIZE, np.float32)
        squares = np.full(TABLE_SIZE, 0.1, np.float32)
        random = np.random.default_rng(0)
        for _epoch in range(_EPOCHS):
            shuffled = random.permutation(len(swapped))
            for start in range(0, len(shuffled), _BATCH):
                batch = shuffled[start : start + _BATCH]
                chances = (1 + np.tanh(weights[features[batch]].sum(axis=1) / 2)) / 2
                errors = chances - swapped[batch]
                cells, gradients = features[batch].ravel(), np.repeat(errors, FEATURE_COUNT)
                np.add.at(squares, cells, gradients * gradients)
                np.subtract.at(weights, cells, _STEP * gradients / np.sqrt(squares[cells]))
        return cls(weights.astype(np.float16).astype(np.float32))

    def arrange(
        self, tokens: Sequence[str], blocks: Sequence[range] = (), tree: Node | None = None
    ) -> list[Placed]:
        """The words in their new order. Each of `blocks` stays whole and unchanged.

        `tree` is their parse, if it has been made already.
        """
        tree = tree or parse(tokens, blocks)
        walked = list(self._walk(tree, False))
        marks = {at: MARK for leaf, marked in walked if marked for at in leaf.positions}
        marks |= dict.fromkeys(_infinitive_markers(tree), VERB_MARK)
        marks |= {position: "" for block in blocks for position in block}
        return [
            Placed(position, tokens[position] + marks.get(position, ""))
            for leaf, _marked in walked
            for position in leaf.positions
        ]

    def _walk(self, node: Node, moved: bool) -> Iterator[tuple[Node, bool]]:
        if not node.children:
            yield node, moved and node.text in MARKED_WHEN_MOVED
            return
        order = self._order(node) if _may_reorder(node) else list(range(len(node.children)))
        if moved and node.kind == "owner":
            order.reverse()  # B 的 A
        for place, index in enumerate(order):
            child = node.children[index]
            has_moved = node.free and any(later < index for later in order[place + 1 :])
            if node.kind == "nouns" and child.text in _MARKED_IN_LISTS and not child.children:
                yield child, True
            else:
                yield from self._walk(child, has_moved or (moved and child.text == node.opener))

    def _order(self, node: Node) -> list[int]:
        size = len(node.children)
        gains = [[0.0] * size for _ in range(size)]
        leanings = np.tanh(self._weights[pair_features(node)].sum(axis=1) / 2).tolist()
        for (first, second), leaning in zip(combinations(range(size), 2), leanings, strict=True):
            is_fixed = _must_keep_order(node.children, first, second)
            gains[first][second] = _NEVER if is_fixed else leaning
        return _with_object_beside_verb(_best_order(gains), node.children)


def _infinitive_markers(tree: Node) -> Iterator[int]:
    """Before a verb "to" is 以 or nothing, and before a noun 至."""
    for word, following in pairwise(sorted(tree.leaves(), key=lambda leaf: leaf.positions.start)):
        if word.text == "to" and following.kind in ("verb", "be", "have", "lead"):
            yield word.positions.start


def _with_object_beside_verb(order: list[int], phrases: Sequence[Node]) -> list[int]:
    """A time, cause or place that followed the verb goes before it, not into its object."""
    verb = next((index for index in order if phrases[index].kind == "verbs"), None)
    if verb is None or phrases[0].kind != "nouns" or order.index(0) < order.index(verb):
        return order
    start, stop = order.index(verb), order.index(0)
    strays = [i for i in order[start:stop] if i > verb and phrases[i].text != "@BODY"]
    strays = [index for index in strays if phrases[index].kind != "nouns"]
    return [*order[:start], *strays, *(index for index in order[start:] if index not in strays)]


def _may_reorder(node: Node) -> bool:
    return node.free and 1 < len(node.children) <= _MOST_PHRASES


def _must_keep_order(phrases: Sequence[Node], first: int, second: int) -> bool:
    earlier, later = phrases[first], phrases[second]
    if earlier.kind == "verbs" and later.kind == "nouns":
        return True
    if earlier.kind == "verbs" and earlier.text in ("was", "is", "be", "been"):
        if second == first + 1 and later.kind == "adjunct":  # "was under treatment" is one verb.
            return True
    elif earlier.kind == "nouns" and later.kind == "verbs":
        # Only a verb without an object can take its subject as one: "CT was done" is 做了CT.
        has_object = any(phrase.kind == "nouns" for phrase in phrases[second + 1 : second + 2])
        if later.opener != "passive" and (has_object or later.text in ("was", "is", "has", "had")):
            return True
    if later.opener in ("without", "w/o", "no"):  # It would come to govern the earlier phrase.
        return earlier.kind != "verbs" or later.opener == "no"
    # "Cisplatin was changed to carboplatin": the order is the meaning.
    shared = {leaf.text for leaf in earlier.leaves()} & {leaf.text for leaf in later.leaves()}
    return later.opener in ("to", "into", "") and any(text.startswith(FIGURES) for text in shared)


def _examples(node: Node, alignment: Alignment) -> Iterator[tuple[NDArray[np.int32], bool]]:
    for child in node.children:
        yield from _examples(child, alignment)
    if _may_reorder(node):
        places = [_place(child, alignment) for child in node.children]
        for (earlier, later), cells in zip(
            combinations(places, 2), pair_features(node), strict=True
        ):
            if earlier is not None and later is not None and earlier != later:
                yield cells, earlier > later


def _place(node: Node, alignment: Alignment) -> float | None:
    """Where in the Chinese a phrase stands. Its small words align too loosely to tell."""
    leaves = list(node.leaves())
    content = [leaf for leaf in leaves if leaf.kind not in ("preposition", "be", "have", ",")]
    positions = {position for leaf in content or leaves for position in leaf.positions}
    linked = [target for source, target in alignment if source in positions]
    return median(linked) if linked else None


def _best_order(gains: list[list[float]]) -> list[int]:
    """The best order that swapping neighbouring blocks can reach.

    `gains[i][j]` is won by putting j before i.
    """
    size = len(gains)
    best = {(start, start + 1): (0.0, [start]) for start in range(size)}
    for width in range(2, size + 1):
        for start in range(size - width + 1):
            end, options = start + width, []
            for middle in range(start + 1, end):
                (left_gain, left), (right_gain, right) = best[start, middle], best[middle, end]
                swap = sum(gains[i][j] for i in left for j in right)
                order = right + left if swap > 0 else left + right
                options.append((left_gain + right_gain + max(swap, 0.0), order))
            best[start, end] = max(options, key=lambda option: option[0])
    return best[0, size][1]
