"""Turns the difference between a draft and its release into terms and patterns."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from language.flags import Severity, Span
from language.slots import SlotClass, TaggedSentence
from language.tagger import Tagger
from patterns import notation
from translation.checks import check_translation
from translation.checks.anchors import TERM_CLASSES
from translation.checks.comparison import Comparison
from translation.checks.text import overlaps, within
from translation.learning.template import Hole, Template
from translation.pieces import Origin, Piece

MAX_PATTERN_UNITS = 10
_LONGEST_GRAMMAR_WORD = 5
_PARTICLES = "了的有"
_PUNCTUATION = "，。；、：,.;: "


class Kind(StrEnum):
    TERM = "term"
    PATTERN = "pattern"


class Fix(NamedTuple):
    """For a pattern, all three texts are in pattern notation, so they hold no slot values."""

    kind: Kind
    english: str
    before: str
    after: str
    slot_class: str = ""


class _Change(NamedTuple):
    """A range of the draft's pieces."""

    first: int
    last: int


def find_fixes(
    tagged: TaggedSentence, pieces: Sequence[Piece], released: str, tagger: Tagger
) -> list[Fix]:
    """The smallest stretches that make sense alone; failing that, one that covers them all."""
    edit = _Edit(tagged, pieces, released, tagger)
    changes = edit.changes()
    fixes = [edit.fix(change) for change in changes]
    if len(changes) > 1 and None in fixes:
        whole = edit.fix(edit.closed(_Change(changes[0].first, changes[-1].last)))
        fixes = [whole, *(fix for fix in fixes if fix and fix.kind is Kind.TERM)]
    return list(dict.fromkeys(fix for fix in fixes if fix))


