"""Turning counted phrase pairs into the lines of a phrase table and a reordering table."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from translation.smt.phrase.escaping import Tokens, escape
from translation.smt.phrase.extraction import Occurrence
from translation.smt.phrase.kneser_ney import discounts
from translation.smt.phrase.tables import Alignment, format_alignment

SCORE_COUNT = 5  # Phrase and lexical probabilities both ways, and being in the dictionary.
TRANSLATIONS_KEPT = 20
_SCORES = " ".join(["%.4g"] * SCORE_COUNT)
_NULL = ""
_ORIENTATION_PRIOR = 1.5

PhrasePair = tuple[Tokens, Tokens]


class WordTranslations:
    """How likely each emitted word is for a given one, from the links of the corpus."""

    def __init__(self) -> None:
        self._pairs: Counter[tuple[str, str]] = Counter()
        self._totals: Counter[str] = Counter()

    def add(self, given: Tokens, emitted: Tokens, links: Alignment) -> None:
        linked = {column for _, column in links}
        pairs = [(given[row], emitted[column]) for row, column in links]
        pairs += [(_NULL, word) for column, word in enumerate(emitted) if column not in linked]
        self._pairs.update(pairs)
        self._totals.update(word for word, _ in pairs)

    def weight(self, given: Tokens, emitted: Tokens, links: Iterable[tuple[int, int]]) -> float:
        """The lexical weight of a phrase pair."""
        pairs, totals = self._pairs, self._totals
        sums, counts = [0.0] * len(emitted), [0] * len(emitted)
        for row, column in links:
            word = given[row]
            sums[column] += pairs[word, emitted[column]] / totals[word]
            counts[column] += 1
        weight = 1.0
        for word, total, count in zip(emitted, sums, counts, strict=True):
            weight *= total / count if count else pairs[_NULL, word] / totals[_NULL]
        return max(weight, 1e-30)


class PhraseCounts:
    def __init__(self) -> None:
        self._ahead, self._back = WordTranslations(), WordTranslations()
        self._counts: Counter[PhrasePair] = Counter()
        self._alignments: dict[PhrasePair, list[Alignment]] = defaultdict(list)
        self._orientations: dict[PhrasePair, list[int]] = defaultdict(lambda: [0] * 6)
        self._listed: set[PhrasePair] = set()

    def add_links(self, source: Tokens, target: Tokens, alignment: Alignment) -> None:
        self._ahead.add(source, target, alignment)
        self._back.add(target, source, tuple((column, row) for row, column in alignment))

    def add(self, found: Occurrence, *, in_sentence: bool) -> None:
        pair = found.source, found.target
        self._counts[pair] += 1
        self._alignments[pair].append(found.alignment)
        if in_sentence:  # A dictionary entry says nothing about its neighbours.
            orientations = self._orientations[pair]
            orientations[found.before] += 1
            orientations[3 + found.after] += 1

    def add_entry(self, source: Tokens, target: Tokens, alignment: Alignment) -> None:
        self._listed.add((source, target))
        self._counts[source, target] += 1
        self._alignments[source, target].append(alignment)

    def lines(self) -> Iterator[tuple[str, str]]:
        """A phrase-table line and a reordering-table line for each pair worth keeping.

        Phrase probabilities have Kneser-Ney smoothing (Foster et al. 2006): most pairs of a small
        corpus are seen once, and would otherwise look certain.
        """
        discount = discounts(self._counts.values())
        by_source: dict[Tokens, list[tuple[Tokens, int]]] = defaultdict(list)
        by_target: dict[Tokens, list[int]] = defaultdict(list)
        for (source, target), count in self._counts.items():
            by_source[source].append((target, count))
            by_target[target].append(count)

        @cache
        def margin(counts: tuple[int, ...]) -> tuple[int, float, float]:
            """The total, the mass that discounting frees, and the share of all distinct pairs."""
            freed = sum([discount[count if count < 3 else 3] for count in counts])
            return sum(counts), freed, len(counts) / len(self._counts)

        target_margins = {target: margin(tuple(counts)) for target, counts in by_target.items()}
        reordering = self._reordering_scorer()
        escaped, alignment_text = cache(escape), cache(format_alignment)
        for source, targets in by_source.items():
            source_total, source_freed, source_share = margin(tuple([n for _, n in targets]))
            source_text = " ".join(map(escaped, source))
            rows = []
            for target, count in targets:
                pair = source, target
                total, freed, share = target_margins[target]
                kept = count - discount[min(count, 3)]
                links = _commonest(self._alignments[pair])
                scores = (
                    (kept + freed * source_share) / total,
                    self._back.weight(target, source, [(column, row) for row, column in links]),
                    (kept + source_freed * share) / source_total,
                    self._ahead.weight(source, target, links),
                    2.718 if pair in self._listed else 1,
                )
                rows.append((scores, target, links))
            rows.sort(key=lambda row: (row[0][4], row[0][2], row[0][3]), reverse=True)
            for scores, target, links in rows[:TRANSLATIONS_KEPT]:
                key = f"{source_text} ||| {' '.join(map(escaped, target))}"
                orientations = tuple(self._orientations.get((source, target), (0,) * 6))
                yield (
                    f"{key} ||| {_SCORES % scores} ||| {alignment_text(links)}\n",
                    f"{key} ||| {reordering(orientations)}\n",
                )

    def _reordering_scorer(self) -> Callable[[tuple[int, ...]], str]:
        """Smooths a pair's orientations toward those of the whole corpus."""
        overall = [
            sum(column) for column in zip([1] * 6, *self._orientations.values(), strict=True)
        ]
        prior = [_ORIENTATION_PRIOR * count / sum(overall[:3]) for count in overall]

        @cache
        def scores(counts: tuple[int, ...]) -> str:
            total = sum(counts[:3]) + _ORIENTATION_PRIOR
            return _numbers((c + extra) / total for c, extra in zip(counts, prior, strict=True))

        return scores


def _commonest(alignments: list[Alignment]) -> Alignment:
    return alignments[0] if len(alignments) < 3 else Counter(alignments).most_common(1)[0][0]


def _numbers(values: Iterable[float]) -> str:
    return " ".join([f"{value:.4g}" for value in values])
