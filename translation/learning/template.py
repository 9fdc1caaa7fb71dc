"""A translated sentence with its slots opened, to be filled with another sentence's values."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple, Self

from language.flags import Span
from language.lexicon import Lexicon
from language.slots import Slot, SlotClass, TaggedSentence, Unit
from language.text import blank, within
from language.tokens import fold
from translation.checks.comparison import Comparison
from translation.pieces import Origin, Piece

_THIRD_PERSON = re.compile("(?<!其)[他她](?![們人院處])")
_WORD_EDGE = r"(?<![A-Za-z\d])(?<!\d\.)"
_WORD_END = r"(?![A-Za-z\d]|\.\d)"


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()


def sentence_key(tagged: TaggedSentence) -> str:
    """The same for sentences that differ only in slot values, letter case or a last full stop."""
    return digest(" ".join(_unit_key(unit) for unit in _units(tagged)))


def text_key(english: str) -> str:
    """The same for the same English, however the terms change."""
    return digest(" ".join(fold(english).split()).rstrip(". "))


def _units(tagged: TaggedSentence) -> list[Unit]:
    return tagged.units[:-1] if tagged.keys[-1:] in (["."], ["。"]) else tagged.units


def _unit_key(unit: Unit) -> str:
    slot = unit.slot
    if slot and slot.slot_class is SlotClass.NUMBER:
        return f"{unit.key}:{slot.kind}"  # A duration does not fit where a dose stood.
    if slot and slot.slot_class is SlotClass.PRONOUN and not _gender(slot):
        return slot.text.lower()
    return unit.key


def _gender(slot: Slot) -> str:
    found = _THIRD_PERSON.match(slot.chinese) if slot.slot_class is SlotClass.PRONOUN else None
    return found[0] if found else ""


def renderings(tagged: TaggedSentence, lexicon: Lexicon) -> dict[str, str]:
    """What the terms and the dictionary make of the sentence's words today."""
    terms = [slot for slot in tagged.slots if slot.standing]
    words = lexicon.words(tagged.units, tagged.text)
    return {slot.text.lower(): slot.chinese for slot in (*words, *terms)}


def with_todays_terms(
    chinese: str, then: Mapping[str, str], tagged: TaggedSentence, lexicon: Lexicon
) -> str:
    """With each term that has changed since. Empty if one was undone, or cannot be found."""
    now = renderings(tagged, lexicon) if then else {}
    for english, old in then.items():
        new = now.get(english)
        if new == old or (new and new in chinese and new not in old):
            continue
        if new and chinese.count(old) == 1:
            chinese = chinese.replace(old, new)
        elif old in chinese and not any(old in wording for wording in now.values()):
            return ""
    return chinese


class Hole(NamedTuple):
    """`own_wording` is the clinician's, where it was not the dictionary's: 兩顆 for 2#."""

    position: int
    own_wording: str = ""


