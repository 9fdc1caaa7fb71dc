"""The built-in engine: a phrase decoder, ours or Moses, on a model that MedSum trained."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from language.flags import Flag, Severity
from language.lexicon import Lexicon
from language.slots import TaggedSentence
from language.syntax.kinds import VERB_MARK
from language.syntax.words import PRONOUN, placeholder
from language.tokens import tokenize
from translation.checks import check_translation
from translation.engines.base import Engine, Request
from translation.pieces import Origin, Pair, Piece, Translation
from translation.smt.evidence import doubts, evidence_of
from translation.smt.masked.compounds import with_compounds
from translation.smt.masked.gaps import Fill, GapFiller
from translation.smt.masked.gathering import gathered, with_silent_lead
from translation.smt.masked.model import SourceModel
from translation.smt.masked.restoring import restore
from translation.smt.masked.verbs import with_verbs_marked
from translation.smt.masked.word_order import FIGURES, MARK, Placed
from translation.smt.masked.words import Word, chinese_tokens, source_words
from translation.smt.phrase.search import ForcedSpan, Hypothesis, PhraseDecoder, SourceSentence
from translation.smt.trust import PHRASE, SECOND_OPINION, Evidence, Trust, starting_trust

CANDIDATES = 10
ALTERNATIVES = 3
_FURTHEST_BEHIND = 4.0
_WALLS = frozenset([*",;:()", f",{MARK}"])


class Prepared(NamedTuple):
    """A sentence ready for the decoder, with what it takes to restore the answer."""

    sentence: SourceSentence
    words: Sequence[Word]
    given: Mapping[int, Sequence[Piece]]
    text: str
    flags: tuple[Flag, ...]

    def translation(self, hypothesis: Hypothesis) -> Translation:
        return Translation(restore(hypothesis, self.words, self.given, self.text), (), self.flags)


class _Candidate(NamedTuple):
    translation: Translation
    hypothesis: Hypothesis
    prepared: Prepared
    rivals: Sequence[Hypothesis]


class PhraseEngine(Engine):
    name = "builtin"

    def __init__(
        self,
        decoder: PhraseDecoder,
        source_model: SourceModel,
        lexicon: Lexicon,
        model: str,
        trust: Mapping[str, Mapping[str, float]] | None = None,
    ) -> None:
        """`trust` has the weights that the hospital's own edits have refitted."""
        self.decoder = decoder
        self.trust = {kind: starting_trust(kind) for kind in (PHRASE, SECOND_OPINION)}
        self.trust |= {kind: Trust(weights) for kind, weights in (trust or {}).items()}
        self._word_order = source_model.word_order
        self._vocabulary = source_model.vocabulary
        self._gaps = GapFiller(lexicon, source_model.vocabulary)
        self._model = model

    @property
    def model(self) -> str:
        return self._model

    def translate_one(self, request: Request) -> Translation:
        return self.with_evidence(request)[0]

    def with_evidence(self, request: Request) -> tuple[Translation, Evidence]:
        """The best candidate that the checks pass, or failing that the one with fewest errors."""
        reordered = self._candidates(request, reorder=True)
        chosen = reordered[0]
        fewest = _error_count(request.tagged, chosen.translation)
        for candidate in chain(reordered[1:], self._in_english_order(request)) if fewest else ():
            if (errors := _error_count(request.tagged, candidate.translation)) < fewest:
                chosen, fewest = candidate, errors
            if not fewest:
                break
        best, hypothesis, prepared, rivals = chosen
        texts = (each.translation.text for each in reordered)
        others = tuple(dict.fromkeys(text for text in texts if text != best.text))[:ALTERNATIVES]
        doubted = doubts(hypothesis, rivals)
        pieces = restore(hypothesis, prepared.words, prepared.given, prepared.text, doubted)
        evidence = evidence_of(hypothesis, rivals, prepared.sentence.tokens)
        unknown = sum(piece.origin == Origin.UNKNOWN for piece in pieces)
        evidence["unknown"] = unknown / max(len(prepared.words), 1)
        confidence = self.trust[PHRASE].confidence(evidence)
        return Translation(pieces, others, best.flags, confidence), evidence

    def _in_english_order(self, request: Request) -> Iterator[_Candidate]:
        yield from self._candidates(request, reorder=False)

    def _candidates(self, request: Request, reorder: bool) -> list[_Candidate]:
        """Those that hold the approved lexical patterns and leave the figures in their order.

        The patterns' table only competes, and the decoder may move anything. If no candidate is
        left, the patterns are forced and a wall stands before each figure.
        """
        wanted = [pattern.zh.replace(" ", "") for pattern in request.lexical]
        found = [
            each
            for each in self._decode(self.prepare(request, reorder))
            if _keeps_figures_in_order(each.hypothesis, each.prepared.sentence.tokens)
            and all(zh in each.translation.text.replace(" ", "") for zh in wanted)
        ]
        return found or self._decode(self.prepare(request, reorder, strict=True))

    def _decode(self, prepared: Prepared) -> list[_Candidate]:
        """A far worse translation is not offered, even if it happens to slip past the checks."""
        found = self.decoder.decode(prepared.sentence, CANDIDATES)
        return [
            _Candidate(prepared.translation(each), each, prepared, found)
            for each in found
            if each.score >= found[0].score - _FURTHEST_BEHIND
        ]

    def prepare(self, request: Request, reorder: bool = True, strict: bool = False) -> Prepared:
        tagged = request.tagged
        words, flags = self._gaps.mend(tagged, source_words(tagged))
        gaps = list(self._gaps.fills(tagged, words))
        words = with_verbs_marked(words, tagged.text, self._vocabulary)
        patterns = [
            Fill((tagged.units[each.start].start, tagged.units[each.end - 1].end), each.pieces)
            for each in request.forced
        ]
        lexical = list(_lexical_fills(tagged, request.lexical))
        fills = [*patterns, *lexical, *gaps]
        words = with_compounds(words, {index for block in _place(fills, words) for index in block})
        tokens = [word.token for word in words]
        patterns += lexical if strict else []
        placed, fixed = self._arrange(tokens, _place(fills, words), patterns, gaps, reorder)
        order = [word.position for word in placed]
        new_place = {old: new for new, old in enumerate(order)}

        forced = [
            ForcedSpan(new_place[block[0]], new_place[block[-1]] + 1, ((_masked(pieces), 1.0),))
            for block, pieces in fixed.items()
        ]
        in_forced = {gap for span in forced for gap in range(span.start + 1, span.end)}
        ordered = tuple(self._known_form(token) for _position, token in placed)
        walls = tuple(gap for gap in _walls(ordered, strict) if gap not in in_forced)
        return Prepared(
            SourceSentence(ordered, tuple(sorted(forced)), walls),
            [words[old] for old in order],
            {new_place[block[0]]: pieces for block, pieces in fixed.items()},
            tagged.text,
            tuple(flags),
        )

    def _arrange(
        self,
        tokens: Sequence[str],
        blocks: Mapping[range, Fill],
        patterns: Sequence[Fill],
        gaps: Sequence[Fill],
        reorder: bool,
    ) -> tuple[list[Placed], dict[range, tuple[Piece, ...]]]:
        """The words in the decoder's order, and the Chinese that is forced on blocks of them.

        The order is found for a pattern's own words: as one block it would blind the parse.
        """
        fixed = {block: fill.pieces for block, fill in blocks.items() if fill in gaps}
        placed = (
            self._word_order.arrange(tokens, list(fixed))
            if reorder
            else [Placed(*word) for word in enumerate(tokens)]
        )
        taken = {position for block in blocks for position in block}
        for block, fill in blocks.items():
            if fill in patterns:
                block = with_silent_lead(block, tokens, taken)
                placed, fixed[block] = gathered(placed, block, tokens), fill.pieces
        return placed, fixed

    def _known_form(self, token: str) -> str:
        """Without its mark, if the model has never seen it with one."""
        return token if token in self._vocabulary else token.rstrip(MARK + VERB_MARK) or token


