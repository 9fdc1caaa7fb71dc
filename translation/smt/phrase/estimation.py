"""Counting phrase pairs, and turning them into a phrase table and a reordering table."""

from collections.abc import Callable, Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from translation.smt.phrase.escaping import Tokens, escape
from translation.smt.phrase.extraction import AlignedText, Occurrences, Text, running
from translation.smt.phrase.hmm import Floats, Integers
from translation.smt.phrase.kneser_ney import discounts
from translation.smt.phrase.tables import Alignment, format_alignment

PhraseFilter = Callable[[Tokens, Tokens, Alignment], bool]

# Phrase and lexical probabilities both ways, being in the dictionary, and being rare.
SCORE_COUNT = 6
TRANSLATIONS_KEPT = 20
_RECURRING = 2
_LINE = "%s ||| " + " ".join(["%.4g"] * SCORE_COUNT) + " ||| %s\n"
_ORIENTATION_PRIOR = 1.5
_BASES = 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F  # Odd, so that they have inverses modulo 2**64.


class _Pairs(NamedTuple):
    """The distinct phrase pairs."""

    sources: Integers
    targets: Integers
    alignments: Integers
    counts: Integers
    listed: np.ndarray
    ahead: Floats  # Lexical weights, as logarithms.
    back: Floats
    orientations: Integers  # Six counts each.

    def only(self, chosen: Integers) -> "_Pairs":
        fields: list[np.ndarray] = [field[chosen] for field in self]
        return _Pairs(*fields)


class PhraseCounts:
    def __init__(self, text: AlignedText, found: Occurrences, sentences: int) -> None:
        """Each pair of `text` after the first so many `sentences` is a dictionary entry."""
        source, target = text.source, text.target
        starts, stops, lefts, rights = (
            np.concatenate(parts)
            for parts in (
                (found.starts, source.bounds[sentences:-1]),
                (found.stops, source.bounds[sentences + 1 :]),
                (found.lefts, target.bounds[sentences:-1]),
                (found.rights, target.bounds[sentences + 1 :]),
            )
        )
        self._sources, sources = _distinct(source, starts, stops)
        self._targets, targets = _distinct(target, lefts, rights)
        ahead = _lexical_weights(source, target, text.rows, text.columns)
        back = _lexical_weights(target, source, text.columns, text.rows)
        ahead, back = ahead[rights] - ahead[lefts], back[stops] - back[starts]

        # Of a pair's occurrences, the one whose words translate each other best stands for it.
        codes = sources * len(self._targets) + targets
        order = np.lexsort((-ahead - back, codes))
        is_first = np.append(True, np.diff(codes[order]) != 0)
        best, owners = order[is_first], np.empty_like(order)
        owners[order] = is_first.cumsum() - 1
        seen, entries = owners[: len(found.starts)], owners[len(found.starts) :]
        cells = np.concatenate([6 * seen + found.before, 6 * seen + 3 + found.after])
        self._alignments, alignments = _alignments(text, starts[best], stops[best], lefts[best])
        is_loose = np.diff(text.before_column) == 0
        is_wide = is_loose[lefts[best]] | is_loose[rights[best] - 1]
        pairs = _Pairs(
            sources[best],
            targets[best],
            alignments,
            np.bincount(owners),
            np.bincount(entries, minlength=len(best)) > 0,
            ahead[best],
            back[best],
            np.bincount(cells, minlength=6 * len(best)).reshape(-1, 6),
        )
        # An unlinked token at its edge is more often an accident than not, unless it recurs.
        self._pairs = pairs.only((pairs.counts >= _RECURRING) | pairs.listed | ~is_wide)

    def keep_only(self, keep: PhraseFilter) -> None:
        pairs = self._pairs
        kept = map(
            keep,
            map(self._sources.__getitem__, pairs.sources.tolist()),
            map(self._targets.__getitem__, pairs.targets.tolist()),
            map(self._alignments.__getitem__, pairs.alignments.tolist()),
        )
        self._pairs = pairs.only(np.fromiter(kept, bool))

    def lines(self) -> Iterator[tuple[str, str]]:
        """A phrase-table line and a reordering-table line for each pair worth keeping."""
        pairs = self._pairs
        scores = np.stack(
            [
                _smoothed(pairs.counts, pairs.targets, pairs.sources),
                np.exp(pairs.back).clip(min=1e-30),
                _smoothed(pairs.counts, pairs.sources, pairs.targets),
                np.exp(pairs.ahead).clip(min=1e-30),
                np.where(pairs.listed, 2.718, 1),
                np.exp(-1 / pairs.counts),
            ]
        )
        order = np.lexsort((-scores[3], -scores[2], -scores[4], pairs.sources))
        ranked = pairs.sources[order]
        order = order[np.arange(len(order)) - np.searchsorted(ranked, ranked) < TRANSLATIONS_KEPT]
        reorderings = _reorderings(pairs.orientations, order)
        pairs = pairs.only(order)
        sources, targets = (
            _texts(self._sources, pairs.sources),
            _texts(self._targets, pairs.targets),
        )
        keys = list(map("%s ||| %s".__mod__, zip(sources, targets, strict=True)))
        links = [format_alignment(each) for each in self._alignments]
        alignments = map(links.__getitem__, pairs.alignments.tolist())
        return zip(
            map(_LINE.__mod__, zip(keys, *scores[:, order].tolist(), alignments, strict=True)),
            map("%s ||| %s\n".__mod__, zip(keys, reorderings, strict=True)),
            strict=True,
        )


