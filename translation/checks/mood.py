"""Checks that an order stays an order, and a report a report."""

from collections.abc import Iterator

from language.clauses import Mood
from language.flags import Flag
from language.i18n import gettext_noop
from language.text import overlaps
from translation.checks.base import Check
from translation.checks.comparison import Comparison

_REPORTED = gettext_noop(
    "The English gives an order (“%(english)s”), but “%(chinese)s” tells what has happened."
)
_ORDERED = gettext_noop(
    "The English tells what has happened (“%(english)s”), but “%(chinese)s” gives an order."
)


class MoodCheck(Check):
    id = "mood"
    name = gettext_noop("Order or report")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if pair.english.mood is Mood.ORDER:
            yield from self._reported(pair)
        elif "past" in pair.english.cues and "advised" not in pair.english.cues:
            for cue in pair.chinese.cues.firm("bidden")[:1]:
                yield self.flag(pair, _ORDERED, pair.english.cues.firm("past")[0].span, cue.span)

    def _reported(self, pair: Comparison) -> Iterator[Flag]:
        english, chinese = pair.english, pair.chinese
        orders = [clause for clause in english.clauses if clause.mood is Mood.ORDER]
        told = [
            cue
            for cue in chinese.cues.firm("told")
            if not chinese.is_negative_word(cue)
            and chinese.clause_at(cue.start).mood is Mood.STATEMENT
            and not any(overlaps(cue.span, a.target) for a in pair.anchors if a.target and a.slot)
        ]
        bans = [
            clause
            for clause in orders
            for cue in english.cues.inside("ban", *clause.span)
            if english.cues.inside("negation", *cue.span)
        ]
        denied = [cue for cue in told if cue.value == "did not"]
        if bans and denied and len(chinese.cues.firm("forbidden")) < len(bans):
            yield self.flag(pair, _REPORTED, bans[0].span, chinese.clause_at(denied[0].start).span)
        elif len(orders) == len(english.clauses) and "past" not in english.cues:
            done = [cue for cue in told if cue.value == "did"]
            if done and chinese.mood is not Mood.ORDER:
                yield self.flag(
                    pair, _REPORTED, orders[0].span, chinese.clause_at(done[0].start).span
                )
