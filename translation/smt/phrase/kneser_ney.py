"""Estimating an interpolated modified Kneser-Ney model (Chen and Goodman 1998)."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from translation.smt.phrase.escaping import Tokens, escape
from translation.smt.phrase.extraction import Text
from translation.smt.phrase.hmm import Floats, Integers
from translation.smt.phrase.language_model import END, START, UNKNOWN

Discounts = tuple[float, float, float, float]
_FALLBACK: Discounts = (0.0, 0.5, 1.0, 1.5)
# Stand-ins for the three markers, which no token can be.
_START, _END, _UNKNOWN = " start", " end", " unknown"
_MARKERS = {_START: START, _END: END, _UNKNOWN: UNKNOWN}


class _Level(NamedTuple):
    """The distinct n-grams of one order. Contexts and shorter forms number the level below."""

    contexts: Integers
    shorter: Integers  # Without the first word.
    words: Integers  # The last one.
    counts: Integers
    openings: Integers  # How often it starts a line.


def discounts(counts: Integers) -> Discounts:
    """What to take from a count of 0, 1, 2 and more. Too little data gets fixed values."""
    seen = np.bincount(counts.clip(max=5), minlength=5).tolist()
    if not all(seen[1:5]):
        return _FALLBACK
    ratio = seen[1] / (seen[1] + 2 * seen[2])
    one, two, more = (k - (k + 1) * ratio * seen[k + 1] / seen[k] for k in (1, 2, 3))
    return (0.0, one, two, more) if min(one, two, more) > 0 else _FALLBACK


def arpa_lines(
    sentences: Iterable[Tokens], fragments: Iterable[Tokens], order: int
) -> Iterator[str]:
    """`fragments`, such as dictionary entries, teach words but not how sentences start or end."""
    text = Text([(_UNKNOWN,), *((_START, *sentence, _END) for sentence in sentences), *fragments])
    levels = list(_levels(text, order))
    probabilities, backoffs = _estimates(levels, text.vocabulary.index(_START))
    words = [_MARKERS.get(word) or escape(word) for word in text.vocabulary]

    yield "\\data\\\n"
    yield from (f"ngram {n}={len(level.words)}\n" for n, level in enumerate(levels, 1))
    ngrams = words
    for n, level in enumerate(levels, 1):
        if n > 1:
            parts = zip(level.contexts.tolist(), level.words.tolist(), strict=True)
            ngrams = [f"{ngrams[context]} {words[word]}" for context, word in parts]
        columns = [np.log10(probabilities[n - 1]).tolist(), ngrams]
        columns += [np.log10(backoffs[n]).tolist()] if n < order else []
        line = "%.5f\t%s\t%.5f\n" if n < order else "%.5f\t%s\n"
        yield f"\n\\{n}-grams:\n"
        yield "".join(map(line.__mod__, zip(*columns, strict=True)))
    yield "\n\\end\\\n"


def _levels(text: Text, order: int) -> Iterator[_Level]:
    starts = np.arange(len(text.tokens))
    numbers = np.zeros(len(starts) + 1, np.int64)  # Of the shorter n-gram at each position.
    for n in range(order):
        starts = starts[starts + n < text.ends[starts]]
        codes = numbers[starts] * len(text.vocabulary) + text.numbers[starts + n]
        distinct, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
        contexts, words = np.divmod(distinct, len(text.vocabulary))
        shorter = np.empty_like(distinct)
        shorter[which] = numbers[starts + 1]
        openings = np.bincount(which[starts == text.starts[starts]], minlength=len(distinct))
        numbers[starts] = which
        yield _Level(contexts, shorter, words, counts, openings)


def _estimates(levels: list[_Level], start: int) -> tuple[list[Floats], list[Floats]]:
    """Each level's probabilities, and the back-off weights of its contexts."""
    lower = np.array([1 / (len(levels[0].words) - 1)])
    probabilities, backoffs = [], []
    for n, level in enumerate(levels, 1):
        counts = level.counts
        if n < len(levels):  # It counts its distinct left neighbours, and its line starts.
            counts = np.bincount(levels[n].shorter, minlength=len(counts)) + level.openings
        if n == 1:
            counts[[0, start]] = 0
        taken = np.array(discounts(counts))[counts.clip(max=3)]
        totals = np.bincount(level.contexts, counts, len(lower))
        freed = np.bincount(level.contexts, taken, len(lower)) / totals.clip(min=1)
        own = (counts - taken) / totals[level.contexts]
        lower = own + freed[level.contexts] * lower[level.shorter]
        probabilities.append(lower)
        backoffs.append(np.where(totals > 0, freed, 1.0))
    probabilities[0][start] = 1e-99
    return probabilities, backoffs
