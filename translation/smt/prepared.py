"""A sentence made ready for the decoder: masked, marked, in Chinese order and in stretches."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import log
from typing import NamedTuple

from language.analysis import Analysis
from language.flags import Flag
from language.lexicon import Lexicon
from language.syntax.words import PRONOUN, placeholder
from translation.pieces import Piece, Translation
from translation.smt.masked.compounds import with_compounds
from translation.smt.masked.gaps import Fill, GapFiller
from translation.smt.masked.gathering import gathered, with_silent_lead
from translation.smt.masked.marks import MARK, OPTIONAL, SILENT, known_form, marked_tokens, unmoved
from translation.smt.masked.model import SourceModel
from translation.smt.masked.moods import mood_leanings
from translation.smt.masked.restoring import restore
from translation.smt.masked.word_order import FIGURES, Order, with_move_mark, word_order
from translation.smt.masked.words import Word, chinese_tokens
from translation.smt.phrase.search import NOTHING, ForcedSpan, Hypothesis, SourceSentence

_SELDOM = 0.2
_WALLS = frozenset([*",;:()", f",{MARK}"])


class Prepared(NamedTuple):
    """With what it takes to restore the answer."""

    sentence: SourceSentence
    words: Sequence[Word]
    given: Mapping[int, Sequence[Piece]]
    text: str
    flags: tuple[Flag, ...]
    order_doubt: float
    parse_doubt: float  # How many words are expected to have the wrong head.

    def translation(self, hypothesis: Hypothesis, doubts: Sequence[float] = ()) -> Translation:
        pieces = restore(hypothesis, self.words, self.given, self.text, doubts)
        return Translation(pieces, (), self.flags)


class Preparer:
    def __init__(self, model: SourceModel, lexicon: Lexicon) -> None:
        self._senses, self._vocabulary = model.senses, model.vocabulary
        self._gaps = GapFiller(lexicon, model.vocabulary)

    def prepare(
        self,
        tagged: Analysis,
        patterns: Sequence[Fill] = (),
        competing: Sequence[Fill] = (),
        *,
        reorder: bool = True,
        walled: bool = False,
    ) -> Prepared:
        """`patterns` are forced. The words under `competing` ones stay as their table has them.

        If `walled`, the decoder moves nothing past a drug, number or date.
        """
        syntax, tokens = tagged.syntax, marked_tokens(tagged)
        words = [
            Word(token and known_form(token, word.token, self._vocabulary), *word[1:])
            for word, token in zip(syntax.words, tokens, strict=True)
        ]
        words, flags = self._gaps.mend(tagged, words)
        fills = [*patterns, *competing, *self._gaps.fills(tagged, words)]
        blocks = _place(fills, words)
        forced = {block: fill for block, fill in blocks.items() if fill not in competing}
        plain = {at for block in blocks.keys() - forced.keys() for at in block}
        compounds = with_compounds(words, syntax, {at for block in blocks for at in block})

        # A pattern's own words take their places first: as one block it would hide its verb.
        loose = {block for block, fill in blocks.items() if fill in patterns}
        whole = [*compounds, *(block for block in blocks if block not in loose)]
        if reorder:
            order = word_order().order(tokens, tagged, whole)
        else:
            order = Order(list(range(len(words))), (), {}, 0.0)
        taken = {at for block in blocks for at in block}
        given: dict[range, Sequence[Piece]] = {}
        for block, fill in forced.items():
            if block in loose:
                block = with_silent_lead(block, syntax, taken)
                order = order._replace(positions=gathered(order.positions, block, syntax.kinds))
            given[block] = fill.pieces

        absorbed = {at for span in compounds for at in span[1:]}
        for span, compound in compounds.items():
            words[span.start] = compound
        for at in plain | {at for block in given for at in block if not tokens[at]}:
            words[at] = words[at]._replace(token=syntax.words[at].token)
        inner = {at for block in given for at in block[:-1]}
        chosen: list[Word] = []
        places, new_place = [], {}
        for at in order.positions:
            word = words[at]
            if word.token != SILENT and at not in absorbed:
                token = word.token if at in plain else with_move_mark(word.token, at, order)
                new_place[at] = len(chosen)
                chosen.append(word._replace(token=self._known(token)))
                places.append(at)
            if at in order.joints and at not in inner and order.joints[at] in self._vocabulary:
                chosen.append(Word(order.joints[at], word.start, word.end))
                places.append(at)
        ordered = [word.token for word in chosen]
        spans = sorted(
            ForcedSpan(new_place[block[0]], new_place[block[-1]] + 1, ((_masked(pieces), 1.0),))
            for block, pieces in given.items()
        )
        in_forced = {gap for span in spans for gap in range(span.start + 1, span.end)}
        walls = tuple(gap for gap in _walls(ordered, walled) if gap not in in_forced)
        leanings = tuple(map(partial(self._leanings, tagged), ordered, places))
        return Prepared(
            SourceSentence(tuple(ordered), tuple(spans), walls, leanings=leanings),
            chosen,
            {new_place[block[0]]: pieces for block, pieces in given.items()},
            tagged.text,
            tuple(flags),
            order.doubt,
            len(words) - sum(syntax.reading.sureness),
        )

    def _leanings(self, analysis: Analysis, token: str, at: int) -> dict[str, float]:
        word, state = unmoved(token), analysis.syntax.reading.states[at]
        leanings = self._senses.leanings(word, state) | mood_leanings(analysis, at)
        if word in OPTIONAL and (chance := self._senses.chance_of_nothing(word, state)) > _SELDOM:
            leanings[NOTHING] = log(chance)
        return leanings

    def _known(self, token: str) -> str:
        return token if token in self._vocabulary else unmoved(token)


def _place(fills: Iterable[Fill], words: Sequence[Word]) -> dict[range, Fill]:
    """The words under each fill. Of two that overlap, the earlier one stands."""
    starts, ends = [word.start for word in words], [word.end for word in words]
    found: dict[range, Fill] = {}
    taken: set[int] = set()
    for fill in fills:
        start, end = fill.span
        under = range(bisect_left(ends, start + 1), bisect_left(starts, end))
        whole = under and start <= starts[under[0]] and ends[under[-1]] <= end
        if whole and taken.isdisjoint(under):
            taken.update(under)
            found[under] = fill
    return found


def _masked(pieces: Iterable[Piece]) -> tuple[str, ...]:
    """A forced translation as the language model knows it."""
    tokens = [
        token
        for piece in pieces
        for token in ([placeholder(piece.slot)] if piece.slot else chinese_tokens(piece.text))
    ]
    return tuple(tokens or [PRONOUN])


def _walls(tokens: Sequence[str], before_figures: bool) -> list[int]:
    last = len(tokens) - 1
    marks = [i for i, token in enumerate(tokens) if token in _WALLS or (i, token) == (last, ".")]
    gaps = {gap for mark in marks for gap in (mark, mark + 1)}
    if before_figures:
        gaps.update(i for i, token in enumerate(tokens) if token.startswith(FIGURES))
    return sorted(gap for gap in gaps if 0 < gap <= last)
