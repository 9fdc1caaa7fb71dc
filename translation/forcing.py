"""Choosing the approved patterns that a sentence's translation must hold."""

from collections.abc import Sequence

from core.standing import Standing
from patterns.book import Match, PatternBook
from terminology.slots import SlotClass, TaggedSentence
from translation.checks.cues import find_cues
from translation.checks.senses import Language
from translation.draft import Origin, Piece
from translation.engines.base import ForcedPattern, Pair
from translation.masked.grammar import NOMINAL, VERBAL, word_kinds

_CLAUSE_ENDS = frozenset({";", ".", "linker", "relative"})
_LIST_MARKS = frozenset({",", "、", "/", "conjunction"})


def approved_patterns(
    tagged: TaggedSentence, book: PatternBook
) -> tuple[tuple[ForcedPattern, ...], tuple[Pair, ...]]:
    """The class patterns to force, and the lexical patterns among the remaining words."""
    matches = [m for m in book.matches_in(tagged) if m.pattern.standing == Standing.APPROVED]
    if not matches:
        return (), ()
    scope = _Scope(tagged)
    usable = [match for match in matches if not scope.is_cut_by(match)]
    chosen = _most_covering(usable, len(tagged.units))
    # A lexical pattern that spells out a slot is beyond the phrase table, which sees a placeholder.
    forced = [m for m in chosen if any(unit.slot for unit in tagged.units[m.start : m.end])]
    return (
        tuple(_filled(match, tagged) for match in forced),
        tuple(Pair(m.pattern.english, m.pattern.chinese) for m in chosen if m not in forced),
    )


def _most_covering(matches: Sequence[Match], length: int) -> list[Match]:
    """Of overlapping matches: the most words covered, then the fewest patterns, then leftmost."""
    best: list[tuple[int, int, list[Match]]] = [(0, 0, [])] * (length + 1)
    for start in reversed(range(length)):
        options = []
        for match in matches:
            if match.start == start:
                covered, fewness, rest = best[match.end]
                options.append((covered + match.end - start, fewness - 1, [match, *rest]))
        best[start] = max([*options, best[start + 1]], key=lambda option: option[:2])
    return best[0][2]


def _filled(match: Match, tagged: TaggedSentence) -> ForcedPattern:
    units, pattern_id = tagged.units, match.pattern.id
    span = units[match.start].start, units[match.end - 1].end
    pieces = []
    for part in match.parts:
        if isinstance(part, str):
            pieces.append(Piece(part, Origin.PATTERN, span, entry_id=pattern_id))
        elif slot := units[part].slot:
            pieces.append(
                Piece(slot.chinese, Origin.TERM, (slot.start, slot.end), slot, pattern_id)
            )
    return ForcedPattern(match.start, match.end, tuple(pieces))


class _Scope:
    """What the words around a match say about the words in it."""

    def __init__(self, tagged: TaggedSentence) -> None:
        self.units = tagged.units
        self.kinds = word_kinds([f"@{u.key}" if u.slot else u.key for u in tagged.units])
        cues = find_cues(tagged.text, Language.ENGLISH)
        self.cues = [
            next((cue for cue in cues if cue.start < unit.end and unit.start < cue.end), None)
            if not unit.slot
            else None
            for unit in tagged.units
        ]

    def is_cut_by(self, match: Match) -> bool:
        """Whether forcing the match would part a word from its negation, side, doubt or dose."""
        return self._is_governed(match) or self._parts_head(match) or self._parts_tail(match)

    def _is_governed(self, match: Match) -> bool:
        """A negation or doubt before the match reaches into it: "No fever and cough was noted"."""
        opens_clause = self.kinds[match.start] in (*VERBAL, "pronoun")
        for index in reversed(range(match.start)):
            kind, cue = self.kinds[index], self.cues[index]
            if cue and (cue.value in ("negation", "doubt") or index == match.start - 1):
                return True
            if kind in _CLAUSE_ENDS or (opens_clause and kind in _LIST_MARKS):
                return False
        return False

    def _parts_head(self, match: Match) -> bool:
        """The match moves its first slot away from a modifier, or out of a list."""
        if not match.start or not self.units[match.start].slot or match.parts[:1] == (match.start,):
            return False
        if self.units[match.start].key == SlotClass.PRONOUN:
            return False
        before = self.kinds[match.start - 1]
        if before in _LIST_MARKS:
            earlier = self.kinds[: match.start - 1]
            in_list = earlier[-1:] == ["slot"] and "preposition" not in earlier[:1]
            return in_list and VERBAL.isdisjoint(earlier)
        modifies = before in NOMINAL and self.units[match.start - 1].key not in ("the", "a", "an")
        return modifies or before in ("-", "preposition")

    def _parts_tail(self, match: Match) -> bool:
        """What follows belongs to the match's last words: "was not seen", "(-)", a dose, a noun."""
        last = match.end - 1
        if match.end == len(self.units):
            return False
        if self.cues[last] and self.kinds[match.end] not in (*_CLAUSE_ENDS, ","):
            return True
        moves_last_slot = self.units[last].slot and match.parts[-1:] != (last,)
        goes_on = self.kinds[match.end] in (*NOMINAL, "-", "/") or self.units[match.end].key == "of"
        if moves_last_slot and goes_on:
            return True
        for index in range(match.end, len(self.units)):
            key, kind = self.units[index].key, self.kinds[index]
            if kind in (*_CLAUSE_ENDS, *_LIST_MARKS) or key in ("with", "without", "for"):
                break
            if self.cues[index]:
                # "showed" + "no fracture": the cue opens a phrase of its own.
                opens_phrase = index == match.end and kind in ("determiner", "side", "adjective")
                return not (opens_phrase and not self.units[last].slot)
        return False
