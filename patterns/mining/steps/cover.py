"""Step (d): gather what step (c) kept, and find which of it longer patterns cover."""

from collections import Counter

import numpy as np

from core.jobs import JobContext
from patterns import notation
from patterns.mining.algorithms.boundaries import looks_like_phrase
from patterns.mining.algorithms.bundles import pack
from patterns.mining.algorithms.corpus import ORDERS
from patterns.mining.algorithms.covering import find_covers
from patterns.mining.models import Chunk, Step
from patterns.mining.steps.base import Outcome, outputs
from patterns.mining.steps.parse import proven


def work(chunk: Chunk, context: JobContext) -> Outcome:
    run = chunk.run
    (counted,) = outputs(run, Step.COUNT)
    candidates = [notation.split_key(key) for key in counted["keys"]]
    if run.has_parser:
        kept = np.unique(proven(run))
    else:
        kept = np.flatnonzero([looks_like_phrase(pattern) for pattern in candidates])
    numbers = {candidates[candidate]: number for number, candidate in enumerate(kept.tolist())}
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
    lows, highs = (np.searchsorted(counted["sample_patterns"], edge) for edge in (kept, kept + 1))
    return Outcome(
        pack(
            keys=[" ".join(pattern) for pattern in numbers],
            counts=counted["counts"][kept].tolist(),
            summary_counts=counted["summary_counts"][kept].tolist(),
            sample_ids=[
                counted["sample_ids"][low:high].tolist()
                for low, high in zip(lows, highs, strict=True)
            ],
            covers=[(numbers[whole], start, numbers[part]) for whole, start, part in covers],
        ),
        run_fields={"funnel": run.funnel},
    )
