"""Turns the difference between a draft and its release into terms and patterns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

from language.analysis import Analysis
from language.anchors import TERM_CLASSES
from language.flags import Severity, Span
from language.slots import Slot, SlotClass, TaggedSentence
from language.tagger import Tagger
from language.text import overlaps, within
from language.tokens import HAN, fold, token_texts
from patterns import notation
from patterns.common_words import character_pairs, dictionary_words
from patterns.word_senses import SILENT, is_grammar
from translation.checks import check_translation
from translation.learning.own_words import GRAMMAR
from translation.learning.rewording import Carried, is_part_of_a_word
from translation.learning.template import Hole, Template, digest
from translation.pieces import Origin, Piece

MAX_PATTERN_UNITS = 10
_LINKS = frozenset({"and", "or", "but", "that", "which", "has", "have", "had", "it", "this"}) | {
    "no",
    "not",
    "without",
    "his",
    "her",
}
_PARTICLES = "了的有"
_COUNTED = re.compile(r"[\d一兩三四五六七八九十][支條顆個次位名劑根片]")
_PUNCTUATION = "，。；、：,.;: "

_Step = tuple[str, int, int, int, int]  # One of difflib's opcodes.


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

    @property
    def phrase(self) -> str:
        """The key of the pattern that finds it in a sentence."""
        if self.kind == Kind.TERM:
            return _spelled(self.english)
        return " ".join(notation.parse_english(self.english))

    @property
    def key(self) -> str:
        """The same for the same outcome."""
        return digest(f"{self.phrase}\0{self.after}")

    @property
    def telling_words(self) -> tuple[str, str]:
        """Its longest English word and its longest stretch of new Chinese, to search by."""
        words = [key for key in self.phrase.split() if key not in notation.CLASS_NAMES]
        stretches = re.split(r"[A-Z]+\d*| ", self.after)
        return max(words, key=len, default=""), max(stretches, key=len)

    def may_be_in(self, english: str) -> bool:
        return self.telling_words[0] in fold(english).lower()

    def carried(self, beside: Sequence[str] = ()) -> Carried:
        return Carried(None, self.phrase, self.after, (self.before,), beside=tuple(beside))


def _spelled(english: str) -> str:
    return " ".join(token_texts(fold(english))).lower()


def phrases_in(tagged: TaggedSentence) -> set[str]:
    """The phrase of every fix that the sentence could have."""
    keys = tagged.keys
    return {_spelled(slot.text) for slot in tagged.slots} | {
        " ".join(keys[start : start + length])
        for start in range(len(keys))
        for length in range(1, MAX_PATTERN_UNITS + 1)
    }


def stored_pieces(rows: Iterable[Mapping[str, Any]], english: str = "") -> tuple[Piece, ...]:
    """A draft's pieces. Given its English, they say which of them are slots."""
    pieces = []
    for row in rows:
        span = (row["source_span"][0], row["source_span"][1]) if row["source_span"] else None
        slot = None
        if english and span and row["is_slot"]:
            slot = Slot(*span, english[slice(*span)], SlotClass.WORD, row["text"])
        pieces.append(Piece(row["text"], Origin(row["origin"]), span, slot, row["entry_id"]))
    return tuple(pieces)


class _Change(NamedTuple):
    """A range of the draft's pieces."""

    first: int
    last: int


def find_fixes(
    tagged: TaggedSentence, pieces: Sequence[Piece], released: str, tagger: Tagger
) -> list[Fix]:
    """The smallest stretches that make sense alone; failing that, one that covers them all."""
    edit = _Edit(tagged, _aligned(tagged, pieces), released, tagger)
    changes = edit.changes()
    fixes = [edit.fix(change) for change in changes]
    if len(changes) > 1 and None in fixes:
        fixes.append(edit.fix(edit.closed(_Change(changes[0].first, changes[-1].last))))
    glosses, units = Analysis.of(tagged).glosses, {(unit.start, unit.end) for unit in tagged.units}
    finer = []
    for known in (glosses, [gloss for gloss in glosses if gloss[0] in units]):
        cut = _Edit(tagged, _by_dictionary(known, pieces), released, tagger)
        found = filter(None, map(cut.fix, cut.changes_of_words()))
        finer += [fix for fix in found if not _shortens_a_part(fix, pieces)]
    kept = [fix for fix in fixes if fix and not _follows_from(fix, finer)]
    return list({fix.key: fix for fix in (*finer, *kept)}.values())


