"""chrF (Popović 2015) as sums over sentences, in the form that tuning needs.

sacrebleu scores one corpus at a time; a line search scores thousands at once.
"""

from collections import Counter
from functools import lru_cache

import numpy as np

from translation.smt.phrase.hmm import Floats

ORDER = 6
BETA = 2


def chrf_statistics(hypothesis: str, reference: str) -> list[int]:
    """For each order: the n-grams of the hypothesis, of the reference, and of both."""
    statistics = []
    for found, wanted in zip(_ngrams(hypothesis), _ngrams(reference), strict=True):
        statistics += [found.total() if wanted else 0, wanted.total(), (found & wanted).total()]
    return statistics


def chrf(statistics: Floats) -> Floats:
    """The score, from 0 to 100, of each row of summed statistics."""
    found, wanted, matched = (statistics[..., column::3] for column in range(3))
    orders = np.maximum(((found > 0) & (wanted > 0)).sum(axis=-1), 1)
    precision = (matched / np.maximum(found, 1)).sum(axis=-1) / orders
    recall = (matched / np.maximum(wanted, 1)).sum(axis=-1) / orders
    return 100 * (1 + BETA**2) * precision * recall / np.maximum(BETA**2 * precision + recall, 1e-9)


def likeness(hypothesis: str, reference: str) -> float:
    """One sentence's chrF, from 0 to 1."""
    return float(chrf(np.array(chrf_statistics(hypothesis, reference)))) / 100


@lru_cache(maxsize=4)  # One reference meets a whole n-best list in a row.
def _ngrams(text: str) -> list[Counter[str]]:
    text = "".join(text.split())
    return [
        Counter([text[start : start + n] for start in range(len(text) - n + 1)])
        for n in range(1, ORDER + 1)
    ]
