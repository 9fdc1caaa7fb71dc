"""Constituents as spans of tokens, from a phrase-structure tree or from dependencies."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from patterns.mining.algorithms.boundaries import is_punctuation
from patterns.mining.algorithms.corpus import ORDERS
from patterns.mining.algorithms.sampling import Parse

Span = tuple[int, int]

RULES_VERSION = 1  # Raise it with any change here: cached parses are then made again.

_SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
_AUXILIARIES = frozenset({"aux", "auxpass"})
_COORDINATION = frozenset({"cc", "conj"})
# These follow a noun phrase that is already whole, and wrap it in a larger one.
_POSTMODIFIERS = frozenset({"prep", "relcl", "acl", "appos"})
_VERBAL = _SUBJECTS | _AUXILIARIES | {"dobj", "attr", "acomp", "ccomp", "xcomp", "agent", "prt"}
_NOMINAL = frozenset({"det", "compound", "amod", "poss", "nummod", "nmod"})


class Tree(Protocol):
    @property
    def children(self) -> Sequence["Tree"]: ...


def tree_spans(tree: Tree) -> list[Span]:
    spans = []

    def walk(node: Tree, start: int) -> int:
        end = start if node.children else start + 1
        for child in node.children:
            end = walk(child, end)
        spans.append((start, end))
        return end

    walk(tree, 0)
    return spans


def dependency_spans(heads: Sequence[int], labels: Sequence[str]) -> Iterator[Span]:
    """The phrases that a treebank would bracket. A root is its own head.

    Besides each word's whole subtree there are verb phrases, with and without each auxiliary;
    clauses without their conjunction; first conjuncts; and noun phrases without what follows
    the noun.
    """
    children: list[list[int]] = [[] for _ in heads]
    order: list[int] = []
    for word, head in enumerate(heads):
        (order if word == head else children[head]).append(word)
    for word in order:  # Grows, so that each word comes after its head.
        order += children[word]
    starts, ends = list(range(len(heads))), list(range(1, len(heads) + 1))
    for word in reversed(order):
        head = heads[word]
        starts[head], ends[head] = min(starts[head], starts[word]), max(ends[head], ends[word])

    for head, dependents in enumerate(children):
        if not dependents:
            continue
        kinds = {labels[word] for word in dependents}
        is_verb = not kinds.isdisjoint(_VERBAL)
        is_noun = not is_verb and not kinds.isdisjoint(_NOMINAL)
        lefts, rights = {starts[head]}, {ends[head]}
        end, previous = head + 1, ""
        for word in dependents:
            label = labels[word]
            if word < head:
                if label in _SUBJECTS or label in _AUXILIARIES or label in ("mark", "neg"):
                    lefts.add(ends[word])
                continue
            if previous != "cc" and (
                label in _COORDINATION or (is_noun and label in _POSTMODIFIERS)
            ):
                rights.add(end)
            end, previous = ends[word], label
        yield from ((left, right) for left in lefts for right in rights if left <= head)


def pack_spans(words: Sequence[str], spans: Iterable[Span]) -> Parse:
    """Keep the spans of pattern length, less any punctuation at their edges."""
    parse = bytearray(len(words))
    for start, end in spans:
        while start < end and is_punctuation(words[start]):
            start += 1
        while start < end and is_punctuation(words[end - 1]):
            end -= 1
        if end - start in ORDERS:
            parse[start] |= 1 << (end - start)
    return bytes(parse)
