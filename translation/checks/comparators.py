"""Checks that "more than" and "less than", "by" and "to", "within" and "after" are kept."""

from collections.abc import Hashable, Iterator

from language.clauses import Mood
from language.facts import Kind
from language.figures.bounds import Bound
from language.figures.quantities import Quantity
from language.flags import Flag, Span
from language.i18n import gettext_noop
from language.sentence import Sentence, quantity_mention
from language.text import BLANK, cover, within
from translation.checks.base import ADDED, CHANGED, LOST, Check
from translation.checks.comparison import Comparison

_DOSING = (Kind.DOSE, Kind.AMOUNT, Kind.TIMES)


class ComparatorCheck(Check):
    id = "comparator"
    name = gettext_noop("More than or less than")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for source, target in pair.numbers.same:
            if not target.firm and pair.chinese.schedule.rest[target.start] == BLANK:
                continue  # The "once" that 每日 implies has no bound of its own.
            if spans := _other_step(pair, source, target) or _other_time(pair, source, target):
                yield self.flag(pair, CHANGED, *spans)
            ours, theirs = pair.english.bound_of(source), pair.chinese.bound_of(target)
            if ours and not ours.firm and _is_ceiling(pair, source, ours):
                ours = ours._replace(firm=True)
            if ours and theirs:
                if not ours.agrees_with(theirs) and (ours.firm or theirs.firm):
                    yield self.flag(pair, CHANGED, ours.span, theirs.span)
            elif ours and ours.firm and not _stated_apart(ours, pair.chinese):
                yield self.flag(pair, LOST, source=ours.span)
            elif theirs and theirs.firm and not _stated_apart(theirs, pair.english):
                yield self.flag(pair, ADDED, target=theirs.span)


def _is_ceiling(pair: Comparison, quantity: Quantity, bound: Bound) -> bool:
    """ "Up to" only describes a fever, but it limits a dose."""
    english = pair.english
    return (
        english.quote(bound.span).lower().startswith(("up to", "limit", "restrict"))
        and quantity_mention(quantity).kind in _DOSING
        and (english.mood is Mood.ORDER or "need" in english.cues)
    )


def _other_step(pair: Comparison, source: Quantity, target: Quantity) -> tuple[Span, Span] | None:
    ours = pair.english.cues.ending("step_size", source.start)
    theirs = ours and pair.chinese.cues.ending("step_size", target.start)
    if ours and theirs and ours.value != theirs.value:
        return cover(ours.span, source.span), cover(theirs.span, target.span)
    return None


def _other_time(pair: Comparison, source: Quantity, target: Quantity) -> tuple[Span, Span] | None:
    """Not to drive for two weeks is not 兩週後, and to come back within a day not 一天後."""
    english = pair.english
    if not (source.unit and source.unit.dimension == "time"):
        return None
    theirs = pair.chinese.cues.starting("time_after", target.end)
    ours = english.cues.starting("time_after", source.end)
    first = next((q for q in english.quantities if 0 < source.start - q.end <= 4), source)
    ours = ours or english.cues.ending("time_before", first.start)
    if not (ours and theirs) or ours.value == theirs.value:
        return None
    if ours.value == "for":
        # "Treated for five days and improved" is rightly 治療5天後改善.
        is_last = not any(english.cues.after(t, source.end) for t in ("next_step", "joint", "verb"))
        wrong: tuple[Hashable, ...] = ("after",) if is_last and english.mood is Mood.ORDER else ()
    else:
        wrong = ("after", "within", "ago")
    if theirs.value in wrong:
        return cover(ours.span, source.span), cover(theirs.span, target.span)
    return None


def _stated_apart(bound: Bound, other: Sentence) -> bool:
    """The comparator stands away from its number, as in 至少要休息2週."""
    is_above = bound.above != bound.hedged
    attached = [found.span for q in other.quantities if (found := other.bound_of(q))]
    for cue in (*other.cues.firm("bound"), *other.cues.firm("bound_after")):
        if cue.value in ("above", "below") and not any(within(cue.span, s) for s in attached):
            start = other.clause_at(cue.start).start
            is_turned = bool(other.cues.inside("negation", start, cue.start))
            if ((cue.value == "above") != is_turned) == is_above:
                return True
    return not is_above and "limit" in other.cues
