"""How far a draft can be trusted: a logistic model from its evidence to a confidence.

A confidence is the likeness (chrF, from 0 to 1) that the draft is expected to have to the Chinese
that a clinician would release.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import tanh
from pathlib import Path
from typing import Self

import numpy as np

Evidence = Mapping[str, float]

WEIGHTS_FILE = Path(__file__).with_name("trust.json")
PHRASE, SECOND_OPINION = "phrase", "second_opinion"
_NEWTON_STEPS = 12


@dataclass(frozen=True, slots=True)
class Trust:
    weights: Mapping[str, float]

    def confidence(self, evidence: Evidence) -> float:
        total = sum([self.weights.get(name, 0.0) * value for name, value in evidence.items()])
        return round((1 + tanh(total / 2)) / 2, 3)

    def refitted(
        self, evidence: Sequence[Evidence], likeness: Sequence[float], inertia: float
    ) -> Self:
        """`inertia` holds the weights near these, so that a few edits move them only a little."""
        names = sorted({*self.weights, *(name for each in evidence for name in each)})
        rows = np.array([[each.get(name, 0.0) for name in names] for each in evidence])
        rows = rows.reshape(len(evidence), len(names))
        start = weights = np.array([self.weights.get(name, 0.0) for name in names])
        wanted = np.array(likeness)

        def loss(tried: np.ndarray) -> float:
            totals = rows @ tried
            misfit = np.logaddexp(0, totals) - wanted * totals
            return misfit.sum() + inertia / 2 * ((tried - start) ** 2).sum()

        for _ in range(_NEWTON_STEPS):
            expected = (1 + np.tanh(rows @ weights / 2)) / 2
            slope = rows.T @ (expected - wanted) + inertia * (weights - start)
            curve = (rows.T * expected * (1 - expected)) @ rows + inertia * np.eye(len(names))
            # A whole step overshoots when the edits are far from what was expected.
            step = np.linalg.solve(curve, slope)
            weights = min((weights - step / 2**halved for halved in range(10)), key=loss)
        return type(self)(dict(zip(names, weights.round(4).tolist(), strict=True)))


@cache
def starting_trust(kind: str) -> Trust:
    """`PHRASE` judges a phrase decoder's drafts, and `SECOND_OPINION` any other engine's."""
    return Trust(json.loads(WEIGHTS_FILE.read_text("utf-8"))[kind])
