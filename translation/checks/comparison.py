"""A sentence and its translation, each read once for all the checks."""

import re
from functools import cached_property
from itertools import pairwise

from language.analysis import Analysis
from language.anchors import Anchor
from language.chinese import ChineseAnalysis
from language.cues import Cue, cues_in
from language.figures.moments import ROC_OFFSET, Moment
from language.figures.quantities import Quantity, find_quantities
from language.flags import Span
from language.slots import TaggedSentence
from language.text import Language, blank, overlaps, within
from translation.checks.number_matching import NumberMatches, match_numbers

_BEFORE_A_DATE = "(?:(?<=\\bon )|(?<=since )|(?<=until ))"
_SCOPED = ("negation", "doubt")
_SAID_ONCE = re.compile("[各均皆都同]|分別|滿分").search


class Comparison:
    def __init__(self, tagged: TaggedSentence, chinese: str) -> None:
        self.english = Analysis.of(tagged)
        self.chinese = ChineseAnalysis(chinese, self.english)

    @property
    def terms(self) -> list[Anchor]:
        """The English terms and content words, found in the Chinese or not."""
        return self.chinese.terms

    @property
    def anchors(self) -> list[Anchor]:
        return self.chinese.anchors

    @property
    def glosses(self) -> list[tuple[Span, str]]:
        return self.english.glosses

    @property
    def unexplained(self) -> list[Span]:
        return self.chinese.unexplained

    @cached_property
    def english_moments(self) -> list[Moment]:
        """With the bare numbers that the Chinese rightly reads as dates: "in 98", "on 3-4"."""
        found = list(self.english.moments)
        rest = blank(self.english.plain, (moment.span for moment in found))
        for moment in {moment[1:]: moment for moment in self.chinese.moments}.values():
            if (spelling := _bare_spelling(moment)) and any(map(str.isdigit, rest)):
                lead = _BEFORE_A_DATE if moment.day else ""
                if bare := re.search(rf"{lead}(?<![\d/.]){spelling}(?![\d/])", rest):
                    found.append(moment._replace(span=bare.span()))
                    rest = blank(rest, [bare.span()])
        noons = {"midnight": 0, "noon": 720}
        for word in re.finditer("midnight|noon", rest.lower()):
            if any(m.minute_of_day == noons[word[0]] for m in self.chinese.moments):
                found.append(Moment(word.span(), minute_of_day=noons[word[0]]))
        return found

    @cached_property
    def numbers(self) -> NumberMatches:
        """A numeral inside a term, such as the 3 of 三酸甘油酯 or of T3, needs no counterpart."""
        dated = {at for moment in self.english_moments for at in range(*moment.span)}
        matches = match_numbers(
            [quantity for quantity in self.english.quantities if quantity.start not in dated],
            self.chinese.quantities,
            said_once=bool(_SAID_ONCE(self.chinese.plain)),
        )
        if not (matches.lost or matches.added):
            return matches
        _pair_fractions(self.english.plain, self.chinese.quantities, matches)
        terms = [anchor for anchor in self.anchors if anchor.exact]
        ours = {at for term in terms for at in range(*term.source)}
        theirs = {at for term in terms for at in range(*term.span_in(Language.CHINESE))}
        glossed = {
            quantity[2:4]
            for span, wording in (self.glosses if matches.added else ())
            if not any(overlaps(span, each.span) for each in self.english.quantities if each.firm)
            and not any(overlaps(span, cue.span) for cue in self.english.schedule.periods)
            for quantity in find_quantities(wording, cues_in(wording, Language.CHINESE))
        }
        matches.lost = [q for q in matches.lost if not ours.issuperset(range(*q.span))]
        matches.added = [
            q
            for q in matches.added
            if q[2:4] not in glossed and not theirs.issuperset(range(*q.span))
        ]
        return matches

    def cues(self, topic: str, targets: list[Cue] | None = None) -> tuple[list[Cue], list[Cue]]:
        """Each side's firm and loose cues, without those that a translated word settles."""
        sources = self.english.all_cues(topic)
        targets = self.chinese.cues.firm(topic) if targets is None else targets
        targets = [*targets, *self.chinese.cues.loose(topic)]
        for anchor in self.anchors:
            if not (anchor.exact and anchor.target and (anchor.slot or topic in _SCOPED)):
                continue
            theirs = [cue for cue in targets if within(cue.span, anchor.target)]
            ours = [
                cue
                for cue in sources
                if within(cue.span, anchor.source)
                or (cue.firm and within(anchor.source, cue.span))
                # 雙足 is a wording of "feet", and holds the "both" before it.
                or (cue.end + 1 == anchor.source[0] and _is_both_sides(cue, theirs))
            ]
            if (ours or theirs) and _settles(anchor, ours, theirs):
                sources = [cue for cue in sources if cue not in ours]
                targets = [cue for cue in targets if cue not in theirs]
        return sources, targets


def _is_both_sides(cue: Cue, theirs: list[Cue]) -> bool:
    return cue.value == "bilateral" and any(other.value == cue.value for other in theirs)


def _settles(anchor: Anchor, ours: list[Cue], theirs: list[Cue]) -> bool:
    """The 不 of 心律不整 is spent on "arrhythmia", and "loss" on 喪失: neither answers for more."""
    if any(cue.firm and cue.span == anchor.source for cue in ours):
        return False
    if ours and not theirs and anchor.written.isupper():  # NPO may be spelt out as well.
        return False
    if anchor.slot:
        return {cue.value for cue in ours if cue.firm} <= {cue.value for cue in theirs}
    return not any(cue.firm for cue in ours + theirs)


def _pair_fractions(english: str, targets: list[Quantity], matches: NumberMatches) -> None:
    """2/3 was read as two numbers, like a blood pressure; 三分之二 as one."""
    values, parts, wholes = {q.value for q in targets}, set(), set()
    for top, bottom in pairwise(matches.lost):
        is_fraction = english[top.end : bottom.start] == "/" and bottom.value
        if is_fraction and top not in parts and top.value / bottom.value in values:
            parts |= {top, bottom}
            wholes.add(top.value / bottom.value)
    matches.lost = [q for q in matches.lost if q not in parts]
    matches.added = [q for q in matches.added if q.value not in wholes]


def _bare_spelling(moment: Moment) -> str:
    if moment.minute_of_day is not None:
        return rf"{moment.minute_of_day // 60 % 12 or 12}(?= ?o'clock)"
    if moment.day:
        return rf"0?{moment.month}[/-]0?{moment.day}"
    if moment.month or not moment.year:
        return ""
    return f"(?:{moment.year}|{moment.year - ROC_OFFSET}|(?<='){moment.year % 100:02})"
