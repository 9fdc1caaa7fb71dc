"""Step (d): gather what step (c) kept, and find which of it longer patterns cover."""

from collections import Counter

import numpy as np

from core.jobs import JobContext
from patterns import notation
from patterns.mining.algorithms.boundaries import looks_like_phrase
from patterns.mining.algorithms.bundles import Bundle, pack
from patterns.mining.algorithms.corpus import ORDERS, Ints
from patterns.mining.algorithms.covering import find_covers
from patterns.mining.models import Chunk, Step
from patterns.mining.patient_names import naming_a_patient
from patterns.mining.steps.base import Outcome, outputs
from patterns.mining.steps.parse import proven
from patterns.privacy import may_identify


def work(chunk: Chunk, context: JobContext) -> Outcome:
    run = chunk.run
    (counted,) = outputs(run, Step.COUNT)
    candidates = [notation.split_key(key) for key in counted["keys"]]
    if run.has_parser:
        kept = np.unique(proven(run))
    else:
        kept = np.flatnonzero([looks_like_phrase(pattern) for pattern in candidates])
    samples = _samples(counted, kept)
    named = naming_a_patient([candidates[candidate] for candidate in samples], [*samples.values()])
    chosen = [
        candidate
        for candidate in samples
        if candidates[candidate] not in named and not may_identify(counted["keys"][candidate])
    ]
    numbers = {candidates[candidate]: number for number, candidate in enumerate(chosen)}
    covers = list(find_covers(numbers))
    uncovered = numbers.keys() - {cover.part for cover in covers}

    phrases = Counter(map(len, numbers))
    left = Counter((len(pattern), notation.has_class(pattern)) for pattern in uncovered)
    for order in ORDERS:
        run.funnel[str(order)] |= {
            "phrases": phrases[order],
            "uncovered": left[order, True] + left[order, False],
            "class": left[order, True],
            "lexical": left[order, False],
        }
    return Outcome(
        pack(
            keys=[" ".join(pattern) for pattern in numbers],
            counts=counted["counts"][chosen].tolist(),
            summary_counts=counted["summary_counts"][chosen].tolist(),
            sample_ids=[samples[candidate] for candidate in chosen],
            covers=[(numbers[whole], start, numbers[part]) for whole, start, part in covers],
        ),
        run_fields={"funnel": run.funnel},
    )


def _samples(counted: Bundle, candidates: Ints) -> dict[int, list[int]]:
    """The ids of each candidate's sample sentences."""
    lows = np.searchsorted(counted["sample_patterns"], candidates)
    highs = np.searchsorted(counted["sample_patterns"], candidates, side="right")
    return {
        candidate: counted["sample_ids"][low:high].tolist()
        for candidate, low, high in zip(candidates.tolist(), lows, highs, strict=True)
    }
