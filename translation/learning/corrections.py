"""Turns the difference between a draft and its release into terms and patterns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from language.analysis import Analysis
from language.anchors import TERM_CLASSES
from language.flags import Severity, Span
from language.slots import Slot, SlotClass, TaggedSentence
from language.synonyms import rewordings
from language.tagger import Tagger
from language.text import overlaps, within
from patterns import notation
from patterns.common_words import character_pairs, common_pairs, dictionary_words
from patterns.word_senses import SILENT, is_grammar
from translation.checks import check_translation
from translation.learning.cutting import (
    PUNCTUATION,
    aligned,
    by_dictionary,
    steps_between,
    word_glosses,
)
from translation.learning.fixes import LINKS, Fix, Kind, pattern_fix
from translation.learning.own_words import GRAMMAR
from translation.learning.rewording import is_part_of_a_word
from translation.pieces import Origin, Piece

_PARTICLES = "了的有"
_LEADING = ("有", "為", "是")  # The verb of a silent "was".
_CLOSING = ("下", "時")  # The second half of a preposition beside it: 在病況穩定|下.
_COUNTED = re.compile(r"[\d一兩三四五六七八九十][支條顆個次位名劑根片]")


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
    edit = _Edit(tagged, aligned(tagged, pieces), released, tagger)
    changes = edit.changes()
    fixes = [edit.fix(change) for change in changes]
    if len(changes) > 1 and None in fixes:
        fixes.append(edit.fix(edit.closed(_Change(changes[0].first, changes[-1].last))))
    finer = []
    for known in (Analysis.of(tagged).glosses, word_glosses(tagged)):
        cut = _Edit(tagged, by_dictionary(known, pieces), released, tagger)
        found = filter(None, map(cut.fix, cut.changes_of_words()))
        finer += [fix for fix in found if not _shortens_a_part(fix, pieces)]
    kept = [fix for fix in fixes if fix and not _follows_from(fix, finer)]
    return list({fix.key: fix for fix in (*finer, *kept)}.values())


def _shortens_a_part(fix: Fix, pieces: Iterable[Piece]) -> bool:
    """重新開始使用 can do without its 開始, but 重新開始 alone cannot."""
    phrases = (piece.text.strip(PUNCTUATION) for piece in pieces if piece.source_span)
    return fix.after in fix.before and any(fix.before in each != fix.before for each in phrases)


def _follows_from(fix: Fix, finer: Iterable[Fix]) -> bool:
    return any(fix.before.replace(each.before, each.after) == fix.after for each in finer)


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
        self.steps = steps_between(self.draft, released)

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
            if step == "equal" or not changed.strip(PUNCTUATION):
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
        return bool(self.pieces[index].text.strip(PUNCTUATION))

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
        return text.strip(PUNCTUATION)

    def _takes_from_outside(self, source: Span, before: str, after: str) -> bool:
        """When clauses change places, the text that replaces one translates the other."""
        own = [wording for span, wording in self._glosses if overlaps(span, source)]
        return any(
            len(wording) > 1 and wording in after and wording not in before
            for span, wording in self._glosses
            if not overlaps(span, source) and not any(wording in each for each in own)
        )

    def _absorbs(self, source: Span, before: str, after: str) -> bool:
        """退燒 is no wording of "fever", since it also says the "subsided" beside it."""
        new, rest = set(after) - set(before) - GRAMMAR, self.released.replace(after, "", 1)
        return any(
            not new.isdisjoint(self._characters_of(word)) and not self._is_said(word, rest)
            for word in self._neighbours(source)
        )

    def _stands_alone(self, source: Span, before: str, after: str) -> bool:
        """Whether `after` translates these words, all of them, and nothing that is beside them."""
        is_term = any((slot.start, slot.end) == source for slot in self.tagged.slots)
        if len(after) < 2 and not (is_term and after in rewordings(before)):
            return False
        if self._takes_from_outside(source, before, after) or self._absorbs(source, before, after):
            return False
        if "，" in after and "，" not in before and " " not in self.tagged.text[slice(*source)]:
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
        # What it lost may have gone elsewhere in the sentence: 逐漸減量 to 逐漸減少…劑量.
        lost = character_pairs([before]) - character_pairs([after])
        # One more character may be part of a neighbour that has changed too: 心音遙|遠.
        is_borrowed = (after[:-1] == before and before + tail[:2] not in self.draft) or (
            after[1:] == before and lead[-2:] + before not in self.draft
        )
        is_verb_kept = lead.endswith(_LEADING) and lead[-1] + before in self.draft
        return (
            is_borrowed
            or self._only_moves(before, after)
            or not lost.isdisjoint((lead[-2:], tail[:2]))  # The 控制 of 心率|控制.
            or any(self.released.count(pair) >= self.draft.count(pair) for pair in lost)
            or (after[1:] == before and lead[-1:] + after[0] in common_pairs())  # 痰|液培養
            or (after[0] != before[:1] and not is_verb_kept and _are_one_word(lead, after))
            or (after[-1] != before[-1:] and _are_one_word(after, tail))
        )

    def _only_moves(self, before: str, after: str) -> bool:
        """What it gains or loses is still in the sentence, as 規則 is in 規則接受血液透析."""
        short, long = sorted((before, after), key=len)
        rest = long.replace(short, "") if short in long else ""
        return len(rest) > 1 and self.draft.count(rest) == self.released.count(rest) > 0

    def _neighbours(self, source: Span) -> list[Span]:
        """The nearest two words on each side that need Chinese."""
        words = [
            (unit.start, unit.end)
            for unit in self.tagged.units
            if not (is_grammar(unit.key) or unit.key in LINKS or unit.key == SlotClass.PRONOUN)
        ]
        earlier = [span for span in words if span[1] <= source[0]]
        return earlier[-2:] + [span for span in words if span[0] >= source[1]][:2]

    def _is_said(self, word: Span, chinese: str) -> bool:
        return not self._characters_of(word).isdisjoint(chinese)

    def _characters_of(self, word: Span) -> set[str]:
        wordings = [wording for span, wording in self._glosses if overlaps(span, word)]
        slots = [s.chinese for s in self.tagged.slots if overlaps((s.start, s.end), word)]
        return set("".join(wordings + slots)) - {"的"}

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
                elif units[end].key not in SILENT and units[end].key not in PUNCTUATION:
                    break
                units.pop(end)
        span = (units[0].start, units[-1].end) if units else source
        before, after = before.strip(PUNCTUATION), after.strip(PUNCTUATION)
        beside = set().union(*map(self._characters_of, self._neighbours(span)))
        leading = {*_LEADING, *(beside - self._characters_of(span))}  # The 戴 of 戴口罩 is "wear".
        is_led = before[:1] == after[:1] in leading and min(len(before), len(after)) > 2
        if is_led and len(units) == 1:
            return span, before[1:], after[1:]
        is_closed = after.endswith(_CLOSING) and len(after) == len(before) + 1 > 2
        if is_closed and len(units) == 1 and not before.endswith(_CLOSING):
            return span, before, after[:-1]
        return span, before, after

    def fix(self, change: _Change) -> Fix | None:
        source = self._source(change)
        if source == (0, len(self.tagged.text)):
            change = _Change(0, len(self.pieces) - 1)
        start, end = self.edges[change.first], self.edges[change.last + 1]
        before, after = self.draft[start:end].strip(PUNCTUATION), self._released_text(start, end)
        if not source or not after or before == after:
            return None
        source, before, after = self._core(source, before, after)
        if after.endswith("沒") and f"{after}有" in self.released:  # The draft's own 有 was kept.
            after += "有"
        if before == after or not self._stands_alone(source, before, after):
            return None
        english = self.tagged.text[slice(*source)].strip(PUNCTUATION)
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
        return pattern_fix(phrase, before, after)


def _are_one_word(first: str, second: str) -> bool:
    """Where they meet, as 心音遙 and 遠 do, or a number and its measure word."""
    pair = first[-1:] + second[:1]
    return len(pair) == 2 and (pair in dictionary_words() or bool(_COUNTED.match(pair)))