class _Edit:
    def __init__(
        self, tagged: TaggedSentence, pieces: Sequence[Piece], released: str, tagger: Tagger
    ) -> None:
        self.tagged, self.pieces, self.released, self.tagger = tagged, pieces, released, tagger
        self.draft = "".join(piece.text for piece in pieces)
        self._anchors = Comparison(tagged, released).anchors
        self.edges = [0]
        for piece in pieces:
            self.edges.append(self.edges[-1] + len(piece.text))
        self.steps = SequenceMatcher(None, self.draft, released, autojunk=False).get_opcodes()

    def changes(self) -> list[_Change]:
        merged: list[_Change] = []
        for change in sorted(map(self.closed, self._touched())):
            if merged and change.first <= merged[-1].last:
                change = self.closed(_Change(merged[-1].first, max(merged.pop().last, change.last)))
            merged.append(change)
        return merged

    def _touched(self) -> Iterator[_Change]:
        for step, start, end, new_start, new_end in self.steps:
            changed = self.draft[start:end] + self.released[new_start:new_end]
            if step == "equal" or not changed.strip(_PUNCTUATION):
                continue
            spans = list(pairwise(self.edges))
            under = [index for index, span in enumerate(spans) if overlaps(span, (start, end))]
            if not under:  # Inserted between two pieces: it belongs to the words, not to a slot.
                beside = [i for i, span in enumerate(spans) if start in span and self._has_words(i)]
                under = sorted(beside, key=lambda i: self.pieces[i].origin is Origin.TERM)[:1]
            if under:
                yield _Change(under[0], under[-1])

    def _has_words(self, index: int) -> bool:
        return bool(self.pieces[index].text.strip(_PUNCTUATION))

    def closed(self, change: _Change) -> _Change:
        """Widen until no piece outside the range translates English inside it."""
        while source := self._source(change):
            spans = enumerate(piece.source_span for piece in self.pieces)
            inside = [index for index, span in spans if span and overlaps(span, source)]
            wider = _Change(min(change.first, *inside), max(change.last, *inside))
            if wider == change:
                break
            change = wider
        return change

    def _source(self, change: _Change) -> Span | None:
        chosen = self.pieces[change.first : change.last + 1]
        if any(piece.origin is Origin.MEMORY for piece in chosen):
            return 0, len(self.tagged.text)
        spans = [piece.source_span for piece in chosen if piece.source_span]
        if not spans:
            return (0, len(self.tagged.text)) if len(chosen) == len(self.pieces) else None
        return min(start for start, _ in spans), max(end for _, end in spans)

    def _released_text(self, start: int, end: int) -> str:
        text = ""
        for step, first, last, new_first, new_last in self.steps:
            if step == "equal":
                text += (
                    self.draft[max(first, start) : max(min(last, end), 0)] if last > start else ""
                )
            elif overlaps((first, last), (start, end)) or start <= first == last <= end:
                text += self.released[new_first:new_last]
        return text.strip(_PUNCTUATION)

    def _takes_from_outside(self, source: Span, after: str) -> bool:
        """When clauses change places, the text that replaces one translates the other."""
        return any(
            not overlaps(anchor.source, source) and self.released[slice(*anchor.target)] in after
            for anchor in self._anchors
            if anchor.target
        )

    def fix(self, change: _Change) -> Fix | None:
        source = self._source(change)
        if source == (0, len(self.tagged.text)):
            change = _Change(0, len(self.pieces) - 1)
        start, end = self.edges[change.first], self.edges[change.last + 1]
        before, after = self.draft[start:end].strip(_PUNCTUATION), self._released_text(start, end)
        if not source or not after or before == after:
            return None
        if self._takes_from_outside(source, after):
            return None
        english = self.tagged.text[slice(*source)].strip(_PUNCTUATION)
        phrase = self.tagger.tag(english, self.tagged.text)
        flags = check_translation(phrase, after)
        if not phrase.units or any(flag.severity is Severity.ERROR for flag in flags):
            return None
        slots = [slot for slot in self.tagged.slots if within((slot.start, slot.end), source)]
        if len(slots) == 1 and slots[0].text == english:
            after = after.strip(_PARTICLES) or after
            is_term = slots[0].slot_class in TERM_CLASSES | {SlotClass.PLACE}
            return Fix(Kind.TERM, english, before, after, slots[0].slot_class) if is_term else None
        if not slots and all(
            p.origin is Origin.UNKNOWN
            for p in self.pieces[change[0] : change[1] + 1]
            if p.text.strip()
        ):
            return Fix(Kind.TERM, english, before, after, SlotClass.WORD)
        return _pattern(phrase, before, after)


def _pattern(phrase: TaggedSentence, before: str, after: str) -> Fix | None:
    keys = phrase.keys
    # One short word, such as "with", has no translation apart from its sentence.
    if len(keys) > MAX_PATTERN_UNITS or len(phrase.text) <= _LONGEST_GRAMMAR_WORD:
        return None
    try:
        parsed = notation.parse(notation.write_english(keys), _in_notation(phrase, after))
    except notation.NotationError:  # A slot was not found in the Chinese.
        return None
    old = _in_notation(phrase, before)
    return Fix(Kind.PATTERN, parsed.english, old, parsed.chinese) if old != parsed.chinese else None


def _in_notation(phrase: TaggedSentence, chinese: str) -> str:
    pronouns = [i for i, key in enumerate(phrase.keys) if key == SlotClass.PRONOUN]
    parts: list[str | int] = []
    for part in Template.of(phrase, chinese).parts:
        if isinstance(part, Hole):
            parts.append(part.position)
            continue
        for text in re.split("((?<!其)[他她]的?)", part):
            is_pronoun = text[:1] in ("他", "她") and pronouns
            slot = phrase.units[pronouns[0]].slot if is_pronoun else None
            if slot and text.startswith(slot.chinese):
                parts += [pronouns.pop(0), text[len(slot.chinese) :]]
            else:
                parts.append(text)
    return notation.write_chinese(phrase.keys, [part for part in parts if part != ""])
