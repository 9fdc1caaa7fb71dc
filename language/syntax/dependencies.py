"""From the score of each word as the head of each other, to a tree whose branches do not cross."""

from collections.abc import Sequence

import numpy as np


def best_heads(scores: np.ndarray, favourites: list[int]) -> list[int]:
    """`scores[child, head]`; the root is its own head. Each word's favourite usually will do."""
    return favourites if _is_projective_tree(favourites) else _eisner(scores)


def children_of(heads: Sequence[int]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in heads]
    for child, head in enumerate(heads):
        if child != head:
            children[head].append(child)
    return children


def _is_projective_tree(heads: list[int]) -> bool:
    """It is, if joining neighbours that have all their children leaves only the root."""
    waiting = [len(each) for each in children_of(heads)]
    stack: list[int] = []
    for word in range(len(heads)):
        stack.append(word)
        while len(stack) > 1:
            left, right = stack[-2:]
            if heads[left] == right and not waiting[left]:
                waiting[right] -= 1
                del stack[-2]
            elif heads[right] == left and not waiting[right]:
                waiting[left] -= 1
                stack.pop()
            else:
                break
    return len(stack) == 1 and heads[stack[0]] == stack[0]


def _eisner(scores: np.ndarray) -> list[int]:
    """Eisner (1996). A chart is indexed by a span's head and by its width."""
    size = len(scores)
    # Finished spans that reach right and left of their head, the same by their far end, and
    # spans that end in an arc.
    right, left, right_by_end, left_by_end, to_right, to_left = np.zeros((6, size, size))
    joins, right_cuts, left_cuts = np.zeros((3, size, size), np.intp)
    for width in range(1, size):
        starts, ends = slice(size - width), slice(width, size)
        inner = right[starts, :width] + left[ends, width - 1 :: -1]
        joins[starts, width], best = inner.argmax(axis=1), inner.max(axis=1)
        to_right[starts, width] = best + scores.diagonal(-width)
        to_left[ends, width] = best + scores.diagonal(width)
        found = to_right[starts, 1 : width + 1] + right_by_end[ends, width - 1 :: -1]
        right_cuts[starts, width] = found.argmax(axis=1) + 1
        right[starts, width] = right_by_end[ends, width] = found.max(axis=1)
        found = to_left[ends, 1 : width + 1] + left_by_end[starts, width - 1 :: -1]
        left_cuts[ends, width] = found.argmax(axis=1) + 1
        left[ends, width] = left_by_end[starts, width] = found.max(axis=1)

    root = int((left_by_end[0] + right_by_end[-1, ::-1] + scores.diagonal()).argmax())
    heads, spans = [root] * size, [(root, 0), (root, size - 1)]
    while spans:
        head, end = spans.pop()
        if head != end:
            step = right_cuts[head, end - head] if end > head else -left_cuts[head, head - end]
            child = head + int(step)
            heads[child] = head
            low, high = sorted((head, child))
            middle = low + int(joins[low, high - low])
            spans += [(child, end), (low, middle), (high, middle + 1)]
    return heads
