"""Word alignment for small corpora: two directed models trained to agree (Liang et al. 2006)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from translation.smt.phrase.escaping import Tokens
from translation.smt.phrase.hmm import Cells, DirectedModel, Floats, Integers, Side
from translation.smt.phrase.tables import Alignment, Entry

MODEL_ONE_ROUNDS = 8
HMM_ROUNDS = 5
DICTIONARY_PRIOR = 5.0
GROWTH_THRESHOLD = 0.5
LINK_THRESHOLD = 0.3
_STOPS = frozenset(".?!。？！")
_LONGEST_HINT = 5
_CHARACTERS_PER_WORD = 2  # How far a word's link to one character vouches for its neighbours.


class SentencePair(NamedTuple):
    """`links` are (source, target) positions known to belong together and to nothing else."""

    source: Sequence[str]
    target: Sequence[str]
    links: Sequence[tuple[int, int]] = ()


def align(pairs: Sequence[SentencePair], dictionary: Iterable[Entry] = ()) -> list[Alignment]:
    """The links of each pair, in order. Neither side of a pair may be empty."""
    pairs = [_with_final_stop(pair) for pair in pairs]
    source, target, starts = _lay_out(pairs)
    priors, source_free, target_free = _priors(pairs, dictionary, source, target, starts)
    codes = source.words[source.cell_tokens].astype(np.int64) * (target.words.max() + 1)
    codes += target.words[target.cell_tokens]
    cells = Cells(starts, np.unique(codes, return_inverse=True)[1].astype(np.int32), priors)
    forward = DirectedModel(source, target, cells, target_free)
    backward = DirectedModel(target, source, cells, source_free)

    for _ in range(MODEL_ONE_ROUNDS):
        for model in (forward, backward):
            model.update(model.model_one_posteriors())
    for _ in range(HMM_ROUNDS):
        ahead, back = forward.hmm_posteriors(), backward.hmm_posteriors()
        agreed = ahead * _spread(back, source.cell_tokens)
        forward.update(agreed)
        backward.update(ahead * back)

    linked = np.sqrt(ahead * agreed) > LINK_THRESHOLD
    # A long translation's last characters are too far from the word's pick to be agreed on.
    for _ in range(_CHARACTERS_PER_WORD):
        linked |= (ahead > GROWTH_THRESHOLD) & (_spread(linked * 1.0, source.cell_tokens) > 0)
    alignments = []
    for pair, start in zip(pairs, starts.tolist(), strict=True):
        width = len(pair.target)
        found = np.flatnonzero(linked[start : start + len(pair.source) * width]).tolist()
        alignments.append(tuple(sorted({*(divmod(cell, width) for cell in found), *pair.links})))
    return alignments


def _with_final_stop(pair: SentencePair) -> SentencePair:
    """Links the closing marks, which the long jump after a final Chinese verb tends to miss."""
    row, column = len(pair.source) - 1, len(pair.target) - 1
    both_stop = pair.source[row] in _STOPS and pair.target[column] in _STOPS
    if not both_stop or any(row == i or column == j for i, j in pair.links):
        return pair
    return pair._replace(links=(*pair.links, (row, column)))


def _spread(posteriors: Floats, cell_words: Integers) -> Floats:
    """A word picks one character only, though its translation is usually several."""
    spread = posteriors.copy()
    for distance in range(1, _CHARACTERS_PER_WORD + 1):
        same_word = cell_words[distance:] == cell_words[:-distance]
        spread[distance:] += posteriors[:-distance] * same_word
        spread[:-distance] += posteriors[distance:] * same_word
    return spread


def _lay_out(pairs: Sequence[SentencePair]) -> tuple[Side, Side, Integers]:
    """The cells of a pair run through the target for each source word in turn."""
    heights = np.array([len(pair.source) for pair in pairs])
    widths = np.array([len(pair.target) for pair in pairs])
    sizes = heights * widths
    starts = np.cumsum(sizes) - sizes
    owners = np.repeat(np.arange(len(pairs)), sizes)
    rows, columns = np.divmod(np.arange(sizes.sum()) - starts[owners], widths[owners])

    def side(words: Iterable[str], lengths: Integers, strides: Integers, at: Integers) -> Side:
        numbers: dict[str, int] = {}
        numbered = np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)
        firsts = np.cumsum(lengths) - lengths
        return Side(numbered, firsts, lengths, strides, (firsts[owners] + at).astype(np.int32))

    return (
        side((word for pair in pairs for word in pair.source), heights, widths, rows),
        side((w for pair in pairs for w in pair.target), widths, np.ones_like(widths), columns),
        starts,
    )


def _priors(
    pairs: Sequence[SentencePair],
    dictionary: Iterable[Entry],
    source: Side,
    target: Side,
    starts: Integers,
) -> tuple[Floats, Floats, Floats]:
    """A weight for each cell, and for each side which of its tokens may stay unlinked."""
    translations: dict[Tokens, list[Tokens]] = defaultdict(list)
    for entry in dictionary:
        translations[tuple(entry.source)].append(tuple(entry.target))
    priors = np.ones(len(source.cell_tokens), np.float32)
    source_free, target_free = np.ones(len(source.words)), np.ones(len(target.words))
    for number, pair in enumerate(pairs):
        height, width = len(pair.source), len(pair.target)
        grid = priors[starts[number] : starts[number] + height * width].reshape(height, width)
        for rows, columns in _dictionary_matches(pair, translations):
            grid[rows, columns] = DICTIONARY_PRIOR
        for row, column in pair.links:
            grid[row, :] = grid[:, column] = 0
            source_free[source.starts[number] + row] = 0
            target_free[target.starts[number] + column] = 0
        for link in pair.links:
            grid[link] = 1
    return priors, source_free, target_free


def _dictionary_matches(
    pair: SentencePair, translations: Mapping[Tokens, list[Tokens]]
) -> Iterator[tuple[slice, slice]]:
    source, target = tuple(pair.source), tuple(pair.target)
    for start, word in enumerate(source):
        if word in target:  # A drug name or a number, copied as it is.
            yield from (
                (slice(start, start + 1), slice(c, c + 1))
                for c, same in enumerate(target)
                if same == word
            )
        for end in range(start + 1, min(start + _LONGEST_HINT, len(source)) + 1):
            for wanted in translations.get(source[start:end], ()):
                if wanted[0] not in target:
                    continue
                for column in range(target.index(wanted[0]), len(target)):
                    if target[column : column + len(wanted)] == wanted:
                        yield slice(start, end), slice(column, column + len(wanted))
