"""Words that the phrase table must not, or cannot, translate."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from language.flags import Flag, Severity, Span
from language.i18n import gettext_noop
from language.lexicon import Lexicon
from language.slots import TaggedSentence
from language.standing import Standing
from language.starter import starter_misspellings
from language.syntax.words import OWNING
from translation.pieces import Origin, Piece
from translation.smt.masked.marks import SILENT, is_letter, unmarked
from translation.smt.masked.restoring import as_written
from translation.smt.masked.words import Word, is_chinese

_VERBATIM = re.compile(
    r"&#?\w{1,8};|\[\w?\]|\b[A-Za-z]+(?:\|[A-Za-z]+)+|[(（] ?[+-]+ ?[)）]|\bNo\.(?= ?\d)"
)
_LETTER = re.compile(r"(?<=[A-Za-z])-[A-Za-z](?![\w/.-]\w|\w)")
_TRANSLATED_MARKS = frozenset([*",.;:()-/?!\"'、，。", OWNING])
# Forms of one verb or noun. Never from a verb to a noun: "plating" is not a plate.
_INFLECTIONS = (
    *(("ies", "y"), ("es", ""), ("s", ""), ("ically", "ic"), ("ly", "")),
    *(("ing", "ed"), ("s", "ed"), ("s", "d"), ("", "ed"), ("", "d"), ("", "s")),
)
_SHORTEST_GUESS = 6
_MISSPELT = gettext_noop(
    "“%(written)s” was read as “%(meant)s”. Check that this is what was meant."
)


class Fill(NamedTuple):
    """The Chinese for the words within a span of the English."""

    span: Span
    pieces: tuple[Piece, ...]


class GapFiller:
    def __init__(self, lexicon: Lexicon, vocabulary: frozenset[str]) -> None:
        self._lexicon = lexicon
        self._vocabulary = vocabulary

    def fills(self, tagged: TaggedSentence, words: Sequence[Word]) -> Iterator[Fill]:
        """In order of precedence. They may overlap."""
        text = tagged.text
        for match in _VERBATIM.finditer(text):
            yield Fill(match.span(), (Piece(match.group(), Origin.ENGINE, match.span()),))
        for match in _LETTER.finditer(text):  # The m of "LAD-m" is no metre.
            yield Fill(match.span(), (Piece(match.group(), Origin.ENGINE, match.span()),))
        unknown = set(filter(self._is_unknown, words))
        starts = sorted(word.start for word in unknown)
        flagged = {flag.source_span for flag in tagged.flags}
        for entry in self._lexicon.words(tagged.units, text):
            span = entry.start, entry.end
            fills_gap = bisect_left(starts, entry.start) < bisect_left(starts, entry.end)
            # A flag says which reading was taken, so the draft must hold that one.
            is_flagged = span in flagged
            if entry.standing == Standing.APPROVED or fills_gap or is_flagged:
                yield Fill(span, (Piece(entry.chinese, Origin.TERM, span),))
        for word in filter(attrgetter("token"), words):
            is_symbol = (
                not word.token[0].isalnum() and unmarked(word.token) not in _TRANSLATED_MARKS
            )
            if word.token == OWNING and word in unknown:  # A model of an earlier release.
                span = word.start, word.end
                yield Fill(span, (Piece("的", Origin.ENGINE, span),))
            elif word.token == "a" and is_letter(text, word.start):
                span = word.start, word.end
                yield Fill(span, (Piece("A", Origin.ENGINE, span),))
            elif not word.slot and (is_symbol or is_chinese(word.token) or word in unknown):
                yield Fill((word.start, word.end), (as_written(word, text),))

    def _is_unknown(self, word: Word) -> bool:
        return not word.slot and word.token != SILENT and word.token not in self._vocabulary

    def mend(self, tagged: TaggedSentence, words: Sequence[Word]) -> tuple[list[Word], list[Flag]]:
        """Read an unknown word as another form, or the right spelling, of a known one."""
        mended, flags = [], []
        for word in words:
            written = tagged.text[word.start : word.end]
            is_name = not written.islower() and (word.start > 0 or not written.istitle())
            if self._is_unknown(word) and not is_name and not self._lexicon.lookup(written):
                if stem := self._known_form(word.token):
                    word = word._replace(token=stem)
                elif meant := self._respelt(word.token):
                    word = word._replace(token=meant)
                    values, span = {"written": written, "meant": meant}, (word.start, word.end)
                    flags.append(Flag("misspelling", Severity.WARNING, _MISSPELT, values, span))
            mended.append(word)
        return mended, flags

    def _known_form(self, token: str) -> str | None:
        if token.endswith(".") and token[:-1] in self._vocabulary:  # "Bil." is "bil".
            return token[:-1]
        forms = (
            token.removesuffix(ending) + other
            for ending, other in _INFLECTIONS
            if token.endswith(ending) and len(token) - len(ending) >= 4
        )
        return next((form for form in forms if form in self._vocabulary), None)

    def _respelt(self, token: str) -> str | None:
        """The one known word that a slip of the fingers could have turned into this.

        Only letters swapped or wrongly doubled count: one letter changed makes ureteral of
        urethral. Drugs are slots, never in the vocabulary, so nothing is ever read as a drug.
        """
        if (listed := starter_misspellings().get(token)) in self._vocabulary:
            return listed
        if len(token) < _SHORTEST_GUESS or not token.isalpha():
            return None
        meant = {
            spelling
            for at in range(1, len(token) - 1)
            for spelling in (
                token[:at] + token[at + 1] + token[at] + token[at + 2 :],
                token[:at] + token[at] + token[at:],
                token[:at] + token[at + 1 :] if token[at] == token[at + 1] else token,
            )
            if spelling in self._vocabulary
        }
        return meant.pop() if len(meant) == 1 else None
