"""One direction of word alignment: IBM model 1, then an HMM over jumps (Vogel et al. 1996).

A cell is one (source word, target word) position of one sentence pair. All cells of the corpus
lie in one flat array, so each step of EM is a few array operations.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]

NULL_PROBABILITY = 0.15
FREE_JUMPS = 0.4  # The share spread evenly: English and Chinese order their clauses differently.
MAX_JUMP = 8  # Longer jumps share one weight.
_BATCH_SIZE = 256
_FLOOR = 1e-12


class Side(NamedTuple):
    """One language of the corpus."""

    words: Integers  # The vocabulary number of each token.
    starts: Integers  # Each sentence's first token.
    lengths: Integers
    strides: Integers  # The distance between the cells of neighbouring tokens, by sentence.
    cell_tokens: Integers  # Each cell's token.


class Cells(NamedTuple):
    starts: Integers  # Each sentence pair's first cell.
    word_pairs: Integers  # A number for each distinct pair of words.
    priors: Floats  # Zero forbids a link; more than one favours it.


class _Batch(NamedTuple):
    """Sentences whose given sides are equally long. Padding is -1."""

    cells: Integers  # By emitted position, sentence and given position.
    tokens: Integers  # By emitted position and sentence.


class DirectedModel:
    """Each token of `emitted` comes from one token of `given`, or from none."""

    def __init__(self, given: Side, emitted: Side, cells: Cells, may_be_null: Floats) -> None:
        self._emitted, self._cells, self._may_be_null = emitted, cells, may_be_null
        self._given_words = np.zeros(cells.word_pairs.max() + 1, dtype=np.int32)
        self._given_words[cells.word_pairs] = given.words[given.cell_tokens]
        vocabulary = int(emitted.words.max()) + 1
        self._translation: Floats = np.full(len(self._given_words), 1 / vocabulary, np.float32)
        # Not learnt: it would come to claim the words that move far, such as dates.
        self._null = np.bincount(emitted.words) / max(len(emitted.words), 100)
        self._jumps: Floats = 1 / (1 + np.abs(np.arange(-MAX_JUMP, MAX_JUMP + 1) - 1))
        self._batches = list(_batches(given, emitted, cells.starts))

    def model_one_posteriors(self) -> Floats:
        links, null = self._emissions()
        totals = np.bincount(self._emitted.cell_tokens, links) + null + _FLOOR
        return links / totals[self._emitted.cell_tokens]

    def hmm_posteriors(self) -> Floats:
        """Also re-estimates the jumps."""
        links, null = self._emissions()
        # What padding reads: no link, and a certain null, which leaves the state as it is.
        links = np.append(links * (1 - NULL_PROBABILITY), np.float32(0))
        null = np.append(null * NULL_PROBABILITY + _FLOOR**2, 1)
        posteriors = np.zeros_like(links)
        jump_counts = np.ones_like(self._jumps)
        for batch in self._batches:
            # State 0 is the start of the sentence; a null keeps the last position.
            positions = np.arange(batch.cells.shape[2] + 1)
            jumps = np.clip(positions[1:] - positions[:, None], -MAX_JUMP, MAX_JUMP) + MAX_JUMP
            sharing = (jumps[:, :, None] == jumps[:, None, :]).sum(axis=2)
            moves = self._jumps[jumps] / sharing
            moves *= (1 - FREE_JUMPS) / moves.sum(axis=1, keepdims=True)
            moves += FREE_JUMPS / moves.shape[1]
            linked, moved = _forward_backward(links[batch.cells], null[batch.tokens], moves)
            posteriors[batch.cells] = linked
            jump_counts += np.bincount(jumps.ravel(), moved.ravel(), len(jump_counts))
        self._jumps = jump_counts / jump_counts.sum()
        return posteriors[:-1]

    def update(self, link_counts: Floats) -> None:
        counts = np.bincount(self._cells.word_pairs, link_counts)
        # The added mass keeps a rare word from explaining everything around it.
        totals = np.bincount(self._given_words, counts) + 1
        self._translation = (counts / totals[self._given_words] + _FLOOR).astype(np.float32)

    def _emissions(self) -> tuple[Floats, Floats]:
        links = self._translation[self._cells.word_pairs] * self._cells.priors
        return links, self._null[self._emitted.words] * self._may_be_null


def _batches(given: Side, emitted: Side, cell_starts: Integers) -> Iterator[_Batch]:
    for length in np.unique(given.lengths):
        alike = np.flatnonzero(given.lengths == length)
        alike = alike[np.argsort(emitted.lengths[alike], kind="stable")]
        for first in range(0, len(alike), _BATCH_SIZE):
            chosen = alike[first : first + _BATCH_SIZE]
            steps = np.arange(emitted.lengths[chosen].max())[:, None]
            real = steps < emitted.lengths[chosen]
            rows = cell_starts[chosen] + steps * emitted.strides[chosen]
            cells = rows[:, :, None] + given.strides[chosen][:, None] * np.arange(length)
            yield _Batch(
                np.where(real[:, :, None], cells, -1).astype(np.int32),
                np.where(real, emitted.starts[chosen] + steps, -1),
            )


def _forward_backward(links: Floats, null: Floats, moves: Floats) -> tuple[Floats, Floats]:
    """The posterior of each link, and the expected count of each move."""
    steps, sentences, length = links.shape
    forward = np.zeros((steps + 1, sentences, length + 1))
    forward[0, :, 0] = 1
    linked = np.empty(links.shape)
    scales = np.empty((steps, sentences, 1))
    for step in range(steps):
        linked[step] = (forward[step] @ moves) * links[step]
        reached = forward[step] * null[step, :, None]
        reached[:, 1:] += linked[step]
        scales[step] = reached.sum(axis=1, keepdims=True)
        forward[step + 1] = reached / scales[step]

    backward = np.ones((sentences, length + 1))
    moved = np.zeros_like(moves)
    for step in reversed(range(steps)):
        backward = backward / scales[step]
        linked[step] *= backward[:, 1:]
        arriving = links[step] * backward[:, 1:]
        moved += forward[step].T @ arriving
        backward = arriving @ moves.T + backward * null[step, :, None]
    return linked, moved * moves