def _shortens_a_part(fix: Fix, pieces: Iterable[Piece]) -> bool:
    """重新開始使用 can do without its 開始, but 重新開始 alone cannot."""
    phrases = (piece.text.strip(_PUNCTUATION) for piece in pieces if piece.source_span)
    return fix.after in fix.before and any(fix.before in each != fix.before for each in phrases)


def _follows_from(fix: Fix, finer: Iterable[Fix]) -> bool:
    return any(fix.before.replace(each.before, each.after) == fix.after for each in finer)


def _aligned(tagged: TaggedSentence, pieces: Sequence[Piece]) -> list[Piece]:
    """What the memory or a neural model drafted names no English, so it stands for all of it."""
    whole = 0, len(tagged.text)
    return [
        replace(piece, source_span=whole)
        if not piece.source_span and piece.text.strip(_PUNCTUATION)
        else piece
        for piece in pieces
    ]


def _by_dictionary(glosses: Iterable[tuple[Span, str]], drafted: Sequence[Piece]) -> list[Piece]:
    """The draft cut at the words that the dictionaries place, which are finer than its phrases."""
    placed: dict[Span, Span] = {}
    draft = "".join(piece.text for piece in drafted)
    carried = [
        (piece.source_span, piece.text)
        for piece in drafted
        if piece.origin is Origin.CORRECTION and piece.source_span
    ]
    longest_first = sorted([*carried, *glosses], key=lambda g: (-len(g[1]), g[0][0] - g[0][1]))
    for source, wording in longest_first:
        start = draft.find(wording)
        target = start, start + len(wording)
        is_free = not any(overlaps(target, t) or overlaps(source, s) for t, s in placed.items())
        if len(wording) > 1 and draft.count(wording) == 1 and is_free:
            placed[target] = source
    pieces, done = [], 0
    for (start, end), source in sorted(placed.items()):
        pieces += [
            Piece(draft[done:start], Origin.ENGINE),
            Piece(draft[start:end], Origin.TERM, source),
        ]
        done = end
    return [piece for piece in (*pieces, Piece(draft[done:], Origin.ENGINE)) if piece.text]


def _steps(draft: str, released: str) -> list[_Step]:
    """A stretch that keeps its length changes in place, so 逐漸改善 → 漸次轉好 is two words."""
    steps: list[_Step] = []
    for step in SequenceMatcher(None, draft, released, autojunk=False).get_opcodes():
        steps.append(step)
        if len(steps) > 2 and steps[-2][0] == "equal" and steps[-2][2] - steps[-2][1] == 1:
            start, end, new_start, new_end = steps[-3][1], step[2], steps[-3][3], step[4]
            if end - start == new_end - new_start:  # That one character is alike only by chance.
                steps[-3:] = [("replace", start, end, new_start, new_end)]
    return [each for step in steps for each in _in_place(step)]


def _in_place(step: _Step) -> list[_Step]:
    name, start, end, new_start, new_end = step
    if name != "replace" or end - start != new_end - new_start:
        return [step]
    shift = new_start - start
    return [(name, at, at + 1, at + shift, at + shift + 1) for at in range(start, end)]