def _error_count(tagged: TaggedSentence, candidate: Translation) -> int:
    flags = check_translation(tagged, candidate.text)
    return sum(flag.severity == Severity.ERROR for flag in flags)


def _place(fills: Iterable[Fill], words: Sequence[Word]) -> dict[range, Fill]:
    """The words under each fill. Of two that overlap, the earlier one stands."""
    placed: dict[range, Fill] = {}
    taken: set[int] = set()
    for fill in fills:
        start, end = fill.span
        under = [index for index, word in enumerate(words) if word.start < end and start < word.end]
        whole = under and start <= words[under[0]].start and words[under[-1]].end <= end
        if whole and taken.isdisjoint(under):
            taken.update(under)
            placed[range(under[0], under[-1] + 1)] = fill
    return placed


def _lexical_fills(tagged: TaggedSentence, patterns: Iterable[Pair]) -> Iterator[Fill]:
    keys, units = tagged.keys, tagged.units
    for pattern in patterns:
        wanted = [token.text.lower() for token in tokenize(pattern.en)]
        for start in range(len(keys)):
            if keys[start : start + len(wanted)] == wanted:
                span = units[start].start, units[start + len(wanted) - 1].end
                yield Fill(span, (Piece(pattern.zh, Origin.PATTERN, span),))


def _keeps_figures_in_order(hypothesis: Hypothesis, tokens: Sequence[str]) -> bool:
    """No phrase with a drug, number or date overtakes another with the same kind of figure."""
    last_start: dict[str, int] = {}
    for segment in hypothesis.segments:
        for figure in FIGURES:
            if any(token.startswith(figure) for token in tokens[segment.start : segment.end]):
                if segment.start < last_start.get(figure, 0):
                    return False
                last_start[figure] = segment.start
    return True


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
