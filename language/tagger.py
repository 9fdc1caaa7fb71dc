"""Finds a sentence's slots, longest first, and renders each in Chinese."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from operator import itemgetter
from typing import TypeVar

from language import ambiguity
from language.analysis import Analysis, TokenAnalysis
from language.entries import Entry
from language.flags import Flag, Severity
from language.homographs import FIGURATIVE, is_plain_english, is_shouted_word
from language.i18n import gettext_noop
from language.lexicon import Lexicon, Match, term_slot
from language.rules import find_by_rule
from language.rules.base import Found, Passage
from language.slots import Slot, SlotClass
from language.standing import Standing
from language.tokens import HAN, fold, split_at_tokens

# First token, token after the last, and what is there.
_Candidate = tuple[int, int, Found | tuple[Entry, ...]]
_Span = TypeVar("_Span", Match, _Candidate)

NO_CHINESE = gettext_noop("The term “%(text)s” has no Chinese yet.")

_WORD, _DRUG = SlotClass.WORD, SlotClass.DRUG
_APPROVED = Standing.APPROVED
_FIRST = itemgetter(0)
_BY_RULE = None, "", None, (), False  # No standing, source, term or other readings.
_new = tuple.__new__  # Makes a named tuple without a Python call, in half the time.
_SOLD_AS_OD = frozenset({"takepron"})
_STRENGTH = re.compile(r" \(?(?:tab|\d[\d.]* ?(?:mg|mcg|#|tab))", re.I).match
_GAP_BESIDE_CHINESE = re.compile(f"[ -]+(?=[{HAN}])|(?<=[{HAN}])[ -]+")


class Tagger:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def tag(self, text: str, context: str = "") -> Analysis:
        """`context` is nearby text, such as the rest of the summary. It settles ambiguities."""
        folded = fold(text)
        parts = split_at_tokens(folded)
        offsets = list(accumulate(map(len, parts)))
        starts, ends = offsets[:-1:2], offsets[1::2]
        keys = list(map(str.lower, parts[1::2]))
        passage = Passage(folded, context)
        terms = self.lexicon.matches(folded, keys, starts, ends)
        if terms and len(keys) > 3 and folded.isupper():
            terms = [term for term in terms if not is_shouted_word(keys[term[0] : term[1]])]
        flags: list[Flag] = []
        placed: list[tuple[int, int, Slot]] = []
        for first, stop, what in _longest_first(find_by_rule(passage, keys, starts, ends), terms):
            start, end = starts[first], ends[stop - 1]
            if keys[first] == "od" and _joins_its_drug(placed, first, folded, end):
                opening, _, drug = placed.pop()
                name, chinese = text[drug.start : end], f"{drug.chinese} {text[start:end]}"
                placed.append((opening, stop, drug._replace(end=end, text=name, chinese=chinese)))
                continue
            if isinstance(what, Found):
                slot_class, chinese, kind, flag = what
                slot = _new(
                    Slot, (start, end, text[start:end], slot_class, chinese, kind, *_BY_RULE)
                )
                if flag:
                    flags.append(flag)
            else:
                by_context = False
                if len(what) > 1 and ambiguity.is_ambiguous(what):
                    what, by_context = ambiguity.likeliest_first(what, passage, start, end)
                    if not ambiguity.is_settled(what, by_context):
                        flags.append(ambiguity.flag(what, text[start:end], (start, end)))
                entry = what[0]
                if (
                    keys[first] == "a"
                    and folded[start : start + 2] == "a "
                    and "A-" in entry.english
                ):
                    continue  # "A line" is an A-line only with its capital or its hyphen.
                if entry.slot_class is _WORD or (
                    stop - first == 1 and is_plain_english(keys[first], passage, start, end)
                ):
                    continue
                slot = term_slot(start, end, text[start:end], what, by_context)
                if not entry.chinese and entry.slot_class is not _DRUG:
                    tokens = keys[first:stop], starts[first:stop], ends[first:stop]
                    inside = self.lexicon.matches(folded, *tokens, every_word=True)
                    slot = slot._replace(chinese=_word_by_word(slot, inside, *tokens[1:]))
                    flags.append(_no_chinese(slot))
            placed.append((first, stop, slot))
        return TokenAnalysis(text, (keys, starts, ends), placed, tuple(flags), self.lexicon)


def _joins_its_drug(placed: list[tuple[int, int, Slot]], token: int, text: str, end: int) -> bool:
    """Between a drug and its strength, OD is the orally disintegrating tablet, not once daily."""
    if not placed or placed[-1][1] != token or placed[-1][2].slot_class is not _DRUG:
        return False
    return placed[-1][2].text.lower() in _SOLD_AS_OD or bool(_STRENGTH(text, end))


def _word_by_word(slot: Slot, inside: list[Match], starts: list[int], ends: list[int]) -> str:
    """For a term without Chinese: what is known of its parts, and the rest as written."""
    pieces, position = [], 0
    for first, stop, readings in _without_overlaps([term for term in inside if term[2][0].chinese]):
        pieces += [slot.text[position : starts[first] - slot.start], readings[0].chinese]
        position = ends[stop - 1] - slot.start
    return _GAP_BESIDE_CHINESE.sub("", "".join([*pieces, slot.text[position:]]))


def _no_chinese(slot: Slot) -> Flag:
    span = slot.start, slot.end
    return Flag("term_without_chinese", Severity.WARNING, NO_CHINESE, {"text": slot.text}, span)


def _longest_first(by_rule: list[tuple[int, int, Found]], found: list[Match]) -> list[_Candidate]:
    terms = [term for term in found if term[2][0].slot_class is not _WORD]
    if len(terms) < len(found):
        terms += [word for word in found if word[2][0].slot_class is _WORD and _counts(word, terms)]
    if approved := [term for term in terms if term[2][0].standing is _APPROVED]:
        terms = [term for term in terms if not _overrides(term, approved)]
    if by_rule:
        ruled = sum([(1 << stop) - (1 << first) for first, stop, _ in by_rule])  # A bit a token.
        terms = [
            term
            for term in terms
            if not ruled & ((1 << term[1]) - (1 << term[0])) or _respects_rules(term, by_rule)
        ]
    return _without_overlaps([*terms, *by_rule])


def _overrides(term: Match, approved: list[Match]) -> bool:
    """Whether an unreviewed list's term would take an approved term's words and reword them."""
    first, stop, (entry, *_) = term
    return not entry.is_vouched_for and any(
        first < other_stop and other_first < stop and readings[0].chinese not in entry.chinese
        for other_first, other_stop, readings in approved
    )


def _counts(word: Match, terms: list[Match]) -> bool:
    """A dictionary entry counts if it is ambiguous, or if it hides a false slot.

    There is no body part in "on the other hand", but "fever subsided" keeps its diagnosis.
    """
    first, stop, readings = word
    if len(readings) > 1 and ambiguity.is_ambiguous(readings):
        return True
    nearby = terms[bisect_left(terms, first, key=_FIRST) : bisect_left(terms, stop, key=_FIRST)]
    inside = [term[2][0] for term in nearby if term[1] <= stop]
    if not inside or not readings[0].is_vouched_for:
        return False
    is_approved = readings[0].standing == Standing.APPROVED
    return is_approved or all(each.english in FIGURATIVE for each in inside)


def _without_overlaps(candidates: list[_Span]) -> list[_Span]:
    """The longest win, and of equals the first given. Returned in the order of the text."""
    if len(candidates) < 2:
        return candidates
    candidates.sort(key=lambda candidate: candidate[0] - candidate[1])
    taken = 0  # A bit for each token.
    chosen = []
    for candidate in candidates:
        tokens = (1 << candidate[1]) - (1 << candidate[0])
        if not taken & tokens:
            taken |= tokens
            chosen.append(candidate)
    chosen.sort(key=_FIRST)
    return chosen


def _respects_rules(term: Match, by_rule: list[tuple[int, int, Found]]) -> bool:
    """A term may hold a whole number or date, but not cut one. A dictionary word may do neither."""
    first, stop, (entry, *_) = term
    low, high = (
        bisect_right(by_rule, first, key=itemgetter(1)),
        bisect_left(by_rule, stop, key=_FIRST),
    )
    (rule_first, rule_stop, found), last_stop = by_rule[low], by_rule[high - 1][1]
    if entry.slot_class is _WORD or rule_first < first or last_stop > stop:
        return False
    if (rule_first, rule_stop) == (first, stop) and entry.standing != Standing.APPROVED:
        # The IV of "NYHA IV" is no route, and only an approved term rewrites a number or a date.
        return found.kind == "code" and entry.slot_class is not SlotClass.ROUTE
    return True