@dataclass(frozen=True)
class Template:
    """A slot that was not found in the Chinese is fixed: a sentence must repeat it to fit."""

    tagged: TaggedSentence
    parts: tuple[str | Hole, ...]

    @classmethod
    def of(cls, tagged: TaggedSentence, chinese: str) -> Self:
        holes = _find_holes(tagged, chinese) if len(_units(tagged)) > 1 else {}
        parts: list[str | Hole] = []
        done = 0
        for (start, end), hole in sorted(holes.items()):
            parts += [chinese[done:start], hole]
            done = end
        return cls(tagged, tuple(part for part in [*parts, chinese[done:]] if part != ""))

    @property
    def shape(self) -> str:
        """The same for two entries that would draft alike."""
        parts = (part if isinstance(part, str) else f"\0{part.position}" for part in self.parts)
        return digest(sentence_key(self.tagged) + _THIRD_PERSON.sub("他", "".join(parts)))

    def fill(self, other: TaggedSentence, entry_id: int | None = None) -> tuple[Piece, ...] | None:
        """The Chinese for another sentence with the same key, or None if it does not fit."""
        if sentence_key(other) != sentence_key(self.tagged) or not self._fits(other):
            return None
        slots = {position: (ours, theirs) for position, ours, theirs in self._slots(other)}
        genders = {_gender(ours): _gender(theirs) for ours, theirs in slots.values()}
        pieces: list[Piece] = []
        for part in self.parts:
            if isinstance(part, str):
                text = _THIRD_PERSON.sub(lambda found: genders.get(found[0], found[0]), part)
                piece = Piece(text, Origin.MEMORY, entry_id=entry_id)
            else:
                ours, theirs = slots[part.position]
                text = (part.own_wording if _same(ours, theirs) else "") or theirs.chinese
                piece = Piece(text, Origin.TERM, (theirs.start, theirs.end), theirs, entry_id)
            if pieces and re.fullmatch("[A-Za-z0-9]{2}", pieces[-1].text[-1:] + piece.text[:1]):
                pieces.append(Piece(" ", Origin.MEMORY, entry_id=entry_id))
            pieces.append(piece)
        return tuple(pieces)

    def _fits(self, other: TaggedSentence) -> bool:
        holes = {part.position for part in self.parts if isinstance(part, Hole)}
        becomes: dict[str, str] = {}
        for position, ours, theirs in self._slots(other):
            old, new = _gender(ours) or ours.chinese, _gender(theirs) or theirs.chinese
            # Two slots that were alike may have changed places, so they must stay alike.
            if becomes.setdefault(old, new) != new:
                return False
            if position not in holes and not _gender(ours) and not _same(ours, theirs):
                return False
        return True

    def _slots(self, other: TaggedSentence) -> list[tuple[int, Slot, Slot]]:
        both = enumerate(zip(self.tagged.units, other.units, strict=False))
        return [(position, a.slot, b.slot) for position, (a, b) in both if a.slot and b.slot]


def _same(first: Slot, second: Slot) -> bool:
    return first.chinese.lower() == second.chinese.lower()


def _find_holes(tagged: TaggedSentence, chinese: str) -> dict[Span, Hole]:
    slots = {
        position: unit.slot
        for position, unit in enumerate(tagged.units)
        if unit.slot and unit.slot.slot_class is not SlotClass.PRONOUN
    }
    holes: dict[Span, Hole] = {}
    counts = Counter(slot.chinese for slot in slots.values())
    for rendering in sorted(counts, key=len, reverse=True):
        spans = _occurrences(rendering, blank(chinese, holes))
        if len(spans) == counts[rendering]:
            positions = (position for position in slots if slots[position].chinese == rendering)
            holes |= {span: Hole(position) for span, position in zip(spans, positions, strict=True)}
    placed = {hole.position for hole in holes.values()}
    pair = Comparison(tagged, chinese)
    for position, slot in slots.items():
        if position in placed or counts[slot.chinese] > 1 or slot.chinese in chinese:
            continue
        span = _reworded(slot, pair)
        if span and "\0" not in blank(chinese, holes)[slice(*span)]:
            holes[span] = Hole(position, chinese[slice(*span)])
    return holes


def _occurrences(rendering: str, chinese: str) -> list[Span]:
    pattern = " ?".join(map(re.escape, rendering.split()))
    before = _WORD_EDGE if rendering[:1].isascii() else ""
    after = _WORD_END if rendering[-1:].isascii() else ""
    found = re.finditer(before + pattern + after, chinese, re.IGNORECASE) if pattern else ()
    return [match.span() for match in found]


def _reworded(slot: Slot, pair: Comparison) -> Span | None:
    """Where a known synonym of the term stands, or the same amount written otherwise."""
    span = slot.start, slot.end
    for anchor in pair.anchors:
        if anchor.source == span and anchor.exact:
            return anchor.target
    amounts = (target.span for source, target in pair.numbers.same if source.span == span)
    dates = (
        target.span
        for source in pair.english.moments
        for target in pair.chinese.moments
        if within(source.span, span) and source[1:] == target[1:] and slot.kind != "range"
    )
    return next(amounts, None) or next(dates, None)
