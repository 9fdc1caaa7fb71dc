"""Finds a sentence's slots, longest first, and renders each in Chinese."""

from bisect import bisect_left
from itertools import accumulate, repeat
from typing import cast

from core.flags import Flag
from terminology import ambiguity
from terminology.entries import Entry
from terminology.lexicon import Lexicon, term_slot
from terminology.rules import find_by_rule
from terminology.rules.base import Found, Passage
from terminology.slots import Slot, SlotClass, TaggedSentence, Unit
from terminology.tokens import fold, split_at_tokens

# First token, token after the last, and what is there.
_Candidate = tuple[int, int, Found | tuple[Entry, ...]]

_CLASS_NAMES = {slot_class: slot_class.value for slot_class in SlotClass}
_WORD = SlotClass.WORD


class Tagger:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def tag(self, text: str, context: str = "") -> TaggedSentence:
        """`context` is nearby text, such as the rest of the summary. It settles ambiguities."""
        folded = fold(text)
        parts = split_at_tokens(folded)
        offsets = list(accumulate(map(len, parts)))
        starts, ends = offsets[:-1:2], offsets[1::2]
        keys = list(map(str.lower, parts[1::2]))
        # tuple.__new__ builds the units without a Python call for each.
        fields = zip(keys, starts, ends, repeat(None))
        units = cast(list[Unit], list(map(tuple.__new__, repeat(Unit), fields)))

        passage = Passage(folded, context)
        terms = self.lexicon.matches(folded, keys, starts, ends)
        flags: list[Flag] = []
        chosen = _longest_first(find_by_rule(passage, keys, starts, ends), terms)
        for first, stop, what in reversed(chosen):
            start, end = starts[first], ends[stop - 1]
            if isinstance(what, Found):
                slot = Slot(start, end, text[start:end], what.slot_class, what.chinese, what.kind)
                if what.flag:
                    flags.append(what.flag)
            else:
                if len(what) > 1:
                    what = ambiguity.likeliest_first(what, passage, start, end)
                    if flag := ambiguity.flag(what, text[start:end], (start, end)):
                        flags.append(flag)
                if what[0].slot_class is _WORD:
                    continue
                slot = term_slot(start, end, text[start:end], what)
            units[first:stop] = [Unit(_CLASS_NAMES[slot.slot_class], start, end, slot)]
        return TaggedSentence(text, units, tuple(reversed(flags)))


def _longest_first(
    by_rule: list[tuple[int, int, Found]], terms: list[tuple[int, int, tuple[Entry, ...]]]
) -> list[_Candidate]:
    """Candidates that do not overlap, in the order of the text."""
    # A dictionary word counts only to flag its readings, or as a phrase that hides a false slot.
    terms = [
        term
        for term in terms
        if term[2][0].slot_class is not _WORD or len(term[2]) > 1 or term[1] - term[0] > 1
    ]
    if by_rule and terms:
        firsts = [first for first, _, _ in by_rule]
        terms = [term for term in terms if _respects_rules(term, by_rule, firsts)]
    candidates: list[_Candidate] = [*terms, *by_rule]
    if len(candidates) < 2:
        return candidates
    candidates.sort(key=lambda candidate: candidate[0] - candidate[1])
    taken: set[int] = set()
    chosen = []
    for candidate in candidates:
        tokens = range(candidate[0], candidate[1])
        if taken.isdisjoint(tokens):
            taken.update(tokens)
            chosen.append(candidate)
    chosen.sort(key=lambda candidate: candidate[0])
    return chosen


def _respects_rules(
    term: tuple[int, int, tuple[Entry, ...]],
    by_rule: list[tuple[int, int, Found]],
    firsts: list[int],
) -> bool:
    """A term may hold a whole number or date, but not cut one. A dictionary word may do neither."""
    first, stop, readings = term
    before_start, before_stop = bisect_left(firsts, first), bisect_left(firsts, stop)
    if before_start and by_rule[before_start - 1][1] > first:
        return False
    if before_start == before_stop:
        return True
    return readings[0].slot_class is not _WORD and by_rule[before_stop - 1][1] <= stop
