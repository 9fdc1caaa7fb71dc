"""Estimating an interpolated modified Kneser-Ney model (Chen and Goodman 1998)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log10

from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.language_model import END, START, UNKNOWN

Discounts = tuple[float, float, float, float]
_FALLBACK: Discounts = (0.0, 0.5, 1.0, 1.5)


def discounts(counts: Iterable[int]) -> Discounts:
    """What to take from a count of 0, 1, 2 and more. Too little data gets fixed values."""
    seen = Counter(counts)
    if not all(seen[count] for count in (1, 2, 3, 4)):
        return _FALLBACK
    ratio = seen[1] / (seen[1] + 2 * seen[2])
    one, two, more = (k - (k + 1) * ratio * seen[k + 1] / seen[k] for k in (1, 2, 3))
    return (0.0, one, two, more) if min(one, two, more) > 0 else _FALLBACK


def arpa_lines(
    sentences: Iterable[Tokens], fragments: Iterable[Tokens], order: int
) -> Iterator[str]:
    """`fragments`, such as dictionary entries, teach words but not how sentences start or end."""
    lines = [(START, *sentence, END) for sentence in sentences] + list(fragments)
    counts = _adjusted_counts(lines, order)
    del counts[0][(START,)]
    counts[0][(UNKNOWN,)] = 0

    probabilities: list[dict[Tokens, float]] = []
    backoffs: dict[Tokens, float] = {}
    lower: dict[Tokens, float] = {(): 1 / len(counts[0])}
    for level in counts:
        discount = discounts(level.values())
        totals: dict[Tokens, int] = defaultdict(int)
        freed: dict[Tokens, float] = defaultdict(float)
        for ngram, count in level.items():
            context = ngram[:-1]
            totals[context] += count
            freed[context] += discount[count if count < 3 else 3]
        backoffs.update((context, freed[context] / total) for context, total in totals.items())
        lower = {
            ngram: (count - discount[count if count < 3 else 3]) / totals[ngram[:-1]]
            + backoffs[ngram[:-1]] * lower[ngram[1:]]
            for ngram, count in level.items()
        }
        probabilities.append(lower)
    probabilities[0][(START,)] = 1e-99

    yield "\\data\\\n"
    yield from (f"ngram {n}={len(ngrams)}\n" for n, ngrams in enumerate(probabilities, 1))
    for n, ngrams in enumerate(probabilities, 1):
        yield f"\n\\{n}-grams:\n"
        for ngram, probability in ngrams.items():
            backoff = f"\t{log10(backoffs.get(ngram, 1)):.5f}" if n < order else ""
            yield f"{log10(probability):.5f}\t{' '.join(ngram)}{backoff}\n"
    yield "\n\\end\\\n"


def _adjusted_counts(lines: list[Tokens], order: int) -> list[Counter[Tokens]]:
    """Below the top order, an n-gram counts its distinct left neighbours and its line starts."""
    top = Counter(line[i : i + order] for line in lines for i in range(len(line) - order + 1))
    counts = [top]
    for n in range(order - 1, 0, -1):
        level = Counter(ngram[1:] for ngram in counts[0])
        level.update(line[:n] for line in lines if len(line) >= n)
        counts.insert(0, level)
    return counts
