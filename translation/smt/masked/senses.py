"""Choosing a word's Chinese by its whole sentence, which a phrase of a few words cannot see.

Each common word has a logistic model for each character that it sometimes gets: from the state of
the syntax network to how much likelier than usual that character is here.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import tanh
from pathlib import Path
from typing import Self

import numpy as np

from language.syntax.network import Matrix, network
from translation.smt.phrase.search import NOTHING

_LEAST_SEEN = 6
_LEAST_EITHER_WAY = 2
_MOST_CHARACTERS = 24
_MOST_EXAMPLES = 6000
_PENALTY = 3.0
_CURVATURE = 0.15  # Stands in for each example's own, so that one inverse serves every step.
_STEPS = 8
_STRONGEST = 4.0


class Senses:
    def __init__(self, words: Sequence[str], characters: Sequence[str], weights: Matrix) -> None:
        """A row of `weights` for each word and character: the state's, a bias, the usual odds."""
        self._words, self._characters, self._weights = words, characters, weights
        self._rows: dict[str, slice] = {}
        for row, word in enumerate(words):
            self._rows[word] = slice(self._rows.get(word, slice(row, row)).start, row + 1)

    @classmethod
    def load(cls, path: Path) -> Self:
        """A model of an earlier release has none, or has them for another network's states."""
        stored = dict(np.load(path)) if path.exists() else {}
        if stored.get("network") != network().name:
            return cls([], [], np.zeros((0, 0), np.float32))
        words, characters = stored["words"].tolist(), stored["characters"].tolist()
        return cls(words, characters, stored["weights"].astype(np.float32))

    def save(self, path: Path) -> None:
        words, characters = np.array(self._words, str), np.array(self._characters, str)
        weights = self._weights.astype(np.float16)
        np.savez(path, network=network().name, words=words, characters=characters, weights=weights)

    @classmethod
    def learn(cls, examples: Iterable[tuple[str, int, set[str]]], states: np.ndarray) -> Self:
        """An example is a word, its row of `states`, and its characters."""
        by_word = defaultdict(list)
        for word, row, characters in examples:
            by_word[word].append((row, characters or {NOTHING}))
        words, chosen, weights = [], [], [np.zeros((0, states.shape[1] + 2), np.float32)]
        for word, seen in sorted(by_word.items()):
            seen = seen[:: len(seen) // _MOST_EXAMPLES + 1]
            if len(seen) >= _LEAST_SEEN and (varying := _varying([each for _, each in seen])):
                wanted = np.array([[c in each for c in varying] for _, each in seen], np.float32)
                weights.append(_fitted(states[[row for row, _ in seen]].astype(np.float32), wanted))
                words += [word] * len(varying)
                chosen += varying
        return cls(words, chosen, np.concatenate(weights))

    def leanings(self, word: str, state: Matrix) -> dict[str, float]:
        """For some characters, the logarithm of how far the context changes their odds."""
        if not (rows := self._rows.get(word)):
            return {}
        weights = self._weights[rows]
        gains = (weights[:, :-2] @ state + weights[:, -2]).clip(-_STRONGEST, _STRONGEST)
        found = dict(zip(self._characters[rows], gains.tolist(), strict=True))
        found.pop(NOTHING, None)
        return found

    def chance_of_nothing(self, word: str, state: Matrix) -> float:
        """That the word has no Chinese here."""
        rows = self._rows.get(word, slice(0, 0))
        if NOTHING not in self._characters[rows]:
            return 0.0
        weights = self._weights[rows.start + self._characters[rows].index(NOTHING)]
        return (1 + tanh((state @ weights[:-2] + weights[-2] + weights[-1]) / 2)) / 2


def _varying(seen: list[set[str]]) -> list[str]:
    counts = Counter(character for each in seen for character in each)
    ranked = sorted(counts, key=lambda character: (-counts[character], character))
    least = _LEAST_EITHER_WAY
    return [each for each in ranked if least <= counts[each] <= len(seen) - least][
        :_MOST_CHARACTERS
    ]


def _fitted(states: Matrix, wanted: Matrix) -> Matrix:
    mean, share = states.mean(axis=0), wanted.mean(axis=0)
    usual = np.log(share / (1 - share))
    inputs = np.hstack([states - mean, np.ones((len(states), 1), np.float32)])
    size = inputs.shape[1]
    inverse = np.linalg.inv(_CURVATURE * inputs.T @ inputs + _PENALTY * np.eye(size, dtype="f"))
    weights = speed = np.zeros((size, len(usual)), np.float32)
    for _ in range(_STEPS):
        ahead = weights + 0.3 * speed
        errors = wanted - (1 + np.tanh((inputs @ ahead + usual) / 2)) / 2
        speed = 0.3 * speed + inverse @ (inputs.T @ errors - _PENALTY * ahead)
        weights = weights + speed
    return np.vstack([weights[:-1], weights[-1] - mean @ weights[:-1], usual]).T
