"""The built-in engine: a phrase decoder, ours or Moses, on a model that MedSum trained."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from language.analysis import Analysis
from language.flags import Severity
from language.lexicon import Lexicon
from language.slots import SlotClass, TaggedSentence
from language.tokens import fold, token_texts
from translation.checks import check_translation
from translation.engines.base import Engine, Request
from translation.pieces import Origin, Pair, Piece, Translation
from translation.smt.evidence import doubts, evidence_of
from translation.smt.masked.gaps import Fill
from translation.smt.masked.model import SourceModel
from translation.smt.masked.word_order import FIGURES
from translation.smt.phrase.search import Hypothesis, PhraseDecoder
from translation.smt.prepared import Prepared, Preparer
from translation.smt.stretched import decode
from translation.smt.trust import PHRASE, SECOND_OPINION, Evidence, Trust, starting_trust

CANDIDATES = 10
ALTERNATIVES = 3
_ONLY_TERMS = 0.9  # The confidence of a draft to which the model added no word.
_FURTHEST_BEHIND = 4.0
# The language model has seen 施行 after a date so often that it offers it for an illness too.
_ILLNESS_PERFORMED = re.compile("(?:施行|進行|接受)了?[左右雙側]*\0(?:[，。；]|$)")
_MARKS = {SlotClass.DIAGNOSIS: "\0", SlotClass.BODY: ""}


@dataclass
class _Candidate:
    hypothesis: Hypothesis
    prepared: Prepared
    rivals: Sequence[Hypothesis]

    @cached_property
    def translation(self) -> Translation:
        return self.prepared.translation(self.hypothesis)

    @property
    def text(self) -> str:
        return self.translation.text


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
        self._preparer = Preparer(source_model, lexicon)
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
        hypothesis, prepared, rivals = chosen.hypothesis, chosen.prepared, chosen.rivals
        texts = (each.text for each in reordered[: ALTERNATIVES + 1] if each.text != chosen.text)
        others = tuple(dict.fromkeys(texts))[:ALTERNATIVES]
        pieces = prepared.translation(hypothesis, doubts(hypothesis, rivals)).pieces
        evidence = evidence_of(prepared, hypothesis, rivals)
        confidence = self.trust[PHRASE].confidence(evidence)
        if all(piece.slot or not any(map(str.isalpha, piece.text)) for piece in pieces):
            confidence = max(confidence, _ONLY_TERMS)
        return Translation(pieces, others, prepared.flags, confidence), evidence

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
            and all(zh in each.text.replace(" ", "") for zh in wanted)
        ]
        return found or self._decode(self.prepare(request, reorder, strict=True))

    def _decode(self, prepared: Prepared) -> list[_Candidate]:
        """A far worse translation is not offered, even if it happens to slip past the checks."""
        found = decode(self.decoder, prepared.sentence, CANDIDATES)
        return [
            _Candidate(each, prepared, found)
            for each in found
            if each.score >= found[0].score - _FURTHEST_BEHIND
        ]

    def prepare(self, request: Request, reorder: bool = True, strict: bool = False) -> Prepared:
        tagged = request.tagged
        patterns = [
            Fill((tagged.units[each.start].start, tagged.units[each.end - 1].end), each.pieces)
            for each in request.forced
        ]
        lexical = list(_lexical_fills(tagged, request.lexical))
        fills = (patterns + lexical, []) if strict else (patterns, lexical)
        return self._preparer.prepare(Analysis.of(tagged), *fills, reorder=reorder, walled=strict)


def _error_count(tagged: TaggedSentence, translation: Translation) -> int:
    flags = check_translation(tagged, translation.text)
    marked = "".join(
        _MARKS.get(piece.slot.slot_class, piece.text) if piece.slot else piece.text
        for piece in translation.pieces
    )
    errors = sum(flag.severity == Severity.ERROR for flag in flags)
    return errors + len(_ILLNESS_PERFORMED.findall(marked))


def _lexical_fills(tagged: TaggedSentence, patterns: Iterable[Pair]) -> Iterator[Fill]:
    keys, units = tagged.keys, tagged.units
    for pattern in patterns:
        wanted = token_texts(fold(pattern.en).lower())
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
