"""The Chinese that is already settled for parts of a sentence, and finding it in a translation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from language.flags import Span
from language.lexicon import Lexicon
from language.slots import Slot, SlotClass, TaggedSentence
from language.standing import Standing
from language.tokens import tokenize
from translation.engines.base import Request
from translation.pieces import Origin, Pair, Piece
from translation.smt.masked.words import is_chinese

_LATIN_WORD = re.compile(r"([A-Za-z]{2,})")


class Gloss(NamedTuple):
    span: Span
    english: str
    pieces: tuple[Piece, ...]
    required: bool  # A translation without it is refused.
    is_pattern: bool = False

    @property
    def chinese(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def slot(self) -> Slot | None:
        return None if self.is_pattern else self.pieces[0].slot


def glossary(request: Request, lexicon: Lexicon) -> list[Gloss]:
    """In sentence order, never overlapping: patterns first, then slots, then dictionary words."""
    chosen: list[Gloss] = []
    for gloss in _candidates(request, lexicon):
        if not any(_overlap(gloss.span, other.span) for other in chosen):
            chosen.append(gloss)
    return sorted(chosen, key=lambda gloss: gloss.span)


def attribute(
    chinese: str, glosses: Sequence[Gloss], tagged: TaggedSentence
) -> tuple[tuple[Piece, ...], list[Gloss]]:
    """A free translation cut into pieces by origin, and the glosses that it lacks."""
    found: dict[Span, tuple[Piece, ...]] = {}
    missing = []
    for gloss in sorted(glosses, key=lambda gloss: (not gloss.required, -len(gloss.chinese))):
        places = [
            (match.span(), pieces)
            for pieces in _wordings(gloss)
            for match in _finder("".join(piece.text for piece in pieces)).finditer(chinese)
        ]
        free = [place for place in places if not any(_overlap(place[0], at) for at in found)]
        found.update(free[:1])
        # Chinese may say a repeated term once, but 腫瘤 inside 惡性腫瘤 is not a second term.
        if not free and not any(span in found for span, _ in places):
            missing.append(gloss)

    english = {unit.key: (unit.start, unit.end) for unit in tagged.units if not unit.slot}
    result: list[Piece] = []
    position = 0
    for (start, end), pieces in sorted(found.items()):
        result += [*_engine_pieces(chinese[position:start], english), *pieces]
        position = end
    return (*result, *_engine_pieces(chinese[position:], english)), missing


def _candidates(request: Request, lexicon: Lexicon) -> Iterator[Gloss]:
    text, units = request.tagged.text, request.tagged.units
    for pattern in request.forced:
        start, end = units[pattern.start].start, units[pattern.end - 1].end
        yield Gloss((start, end), text[start:end], pattern.pieces, True, is_pattern=True)
    for pair in request.lexical:
        yield from _lexical_glosses(pair, request.tagged)
    for slot in (*request.tagged.slots, *lexicon.words(units, text)):
        span = slot.start, slot.end
        is_word = slot.slot_class == SlotClass.WORD
        piece = Piece(slot.chinese, Origin.TERM, span, None if is_word else slot)
        if slot.chinese:
            yield Gloss(span, slot.text, (piece,), _is_required(slot))
    for unit in units:
        if is_chinese(written := text[unit.start : unit.end]):
            span = unit.start, unit.end
            yield Gloss(span, written, (Piece(written, Origin.ENGINE, span),), True)


def _lexical_glosses(pair: Pair, tagged: TaggedSentence) -> Iterator[Gloss]:
    wanted, keys = [token.text.lower() for token in tokenize(pair.en)], tagged.keys
    for first in range(len(keys)):
        if wanted and keys[first : first + len(wanted)] == wanted:
            start, end = span = tagged.units[first].start, tagged.units[first + len(wanted) - 1].end
            pieces = (Piece(pair.zh, Origin.PATTERN, span),)
            yield Gloss(span, tagged.text[start:end], pieces, True, is_pattern=True)


def _is_required(slot: Slot) -> bool:
    """Numbers and dates have many right spellings, so the checks compare them by value."""
    if slot.slot_class == SlotClass.PRONOUN:
        return False
    return slot.slot_class == SlotClass.DRUG or slot.standing == Standing.APPROVED


def _wordings(gloss: Gloss) -> list[tuple[Piece, ...]]:
    """An ambiguous abbreviation may take any of its readings, and a drug may stay as written."""
    if not (slot := gloss.slot):
        return [gloss.pieces]
    others = [other.chinese for other in slot.other_readings]
    if slot.slot_class == SlotClass.DRUG and slot.standing != Standing.APPROVED:
        others.append(slot.text)
    return [gloss.pieces, *((replace(gloss.pieces[0], text=other),) for other in others)]


def _finder(wording: str) -> re.Pattern[str]:
    """Ignores spaces and case, and never finds 5 in 1.5 or "cef" in "cefazolin"."""
    characters = "".join(wording.split())
    if not characters:
        return re.compile("(?!)")
    first, last = characters[0], characters[-1]
    before = r"(?<!\d)(?<!\d\.)" if first.isdigit() else "(?<![a-z])" * first.isascii()
    after = r"(?!\.?\d)" if last.isdigit() else "(?![a-z])" * last.isascii()
    return re.compile(before + r"\s*".join(map(re.escape, characters)) + after, re.IGNORECASE)


def _engine_pieces(text: str, english: dict[str, Span]) -> Iterator[Piece]:
    for part in filter(None, _LATIN_WORD.split(text)):
        span = english.get(part.lower()) if _LATIN_WORD.fullmatch(part) else None
        yield Piece(part, Origin.UNKNOWN if span else Origin.ENGINE, span)


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
