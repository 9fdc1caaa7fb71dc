"""The built-in engine: a phrase decoder, ours or Moses, on a model that MedSum trained."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from core.flags import Flag, Severity
from terminology.lexicon import Lexicon
from terminology.slots import TaggedSentence
from terminology.tokens import tokenize
from translation.checks import check_translation
from translation.draft import Piece, Translation
from translation.engines.base import Engine, Pair, Request
from translation.masked.gaps import Fill, GapFiller
from translation.masked.model import SourceModel
from translation.masked.restoring import restore
from translation.masked.word_order import Placed
from translation.masked.words import (
    PRONOUN,
    Word,
    chinese_tokens,
    placeholder,
    plain_tokens,
    source_words,
)
from translation.phrase.search import ForcedSpan, Hypothesis, PhraseDecoder, SourceSentence
from translation.phrase.tables import Entry

CANDIDATES = 10
ALTERNATIVES = 3
_WALLS = frozenset(";:()")


class Prepared(NamedTuple):
    """A sentence ready for the decoder, with what it takes to restore the answer."""

    sentence: SourceSentence
    words: Sequence[Word]
    given: Mapping[int, Sequence[Piece]]
    text: str
    flags: tuple[Flag, ...]

    def translation(self, hypothesis: Hypothesis) -> Translation:
        return Translation(restore(hypothesis, self.words, self.given, self.text), (), self.flags)


def table_entry(pair: Pair) -> Entry:
    """A lexical pattern or dictionary word, in the phrase table's tokens."""
    keys = [token.text.lower() for token in tokenize(pair.en)]
    return Entry(tuple(plain_tokens(keys)), tuple(chinese_tokens(pair.zh)))


class PhraseEngine(Engine):
    name = "builtin"

    def __init__(
        self, decoder: PhraseDecoder, source_model: SourceModel, lexicon: Lexicon, model: str
    ) -> None:
        self.decoder = decoder
        self._word_order = source_model.word_order
        self._vocabulary = source_model.vocabulary
        self._gaps = GapFiller(lexicon, source_model.vocabulary)
        self._model = model

    @property
    def model(self) -> str:
        return self._model

    def translate_one(self, request: Request) -> Translation:
        """The best candidate that the checks pass, or failing that the one with fewest errors."""
        reordered = list(self._candidates(self.prepare(request)))
        chosen, fewest = reordered[0], None
        for candidate in chain(reordered, self._in_english_order(request)):
            errors = _error_count(request.tagged, candidate)
            if fewest is None or errors < fewest:
                chosen, fewest = candidate, errors
            if not errors:
                break
        others = dict.fromkeys(each.text for each in reordered if each.text != chosen.text)
        return Translation(chosen.pieces, tuple(others)[:ALTERNATIVES], chosen.flags)

    def _candidates(self, prepared: Prepared) -> Iterator[Translation]:
        return map(prepared.translation, self.decoder.decode(prepared.sentence, CANDIDATES))

    def _in_english_order(self, request: Request) -> Iterator[Translation]:
        yield from self._candidates(self.prepare(request, reorder=False))

    def prepare(self, request: Request, reorder: bool = True) -> Prepared:
        tagged = request.tagged
        words, flags = self._gaps.mend(tagged, source_words(tagged))
        patterns = (
            Fill((tagged.units[each.start].start, tagged.units[each.end - 1].end), each.pieces)
            for each in request.forced
        )
        fixed = _place(chain(patterns, self._gaps.fills(tagged, words)), words)

        tokens = [word.token for word in words]
        blocks = [*fixed, *_occurrences(tokens, request.lexical)]
        placed = (
            self._word_order.arrange(tokens, blocks)
            if reorder
            else [Placed(*word) for word in enumerate(tokens)]
        )
        order = [word.position for word in placed]
        new_place = {old: new for new, old in enumerate(order)}

        forced = [
            ForcedSpan(new_place[block[0]], new_place[block[-1]] + 1, ((_masked(pieces), 1.0),))
            for block, pieces in fixed.items()
        ]
        in_forced = {gap for span in forced for gap in range(span.start + 1, span.end)}
        ordered = tuple(
            token if token in self._vocabulary else tokens[position] for position, token in placed
        )
        walls = tuple(gap for gap in _walls(ordered) if gap not in in_forced)
        return Prepared(
            SourceSentence(ordered, tuple(sorted(forced)), walls),
            [words[old] for old in order],
            {new_place[block[0]]: pieces for block, pieces in fixed.items()},
            tagged.text,
            tuple(flags),
        )


def _error_count(tagged: TaggedSentence, candidate: Translation) -> int:
    flags = check_translation(tagged, candidate.text)
    return sum(flag.severity == Severity.ERROR for flag in flags)


def _place(fills: Iterable[Fill], words: Sequence[Word]) -> dict[range, tuple[Piece, ...]]:
    """The words under each fill. Of two that overlap, the earlier one stands."""
    placed: dict[range, tuple[Piece, ...]] = {}
    taken: set[int] = set()
    for (start, end), pieces in fills:
        under = [index for index, word in enumerate(words) if word.start < end and start < word.end]
        whole = under and start <= words[under[0]].start and words[under[-1]].end <= end
        if whole and taken.isdisjoint(under):
            taken.update(under)
            placed[range(under[0], under[-1] + 1)] = pieces
    return placed


def _occurrences(tokens: list[str], patterns: Iterable[Pair]) -> Iterator[range]:
    for pattern in patterns:
        wanted = list(table_entry(pattern).source)
        for start in range(len(tokens)):
            if tokens[start : start + len(wanted)] == wanted:
                yield range(start, start + len(wanted))


def _masked(pieces: Iterable[Piece]) -> tuple[str, ...]:
    """A forced translation as the language model knows it."""
    tokens = [
        token
        for piece in pieces
        for token in ([placeholder(piece.slot)] if piece.slot else chinese_tokens(piece.text))
    ]
    return tuple(tokens or [PRONOUN])


def _walls(tokens: Sequence[str]) -> list[int]:
    last = len(tokens) - 1
    marks = [i for i, token in enumerate(tokens) if token in _WALLS or (i, token) == (last, ".")]
    return sorted({gap for mark in marks for gap in (mark, mark + 1) if 0 < gap <= last})
