"""A sentence and its translation, read once for all the checks."""

import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from language.flags import Span
from language.slots import Slot, SlotClass, TaggedSentence
from translation.checks.anchors import Anchor, find_anchors
from translation.checks.dates import ROC_OFFSET, Moment, find_moments
from translation.checks.glossary import look_up
from translation.checks.number_matching import NumberMatches, match_numbers
from translation.checks.quantities import Quantity, find_quantities
from translation.checks.schedule import Schedule, read_schedule
from translation.checks.senses import Language
from translation.checks.text import blank, fold, within
from translation.checks.units import Unit

_BEFORE_A_DATE = "(?:(?<=\\bon )|(?<=since )|(?<=until ))"


@dataclass(frozen=True)
class Half:
    """One language's text. Dates are read first, then the schedule, then the numbers left."""

    language: Language
    written: str
    text: str
    moments: list[Moment]

    @cached_property
    def schedule(self) -> Schedule:
        return read_schedule(blank(self.text, (m.span for m in self.moments)), self.language)

    @cached_property
    def quantities(self) -> list[Quantity]:
        counts = [
            Quantity(*cue.span, Fraction(str(cue.value)), Unit("times"), firm=cue.firm)
            for cue in self.schedule.times
        ]
        return sorted(find_quantities(self.schedule.rest) + counts, key=lambda q: q.span)

    def quote(self, span: Span) -> str:
        return self.written[slice(*span)].strip()


class Comparison:
    def __init__(self, tagged: TaggedSentence, chinese: str) -> None:
        self.tagged = tagged
        source, target = fold(tagged.text), fold(chinese)
        dates = [slot for slot in tagged.slots if slot.slot_class is SlotClass.DATE]
        source_moments, target_moments = _read_moments(source, dates, target)
        self.english = Half(Language.ENGLISH, tagged.text, source, source_moments)
        self.chinese = Half(Language.CHINESE, chinese, target, target_moments)

    @cached_property
    def terms(self) -> list[Anchor]:
        """The English terms and content words, found in the Chinese or not."""
        return find_anchors(self.tagged, self.chinese.text)

    @cached_property
    def anchors(self) -> list[Anchor]:
        return [term for term in self.terms if term.target]

    @cached_property
    def numbers(self) -> NumberMatches:
        """A numeral inside a term, such as the 3 of 三酸甘油酯 or of T3, needs no counterpart."""
        matches = match_numbers(
            self.english.quantities,
            self.chinese.quantities,
            said_once=bool(re.search("[各均皆都同]|分別|滿分", self.chinese.text)),
        )
        _pair_fractions(self.english.text, self.chinese.quantities, matches)
        terms = [anchor for anchor in self.anchors if anchor.exact]
        glossed = (
            {q.value for _, wording in self.glosses for q in find_quantities(wording) if not q.unit}
            if matches.added
            else set()
        )
        matches.lost = [q for q in matches.lost if not any(within(q.span, t.source) for t in terms)]
        matches.added = [
            q
            for q in matches.added
            if (q.unit or q.value not in glossed)
            and not any(within(q.span, t.span_in(Language.CHINESE)) for t in terms)
        ]
        return matches

    @cached_property
    def number_anchors(self) -> list[Anchor]:
        """Numbers that occur once, which locate things as well as words do."""
        counts = Counter(source.value for source, _ in self.numbers.same)
        return [
            Anchor(source.span, (), target=target.span)
            for source, target in self.numbers.same
            if counts[source.value] == 1 and source.firm and target.firm
        ]

    @cached_property
    def glosses(self) -> list[tuple[Span, str]]:
        """What the dictionaries make of the English: LVEF accounts for a 左 in the Chinese."""
        found = [(term.source, wording) for term in self.terms for wording in term.wordings]
        for unit in self.tagged.units:
            if unit.slot:
                known = (unit.slot.chinese, *(other.chinese for other in unit.slot.other_readings))
            else:
                known = look_up(self.tagged.text[unit.start : unit.end])
            found += [((unit.start, unit.end), fold(wording)) for wording in known]
        return [gloss for gloss in dict.fromkeys(found) if not gloss[1].isascii()]


def _pair_fractions(english: str, targets: list[Quantity], matches: NumberMatches) -> None:
    """2/3 was read as two numbers, like a blood pressure; 三分之二 as one."""
    for top, bottom in list(pairwise(matches.lost)):
        if english[top.end : bottom.start] == "/" and bottom.value and top in matches.lost:
            same = [q for q in targets if q.value == top.value / bottom.value]
            if same:
                matches.lost = [q for q in matches.lost if q not in (top, bottom)]
                matches.added = [q for q in matches.added if q not in same]


def _read_moments(source: str, slots: list[Slot], target: str) -> tuple[list[Moment], list[Moment]]:
    """A date in bare digits, such as 1/22, is read as the other side reads it."""
    english, chinese = [], find_moments(target)
    for slot in slots:
        span = slot.start, slot.end
        read = [moment._replace(span=span) for moment in find_moments(fold(slot.chinese))]
        english += read
        copy = re.compile(rf"(?<![\d/.]){re.escape(source[slice(*span)])}(?![\d/])")
        if copied := copy.search(blank(target, (moment.span for moment in chinese))):
            chinese += [moment._replace(span=copied.span()) for moment in read]
    english += find_moments(blank(source, (moment.span for moment in english)))
    for moment in chinese:
        if spelling := _bare_spelling(moment):
            rest = blank(source, (known.span for known in english))
            lead = _BEFORE_A_DATE if moment.day else ""
            if bare := re.search(rf"{lead}(?<![\d/.]){spelling}(?![\d/])", rest):
                english.append(moment._replace(span=bare.span()))
    return english, chinese


def _bare_spelling(moment: Moment) -> str:
    if moment.minute_of_day is not None:
        return rf"{moment.minute_of_day // 60 % 12 or 12}(?= ?o'clock)"
    if moment.day:
        return rf"0?{moment.month}[/-]0?{moment.day}"
    return (
        "" if moment.month or not moment.year else f"(?:{moment.year}|{moment.year - ROC_OFFSET})"
    )