def _powers(base: int, count: int) -> tuple[Integers, Integers]:
    """Of the base and of its inverse, from the first on."""
    forward, inverse = (np.full(count, each, np.uint64) for each in (base, pow(base, -1, 1 << 64)))
    return forward.cumprod(), inverse.cumprod()


def _distinct(text: Text, starts: Integers, stops: Integers) -> tuple[list[Tokens], Integers]:
    """The different phrases, told apart by a rolling hash, and which of them each span is."""
    values = np.random.default_rng(0).integers(1 << 64, size=len(text.vocabulary), dtype=np.uint64)
    powers, inverses = _powers(_BASES[0], len(text.tokens))
    sums = running(values[text.numbers] * powers)
    firsts, which = _grouped((sums[stops] - sums[starts]) * inverses[starts])
    spans = map(slice, starts[firsts].tolist(), stops[firsts].tolist())
    return list(map(text.tokens.__getitem__, spans)), which


def _grouped(hashes: Integers) -> tuple[Integers, Integers]:
    """A member of each group of equal hashes, in the order of the text, and each one's group."""
    _hashes, firsts, which = np.unique(hashes, return_index=True, return_inverse=True)
    return np.sort(firsts), firsts.argsort().argsort()[which]


def _alignments(
    text: AlignedText, starts: Integers, stops: Integers, lefts: Integers
) -> tuple[list[Alignment], Integers]:
    rows, back_rows = _powers(_BASES[0], len(text.source.tokens))
    columns, back_columns = _powers(_BASES[1], len(text.target.tokens))
    sums = running(rows[text.rows] * columns[text.columns])
    first, stop = text.before_row[starts], text.before_row[stops]
    chosen, which = _grouped((sums[stop] - sums[first]) * back_rows[starts] * back_columns[lefts])
    links = list(zip(text.rows.tolist(), text.columns.tolist(), strict=True))
    spans = zip(*(each[chosen].tolist() for each in (first, stop, starts, lefts)), strict=True)
    return [
        tuple([(row - top, column - left) for row, column in links[begin:end]])
        for begin, end, top, left in spans
    ], which


def _lexical_weights(given: Text, emitted: Text, sources: Integers, targets: Integers) -> Floats:
    """Running sums of the logarithm of each emitted token's chance, given what it is linked to."""
    links = np.bincount(targets, minlength=len(emitted.tokens))
    loose = np.flatnonzero(links == 0)
    words = np.append(given.numbers[sources], np.full(len(loose), len(given.vocabulary)))
    targets = np.append(targets, loose)
    codes = words * len(emitted.vocabulary) + emitted.numbers[targets]
    _codes, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
    chances = np.bincount(targets, counts[which] / np.bincount(words)[words])
    return running(np.log(chances / links.clip(min=1)))


def _smoothed(counts: Integers, given: Integers, emitted: Integers) -> Floats:
    """Kneser-Ney (Foster et al. 2006): a pair that is seen once would otherwise look certain."""
    taken = np.array(discounts(counts))[counts.clip(max=3)]
    share = np.bincount(emitted)[emitted] / max(len(counts), 1)
    freed, totals = np.bincount(given, taken)[given], np.bincount(given, counts)[given]
    return (counts - taken + freed * share) / totals


def _reorderings(orientations: Integers, chosen: Integers) -> Iterator[str]:
    """Each chosen pair's orientations, smoothed toward those of the whole corpus."""
    overall = orientations.sum(axis=0) + 1
    prior = _ORIENTATION_PRIOR * overall / overall[:3].sum()
    counts = orientations[chosen]
    firsts, which = _grouped(counts.astype(np.uint64) @ _powers(_BASES[0], 6)[0])
    counts = counts[firsts]
    shares = (counts + prior) / (counts[:, :3].sum(axis=1, keepdims=True) + _ORIENTATION_PRIOR)
    texts = [" ".join([f"{share:.4g}" for share in row]) for row in shares.tolist()]
    return map(texts.__getitem__, which.tolist())


def _texts(phrases: list[Tokens], chosen: Integers) -> Iterator[str]:
    is_used = np.bincount(chosen, minlength=len(phrases)) > 0
    used = list(compress(phrases, is_used.tolist()))
    escaped = {token: escape(token) for token in set().union(*used)}.__getitem__
    texts = [" ".join(map(escaped, phrase)) for phrase in used]
    return map(texts.__getitem__, (is_used.cumsum()[chosen] - 1).tolist())
