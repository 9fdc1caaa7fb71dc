"""Checks on meanings that have an opposite, and on conditions that must not be lost."""

import re
from collections.abc import Iterable, Iterator

from language.clauses import Mood
from language.cues import Cue, opposites
from language.flags import Flag
from language.i18n import gettext_noop
from language.text import within
from translation.checks.base import CHANGED, LOST, Check
from translation.checks.comparison import Comparison
from translation.checks.omissions import untraced
from translation.checks.topic_check import TopicCheck, unmatched

_OTHER_SENSE = gettext_noop("“%(english)s” does not mean “%(chinese)s” here.")

_GREATER_SIDE = re.compile(
    r"\b(left|right)(?: side)?(?: is| was)? (?:(?:worse|greater|larger|more(?: \w+)?) than|>)"
    r"(?: on)?(?: the)? (?!\1)(?:left|right)\b",
    re.IGNORECASE,
)


class SideCheck(TopicCheck):
    id = "side"
    name = gettext_noop("Left, right or both sides")
    topics = ("side",)

    def run(self, pair: Comparison) -> Iterator[Flag]:
        """Both sides are there whichever is worse, so a comparison is read for its direction."""
        yield from super().run(pair)
        for found in _GREATER_SIDE.finditer(pair.english.text):
            side = "左" if found[1].lower() == "left" else "右"
            if lesser := re.search(f"(?:比|較|[大多重甚]於|超過){side}側?", pair.chinese.text):
                yield self.flag(pair, CHANGED, found.span(), lesser.span())

    def interpret(
        self, pair: Comparison, topic: str, sources: list[Cue], targets: list[Cue]
    ) -> tuple[list[Cue], list[Cue]]:
        """Left and right together are both sides. "Right arm and leg" may say 右 twice."""
        sources += [
            cue._replace(firm=False) for cue in pair.english.cues.firm(topic) if cue not in sources
        ]
        for cues, others in ((sources, targets), (targets, sources)):
            sides = {cue.value: cue for cue in cues if cue.firm}
            if {"left", "right"} <= sides.keys() and not any(
                other.firm and other.value != "bilateral" for other in others
            ):
                cues.append(sides["left"]._replace(value="bilateral", firm=False))
                both = [other for other in others if other.value == "bilateral"]
                others += [c._replace(value=v, firm=False) for c in both for v in ("left", "right")]
        return sources, targets


class SiteCheck(TopicCheck):
    id = "site"
    name = gettext_noop("Part of the body")
    topics = ("site", "limb_state")
    contradictions_only = True


class ChangeCheck(TopicCheck):
    id = "direction"
    name = gettext_noop("Increase or decrease")
    topics = ("direction",)
    has_common_words = True
    contradictions_only = True


class OppositeCheck(TopicCheck):
    id = "opposite"
    name = gettext_noop("Opposite meaning")
    contradictions_only = True

    def topics_of(self, pair: Comparison) -> Iterable[str]:
        return pair.english.cues.stated(opposites())

    def run(self, pair: Comparison) -> Iterator[Flag]:
        yield from super().run(pair)
        if pair.english.mood is Mood.ORDER and "urgency" in pair.english.cues:
            for cue in unmatched(*pair.cues("urgency")):
                if cue.value == "at once" and "urgency" not in pair.chinese.cues:
                    yield self.flag(pair, LOST, source=cue.span)


class SenseCheck(Check):
    id = "sense"
    name = gettext_noop("Wrong sense of a word")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for source in pair.english.cues.firm("wrong_sense"):
            for target in pair.chinese.cues.all("wrong_sense"):
                if target.value == source.value and not _is_from_elsewhere(pair, source, target):
                    yield self.flag(pair, _OTHER_SENSE, source.span, target.span)
                    break


def _is_from_elsewhere(pair: Comparison, source: Cue, target: Cue) -> bool:
    words = pair.chinese.quote(target.span)
    return any(
        words in gloss and not (within(span, source.span) or within(source.span, span))
        for span, gloss in pair.glosses
    )


class ConditionCheck(TopicCheck):
    id = "condition"
    name = gettext_noop("Condition or exception")
    topics = (
        "positive_result",
        "until",
        "unless",
        "even_if",
        "if",
        "only",
        "exception",
        "emergency",
    )

    def run(self, pair: Comparison) -> Iterator[Flag]:
        yield from super().run(pair)
        yield from self._either_or_both(pair)
        yield from self._excepted(pair)

    def _excepted(self, pair: Comparison) -> Iterator[Flag]:
        """In "3 mg except 1 mg on Friday", 除了 must not stand over the 3 mg."""
        ours, theirs = pair.english.cues.firm("exception"), pair.chinese.cues.firm("exception")
        if len(ours) == len(theirs) == 1:
            rule = pair.english.clause_at(ours[0].start).start, ours[0].start
            clause = pair.chinese.clause_at(theirs[0].start)
            closing = pair.chinese.plain.find("外", theirs[0].end, clause.end)
            excepted = theirs[0].end, closing if closing >= 0 else clause.end
            for source, target in pair.numbers.same:
                if source.firm and within(source.span, rule) and within(target.span, excepted):
                    yield self.flag(
                        pair,
                        CHANGED,
                        pair.english.scope_of(ours[0]).possible,
                        (theirs[0].start, target.end),
                    )

    def is_strict(self, pair: Comparison, topic: str) -> bool:
        return topic not in ("only", "emergency") or pair.english.mood is Mood.ORDER

    def _either_or_both(self, pair: Comparison) -> Iterator[Flag]:
        """ "If A or B" must not become 若A且B, which asks the patient to wait for both."""
        if pair.english.mood is not Mood.ORDER or "alternative" not in pair.chinese.cues:
            return
        ours = [
            cue
            for clause in pair.english.clauses
            if clause.mood is Mood.CONDITION
            for cue in pair.english.cues.inside("alternative", *clause.span)
        ]
        theirs = pair.chinese.cues.firm("alternative")
        said = {cue.value for cue in pair.english.cues.firm("alternative")}
        if ours and len(said) == 1 and said.isdisjoint(cue.value for cue in theirs):
            loose = (
                *pair.chinese.cues.loose("alternative"),
                *pair.english.cues.loose("alternative"),
            )
            if not any(cue.value == theirs[0].value for cue in loose if ours[0].value == "either"):
                is_list = ours[0].value == "both" and "," in pair.english.plain[: ours[0].start]
                if not is_list:
                    yield self.flag(pair, CHANGED, ours[0].span, theirs[0].span)


class AllergyCheck(TopicCheck):
    id = "allergy"
    name = gettext_noop("Allergy")
    topics = ("allergy", "anaphylaxis")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        yield from list(super().run(pair)) or self._allergen_lost(pair)

    def _allergen_lost(self, pair: Comparison) -> Iterator[Flag]:
        for cue in pair.english.cues.firm("allergen"):
            clause = pair.english.clause_at(cue.start).span
            start = cue.end + 1
            span = pair.english.cues.stretch("scope_end", (start, start), clause)[1]
            named = [
                t for t in untraced(pair) if within(t.source, (cue.end, span)) and not t.is_drug
            ]
            if (named and not any(within(a.source, (cue.end, span)) for a in pair.anchors)) or any(
                t.slot for t in named
            ):
                yield self.flag(pair, LOST, source=named[0].source)
