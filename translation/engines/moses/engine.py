"""The `moses` engine, on MedSum's own model or on a hospital's plain-text one."""

from collections.abc import Sequence
from dataclasses import replace

from language.flags import Severity
from language.lexicon import Lexicon
from language.slots import TaggedSentence
from language.taiwan_wording import to_taiwan
from translation.checks import check_translation
from translation.engines.base import Engine, Health, Request
from translation.engines.builtin.engine import ALTERNATIVES, CANDIDATES, PhraseEngine
from translation.engines.glossary import glossary
from translation.engines.moses.decoder import MosesDecoder
from translation.pieces import Origin, Piece, Translation
from translation.smt.masked.restoring import restore
from translation.smt.masked.words import Word, chinese_tokens
from translation.smt.phrase.search import ForcedSpan, Hypothesis, SourceSentence

_WALLS = frozenset(".;:()")


class MosesEngine(PhraseEngine):
    """The built-in engine's every step, with Moses as the decoder."""

    name = "moses"
    decoder: MosesDecoder

    def health(self) -> Health:
        self.decoder.forget_outage()
        return super().health()


class PlainTextMosesEngine(Engine):
    """The model knows no placeholders, so whatever is settled goes in as a forced span."""

    name = "moses"

    def __init__(self, decoder: MosesDecoder, lexicon: Lexicon, model: str) -> None:
        self.decoder, self._lexicon, self._model = decoder, lexicon, model

    @property
    def model(self) -> str:
        return self._model

    def health(self) -> Health:
        self.decoder.forget_outage()
        return super().health()

    def translate_one(self, request: Request) -> Translation:
        tagged = request.tagged
        words = [Word(unit.key, unit.start, unit.end) for unit in tagged.units]
        forced, given = [], {}
        for gloss in glossary(request, self._lexicon):
            if gloss.required or gloss.slot:
                start, end = gloss.span
                under = [at for at, word in enumerate(words) if start <= word.start < end]
                target = tuple(chinese_tokens(gloss.chinese)) or ("-",)
                forced.append(ForcedSpan(under[0], under[-1] + 1, ((target, 1.0),)))
                given[under[0]] = gloss.pieces
        tokens = tuple(word.token for word in words)
        walls = {gap for at, token in enumerate(tokens) if token in _WALLS for gap in (at, at + 1)}
        found = self.decoder.decode(
            SourceSentence(tokens, tuple(forced), tuple(sorted(walls))), CANDIDATES
        )
        candidates = [
            Translation(
                _in_taiwan_wording(restore(_plain(each), words, given, tagged.text), tagged)
            )
            for each in found
        ]
        chosen = min(candidates, key=lambda candidate: _error_count(tagged, candidate))
        others = dict.fromkeys(each.text for each in candidates if each.text != chosen.text)
        return replace(chosen, alternatives=tuple(others)[:ALTERNATIVES])


def _plain(hypothesis: Hypothesis) -> Hypothesis:
    """Moses's tokeniser writes a hyphen as @-@, which must not pass for a placeholder."""
    segments = (
        segment._replace(target=tuple(word.strip("@") or "@" for word in segment.target))
        for segment in hypothesis.segments
    )
    return replace(hypothesis, segments=tuple(segments))


def _in_taiwan_wording(pieces: Sequence[Piece], tagged: TaggedSentence) -> tuple[Piece, ...]:
    """Converts the model's words, but not Chinese that the doctor wrote."""
    return tuple(
        replace(piece, text=to_taiwan(piece.text))
        if piece.origin == Origin.ENGINE and piece.text not in tagged.text
        else piece
        for piece in pieces
    )


def _error_count(tagged: TaggedSentence, candidate: Translation) -> int:
    flags = check_translation(tagged, candidate.text)
    return sum(flag.severity == Severity.ERROR for flag in flags)
