"""Checks on how a treatment is given: its route, its timing, and whether it goes on."""

import re
from collections.abc import Hashable, Iterator
from itertools import pairwise

from language.clauses import Mood
from language.cues import Cue
from language.facts import Kind
from language.flags import Flag, Span
from language.i18n import gettext_noop
from language.sentence import Sentence, quantity_mention
from language.slots import SlotClass
from language.text import overlaps
from translation.checks.base import CHANGED, LOST, Check
from translation.checks.comparison import Comparison
from translation.checks.topic_check import TopicCheck

_ANY_TIME = re.compile(r"(?i)with (?:or|and) without (?:a )?(?:food|meal)").search


def _before_a_drug(pair: Comparison, cues: list[Cue], *words: str) -> list[Cue]:
    """Makes these words firm where a drug follows: "oral" is else a body part, "keep" anything."""
    text = pair.english.plain
    drugs = {
        slot.start - len(word)
        for slot in pair.english.slots
        if slot.slot_class is SlotClass.DRUG
        for word in ("", "the ", "your ", "his ", "her ")
        if text.endswith(word, 0, slot.start)
    }
    return [
        cue._replace(firm=True)
        if cue.end + 1 in drugs and pair.english.quote(cue.span).lower() in words
        else cue
        for cue in cues
    ]


class RouteCheck(TopicCheck):
    id = "route"
    name = gettext_noop("Route")
    topics = ("route",)

    def interpret(
        self, pair: Comparison, topic: str, sources: list[Cue], targets: list[Cue]
    ) -> tuple[list[Cue], list[Cue]]:
        return _before_a_drug(pair, sources, "oral"), targets


class TimingCheck(TopicCheck):
    id = "timing"
    name = gettext_noop("Timing of a dose")
    topics = ("meal", "fasting", "hour", "need", "days")

    def is_strict(self, pair: Comparison, topic: str) -> bool:
        if topic != "hour":
            return topic in ("meal", "need")
        english = pair.english
        return (
            english.mood is Mood.ORDER
            or any(slot.slot_class is SlotClass.FREQUENCY for slot in english.slots)
            or any(quantity_mention(q).kind in (Kind.DOSE, Kind.AMOUNT) for q in english.quantities)
        )

    def interpret(
        self, pair: Comparison, topic: str, sources: list[Cue], targets: list[Cue]
    ) -> tuple[list[Cue], list[Cue]]:
        """The 上午 of 上午8點 is compared as a clock time."""
        if topic == "meal" and _ANY_TIME(pair.english.text) and len({c.value for c in targets}) > 1:
            return [], []  # 飯前飯後皆可
        if topic != "hour":
            return sources, targets
        return _outside_clocks(pair.english, sources), _outside_clocks(pair.chinese, targets)


def _outside_clocks(sentence: Sentence, cues: list[Cue]) -> list[Cue]:
    clocks = [moment.span for moment in sentence.moments if moment.minute_of_day is not None]
    return [
        cue._replace(firm=False) if any(overlaps(cue.span, clock) for clock in clocks) else cue
        for cue in cues
    ]


class ActionCheck(TopicCheck):
    id = "action"
    name = gettext_noop("Stop, hold, taper or continue")
    topics = ("action",)

    def interpret(
        self, pair: Comparison, topic: str, sources: list[Cue], targets: list[Cue]
    ) -> tuple[list[Cue], list[Cue]]:
        english, chinese = pair.english, pair.chinese
        starts = any(cue.value == "start" and cue.firm for cue in targets)
        # Any giving of a drug may be worded as starting it.
        sources, targets = ([c for c in cues if c.value != "start"] for cues in (sources, targets))
        sources = _before_a_drug(pair, sources, "keep", "kept", "hold")
        is_treatment = (t.is_drug or t.slot_class is SlotClass.SURGERY for t in pair.terms)
        if "treatment" not in english.cues and not any(is_treatment):
            sources = [
                c._replace(firm=c.firm and c.value not in ("hold", "taper")) for c in sources
            ]
        ends = "course_ends" in chinese.cues
        if not ends:  # "Tapered off" ends in a stop.
            tapers = (cue for cue in sources if cue.value == "taper" and cue.firm)
            sources += [
                c._replace(value="stop") for c in tapers if english.quote(c.span).endswith("off")
            ]
        sources, targets = _turn_denied(pair, sources, targets)
        is_for_good = "for_good" in english.cues or "for_good" in chinese.cues
        if "for_a_while" in english.cues and not is_for_good:
            sources, targets = _stop_as_hold(sources), _stop_as_hold(targets)
        if not (ends or starts or any(cue.firm for cue in targets)):
            # To take a drug for five years is to continue it.
            sources = [cue._replace(firm=cue.firm and cue.value != "continue") for cue in sources]
        return sources, targets


def _turn_denied(
    pair: Comparison, sources: list[Cue], targets: list[Cue]
) -> tuple[list[Cue], list[Cue]]:
    """Where one side alone says "do not stop", the other may say "continue"."""

    def denied(sentence: Sentence, cues: list[Cue]) -> list[Cue]:
        return [
            cue
            for cue in cues
            if cue.firm
            and (word := sentence.cues.before("negation", cue.start))
            and word.start >= sentence.clause_at(cue.start).start
            and cue.start - word.end <= 10
            and not sentence.is_negative_word(word)
        ]

    def turned(cues: list[Cue], chosen: list[Cue]) -> list[Cue]:
        either = ("stop", "hold", "continue")
        loose = [Cue(*cue.span, value, False) for cue in chosen for value in (cue.value, *either)]
        return [cue for cue in cues if cue not in chosen] + loose

    ours, theirs = denied(pair.english, sources), denied(pair.chinese, targets)
    return (
        (sources, targets) if ours and theirs else (turned(sources, ours), turned(targets, theirs))
    )


def _stop_as_hold(cues: list[Cue]) -> list[Cue]:
    """To stop for a stated while is to hold."""
    other: dict[Hashable, str] = {"hold": "stop", "stop": "hold"}
    return cues + [Cue(*cue.span, other[cue.value], False) for cue in cues if cue.value in other]


class SwitchCheck(Check):
    id = "switch"
    name = gettext_noop("Direction of a switch")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if "switch" not in pair.english.cues and "switch_from" not in pair.english.cues:
            return
        ours, theirs = _switches(pair, pair.english), _switches(pair, pair.chinese)
        says_so = "switch" in pair.chinese.cues or pair.chinese.cues.loose("switch")
        for (old, new), span in ours.items():
            if (old, new) not in theirs and (new, old) in theirs:
                yield self.flag(pair, CHANGED, span, theirs[new, old])
            elif pair.english.cues.inside("switch_verb", *span) and not says_so:
                yield self.flag(pair, LOST, source=span)


def _switches(pair: Comparison, sentence: Sentence) -> dict[tuple[Hashable, Hashable], Span]:
    """The old and the new of each change of drug or route."""
    drugs = [(a.span_in(sentence.language), a.wordings[0]) for a in pair.anchors if a.is_drug]
    routes = [(cue.span, cue.value) for cue in sentence.cues.firm("route")]
    found: dict[tuple[Hashable, Hashable], Span] = {}
    for items in (sorted(drugs), routes):
        for (before, first), (after, second) in pairwise(items):
            between = sentence.plain[before[1] : after[0]].split()
            ways = [cue.value for cue in sentence.cues.inside("switch", before[1], after[0])]
            if "old, then new" in ways or ("to" in between and len(between) <= 3):
                found[first, second] = before[0], after[1]
            elif ways:
                found[second, first] = before[0], after[1]
    return found