class _Edit:
    def __init__(
        self, tagged: TaggedSentence, pieces: Sequence[Piece], released: str, tagger: Tagger
    ) -> None:
        self.tagged, self.pieces, self.released, self.tagger = tagged, pieces, released, tagger
        self.draft = "".join(piece.text for piece in pieces)
        self._glosses = Analysis.of(tagged).glosses
        self.edges = [0]
        for piece in pieces:
            self.edges.append(self.edges[-1] + len(piece.text))
        self.steps = _steps(self.draft, released)

    def changes(self) -> list[_Change]:
        merged: list[_Change] = []
        for change in sorted(map(self.closed, self._touched())):
            if merged and change.first <= merged[-1].last:
                change = self.closed(_Change(merged[-1].first, max(merged.pop().last, change.last)))
            merged.append(change)
        return merged

    def changes_of_words(self) -> list[_Change]:
        """For pieces cut by the dictionaries: the changes that touch nothing else."""
        return [
            change
            for change in dict.fromkeys(self._touched(words_first=True))
            if all(piece.source_span for piece in self.pieces[change.first : change.last + 1])
            and self.closed(change) == change
        ]

    def _touched(self, words_first: bool = False) -> Iterator[_Change]:
        for step, start, end, new_start, new_end in self.steps:
            changed = self.draft[start:end] + self.released[new_start:new_end]
            if step == "equal" or not changed.strip(_PUNCTUATION):
                continue
            spans = list(pairwise(self.edges))
            under = [index for index, span in enumerate(spans) if overlaps(span, (start, end))]
            if not under:  # Inserted between two pieces: it belongs to the words, not to a slot.
                beside = [i for i, span in enumerate(spans) if start in span and self._has_words(i)]
                beside.sort(key=lambda i: (self.pieces[i].origin is Origin.TERM) != words_first)
                under = beside if words_first else beside[:1]
                yield from (_Change(index, index) for index in under)
                continue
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

    def _takes_from_outside(self, source: Span, before: str, after: str) -> bool:
        """When clauses change places, the text that replaces one translates the other."""
        own = [wording for span, wording in self._glosses if overlaps(span, source)]
        return any(
            len(wording) > 1 and wording in after and wording not in before
            for span, wording in self._glosses
            if not overlaps(span, source) and not any(wording in each for each in own)
        )

    def _stands_alone(self, source: Span, before: str, after: str) -> bool:
        """Whether `after` translates these words, all of them, and nothing that is beside them."""
        if len(after) < 2 or self._takes_from_outside(source, before, after):
            return False
        if is_part_of_a_word(self.tagged.text, source) or self._is_cut_badly(before, after):
            return False
        if after in before:
            own = {
                span: wording
                for span, wording in self._glosses
                if wording in before.replace(after, "")
            }
            return not any(within(span, source) and span != source for span in own)
        if before not in after:
            return True
        added, rest = after.replace(before, ""), self.released.replace(after, "", 1)
        return not GRAMMAR.issuperset(added) and all(
            self._is_said(span, rest) for span in self._neighbours(source)
        )

    def _is_cut_badly(self, before: str, after: str) -> bool:
        lead, _after, tail = self.released.partition(after)
        lost = character_pairs([before]) - character_pairs([after])
        # One more character may be part of a neighbour that has changed too: 心音遙|遠.
        is_borrowed = (after[:-1] == before and before + tail[:2] not in self.draft) or (
            after[1:] == before and lead[-2:] + before not in self.draft
        )
        return (
            is_borrowed
            or self._only_moves(before, after)
            or not lost.isdisjoint((lead[-2:], tail[:2]))  # The 控制 of 心率|控制.
            or (after[0] != before[:1] and _are_one_word(lead, after))
            or (after[-1] != before[-1:] and _are_one_word(after, tail))
        )

    def _only_moves(self, before: str, after: str) -> bool:
        """What it gains or loses is still in the sentence, as 規則 is in 規則接受血液透析."""
        short, long = sorted((before, after), key=len)
        rest = long.replace(short, "") if short in long else ""
        return len(rest) > 1 and self.draft.count(rest) == self.released.count(rest)

    def _neighbours(self, source: Span) -> list[Span]:
        """The nearest two words on each side that need Chinese."""
        words = [
            (unit.start, unit.end)
            for unit in self.tagged.units
            if not (is_grammar(unit.key) or unit.key in _LINKS or unit.key == SlotClass.PRONOUN)
        ]
        earlier = [span for span in words if span[1] <= source[0]]
        return earlier[-2:] + [span for span in words if span[0] >= source[1]][:2]

    def _is_said(self, word: Span, chinese: str) -> bool:
        wordings = [wording for span, wording in self._glosses if overlaps(span, word)]
        slots = [s.chinese for s in self.tagged.slots if overlaps((s.start, s.end), word)]
        return not (set("".join(wordings + slots)) - {"的"}).isdisjoint(chinese)

    def _core(self, source: Span, before: str, after: str) -> tuple[Span, str, str]:
        """Without the words at either end that are silent, or have a dictionary's Chinese."""
        units = [unit for unit in self.tagged.units if within((unit.start, unit.end), source)]
        for end in (0, -1):
            while len(units) > 1:
                span = units[end].start, units[end].end
                known = [wording for at, wording in self._glosses if at == span]
                known += [slot.chinese] if (slot := units[end].slot) else []
                strip = str.removesuffix if end else str.removeprefix
                rests = [
                    min((strip(t, w) for w in known), key=len, default=t) for t in (before, after)
                ]
                if all(rest not in (t, "") for rest, t in zip(rests, (before, after), strict=True)):
                    before, after = rests
                elif units[end].key not in SILENT and units[end].key not in _PUNCTUATION:
                    break
                units.pop(end)
        span = (units[0].start, units[-1].end) if units else source
        return span, before.strip(_PUNCTUATION), after.strip(_PUNCTUATION)

    def fix(self, change: _Change) -> Fix | None:
        source = self._source(change)
        if source == (0, len(self.tagged.text)):
            change = _Change(0, len(self.pieces) - 1)
        start, end = self.edges[change.first], self.edges[change.last + 1]
        before, after = self.draft[start:end].strip(_PUNCTUATION), self._released_text(start, end)
        if not source or not after or before == after:
            return None
        source, before, after = self._core(source, before, after)
        if after.endswith("沒") and f"{after}有" in self.released:  # The draft's own 有 was kept.
            after += "有"
        if before == after or not self._stands_alone(source, before, after):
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
            if not is_term:
                return None
            return Fix(Kind.TERM, english, before, after, slots[0].slot_class)
        if not slots and before.lower() == english.lower() and len(english) < notation.MAX_LENGTH:
            return Fix(Kind.TERM, english, before, after, SlotClass.WORD)
        return _pattern(phrase, before, after)


def _are_one_word(first: str, second: str) -> bool:
    """Where they meet, as 心音遙 and 遠 do, or a number and its measure word."""
    pair = first[-1:] + second[:1]
    return len(pair) == 2 and (pair in dictionary_words() or bool(_COUNTED.match(pair)))


def _pattern(phrase: TaggedSentence, before: str, after: str) -> Fix | None:
    keys = phrase.keys
    # A word such as "with" has no translation apart from its sentence.
    # Nor has "to DIAGNOSIS", but "DIAGNOSIS after SURGERY" has.
    words = [key for key in keys if key not in notation.CLASS_NAMES]
    is_bare = len(keys) - len(words) < 2 and all(is_grammar(w) or w in _LINKS for w in words)
    if len(keys) > MAX_PATTERN_UNITS or is_bare:
        return None
    try:
        parsed = notation.parse(notation.write_english(keys), _in_notation(phrase, after))
    except notation.NotationError:  # A slot was not found in the Chinese.
        return None
    old = _in_notation(phrase, before)
    if parsed.chinese in old and GRAMMAR.issuperset(re.findall(f"[{HAN}]", parsed.chinese)):
        return None  # Its verb has gone elsewhere, and 於DATE is all that is left.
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
