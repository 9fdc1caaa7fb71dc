"""Groups what a sentence mentions into facts: a thing with what is bound to it.

A sentence holds two facts where it says the same kind of thing twice, as two doses or two sides.
It is cut at the plainest boundary between them, and each part is cut again in the same way.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from language.clauses import Clause
from language.cues import Cues
from language.flags import Span
from language.text import overlaps


class Kind(StrEnum):
    DRUG = "drug"
    FINDING = "finding"
    PROCEDURE = "procedure"
    TEST = "test"
    BODY = "body"
    PLACE = "place"
    WORD = "word"

    DOSE = "dose"  # 5 mg
    AMOUNT = "amount"  # 2 tablets
    DURATION = "duration"
    MEASURE = "measure"  # Any other number.
    TIMES = "times"
    PERIOD = "period"
    WEEKDAY = "weekday"
    DATE = "date"
    CLOCK = "clock"

    # Each of these is the topic of its cues. So is every topic of `opposites.toml` a kind.
    HOUR = "hour"
    MEAL = "meal"
    ROUTE = "route"
    NEED = "need"
    ACTION = "action"
    STEP_SIZE = "step_size"
    SIDE = "side"
    SITE = "site"
    LIMB_STATE = "limb_state"
    DIRECTION = "direction"
    RELATIVE = "relative"
    ALLERGY = "allergy"
    NEGATION = "negation"
    DOUBT = "doubt"


_KINDS: list[str] = list(Kind)
THINGS = tuple(_KINDS[: _KINDS.index(Kind.DOSE)])
CUE_KINDS = tuple(_KINDS[_KINDS.index(Kind.HOUR) :])
# These come again and again within one fact.
_NO_SIGN_OF_A_NEW_FACT = frozenset({Kind.WORD, Kind.NEGATION, Kind.DOUBT, Kind.STEP_SIZE})
# What one clause says of these holds in the next too, until it names another drug.
_CARRIED_ON = frozenset(
    {Kind.DRUG, Kind.TEST, Kind.DOSE, Kind.AMOUNT, Kind.DURATION, Kind.TIMES, Kind.PERIOD}
    | {Kind.DATE, Kind.ROUTE, Kind.MEAL, Kind.NEED}
)
SIZES = (Kind.DOSE, Kind.AMOUNT)
_SUBJECTS = frozenset({Kind.FINDING, Kind.PROCEDURE, Kind.TEST})
_TELLS_DOSES_APART = (Kind.WEEKDAY, Kind.HOUR, Kind.CLOCK, "day", Kind.SIDE)
_SURE_CUT = 4
_JOINER = re.compile(
    r"[ ,]*(?:and/or|and|or|to|of|plus|以?及|[、和與或至到,/~x+(-])? *(?:the |on |at )?",
    re.IGNORECASE,
).fullmatch


class Mention(NamedTuple):
    """`value` is the same in both languages: a term's usual Chinese, an amount, a cue's meaning."""

    start: int
    end: int
    kind: str
    value: Hashable

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(slots=True)
class Fact:
    """`shared` is what its neighbours say that may hold for it too, as a taper's drug does."""

    mentions: Sequence[Mention]
    shared: Sequence[Mention] = ()

    @property
    def span(self) -> Span:
        return self.mentions[0].start, self.mentions[-1].end

    @property
    def thing(self) -> Mention | None:
        """The drug, if it has one; else its finding, procedure, test, body part or place."""
        named = (m for m in (*self.mentions, *self.shared) if m.kind in THINGS)
        return min(named, key=lambda mention: THINGS.index(mention.kind), default=None)

    @property
    def kinds(self) -> set[str]:
        return {mention.kind for mention in self.mentions}

    def of_kind(self, kind: str) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind == kind]


def find_facts(
    text: str, mentions: Sequence[Mention], cues: Cues, clauses: Sequence[Clause]
) -> list[Fact]:
    """`mentions` are in order."""
    if not mentions:
        return []
    cutter = _Cutter(text, mentions, cues)
    facts = [fact for first, stop in cutter.parts() for fact in cutter.in_turn(first, stop)]
    if len(facts) > 1:
        _share(facts, clauses)
    return facts


class _Cutter:
    """Gap `n` is the one before mention `n`."""

    def __init__(self, text: str, mentions: Sequence[Mention], cues: Cues) -> None:
        self.mentions, self.cues = mentions, cues
        self.extents = extents = _extents(mentions)
        self.strengths = [0.0]
        for before, after in pairwise(extents):
            ends = cues.between("fact_end", before[1], after[0])
            self.strengths.append(max((float(str(cue.value)) for cue in ends), default=0))
        self.listed: list[tuple[int, int]] = []
        repeats: dict[tuple[Span, Span], tuple[int, int, int]] = {}
        latest: dict[str, int] = {}
        for index, mention in enumerate(mentions):
            if mention.kind in _NO_SIGN_OF_A_NEW_FACT:
                continue
            earlier, latest[mention.kind] = latest.get(mention.kind), index
            if earlier is None or extents[earlier] == extents[index]:
                continue
            if _are_listed(text, mentions[earlier], mention, extents[earlier], extents[index]):
                self.listed.append((earlier, index))
                gap = extents.index(extents[index], earlier)
                if self.strengths[gap] < _SURE_CUT:
                    self.strengths[gap] = min(self.strengths[gap], 0.5)
            else:
                weight = 2 if mention.kind in (Kind.SIDE, "height") else 1
                repeats.setdefault((extents[earlier], extents[index]), (earlier, index, weight))
        self.repeats = list(repeats.values())

    def parts(self) -> Iterator[tuple[int, int]]:
        edges = [gap for gap, strength in enumerate(self.strengths) if strength >= _SURE_CUT]
        waiting = list(pairwise([0, *edges, len(self.mentions)]))[::-1]
        while waiting:
            first, stop = waiting.pop()
            if gap := self._cut(first, stop):
                waiting += [(gap, stop), (first, gap)]
            else:
                yield first, stop

    def _cut(self, first: int, stop: int) -> int | None:
        """The gap that parts the most repeats at the plainest boundary; of equals, the last."""
        parted: dict[int, int] = defaultdict(int)
        for earlier, later, weight in self.repeats:
            if first <= earlier and later < stop:
                for gap in range(earlier + 1, later + 1):
                    parted[gap] += weight
        options = [
            (self.strengths[gap] > 0, count + self.strengths[gap], gap)
            for gap, count in parted.items()
            if (self.strengths[gap] > 1 or count > 1) and self.extents[gap - 1] != self.extents[gap]
        ]
        return max(options)[2] if options else None

    def in_turn(self, first: int, stop: int) -> list[Fact]:
        """ "A and B were 1 and 2 respectively" is two facts."""
        mentions = self.mentions[first:stop]
        if "in_turn" not in self.cues:
            return [Fact(mentions)]
        lists: dict[str, set[int]] = defaultdict(set)
        for joined in self.listed:
            if first <= joined[0] and joined[1] < stop:
                lists[self.mentions[joined[0]].kind].update(joined)
        if (
            len({len(members) for members in lists.values()}) > 1
            or len({self.extents[min(members)] for members in lists.values()}) < 2
        ):
            return [Fact(mentions)]
        listed = {self.extents[index] for members in lists.values() for index in members}
        rows = [
            {self.extents[index] for index in row}
            for row in zip(*map(sorted, lists.values()), strict=True)
        ]
        return [
            Fact(
                [
                    self.mentions[at]
                    for at in range(first, stop)
                    if self.extents[at] not in listed - row
                ]
            )
            for row in rows
        ]


def _are_listed(text: str, first: Mention, second: Mention, before: Span, after: Span) -> bool:
    """As in "A and B", or 早餐前及晚餐前, whose two 餐前 are one list because their words are."""
    if first.value != second.value and first.kind not in (*THINGS, Kind.HOUR):
        before, after = first.span, second.span
    between = text[before[1] : after[0]]
    return bool(_JOINER(between)) and not (first.kind == Kind.SIDE and "," in between)


def phrases_of(text: str, mentions: Sequence[Mention], cues: Cues) -> list[int]:
    """For each mention, the number of its phrase: a run with no boundary but those of a list."""
    extents, numbers = _extents(mentions), [0]
    for before, after in pairwise(extents):
        ends = cues.between("fact_end", before[1], after[0])
        strength = max((float(str(cue.value)) for cue in ends), default=0)
        is_list = strength == 2 and bool(_JOINER(text, before[1], after[0]))
        numbers.append(numbers[-1] + (strength > 1 and not is_list))
    return numbers


def _extents(mentions: Sequence[Mention]) -> list[Span]:
    """For each mention, the words of all that overlap it: "before lunch" is an hour and a meal."""
    extents: list[Span] = []
    first = end = 0
    for index, mention in enumerate(mentions):
        if mention.start >= end:
            first = index
        end = max(end, mention.end)
        extents[first:] = [(mentions[first].start, end)] * (index + 1 - first)
    return extents


def _share(facts: list[Fact], clauses: Sequence[Clause]) -> None:
    """In "A 5 mg and B 10 mg daily", A may be daily too. A second dose keeps the first's drug."""
    homes = [{clause for clause in clauses if overlaps(clause.span, fact.span)} for fact in facts]
    carried: dict[str, list[Mention]] = {}
    for index, fact in enumerate(facts):
        own = fact.kinds
        if Kind.DRUG in own:
            carried = {}
        elif own.isdisjoint((Kind.MEASURE, *SIZES)):
            carried.pop(Kind.TEST, None)
        near = [mention for mentions in carried.values() for mention in mentions]
        for position, other in enumerate(facts):
            if position != index and not homes[position].isdisjoint(homes[index]):
                near += _lent(other, fact, is_earlier=position < index)
        has = own | {Kind.WORD} | (_SUBJECTS if own & _SUBJECTS else set())
        if Kind.MEASURE in own and own & {Kind.DRUG, Kind.TEST}:  # Albumin is a test too.
            has |= {Kind.DRUG, Kind.TEST}
        fact.shared = [mention for mention in near if mention.kind not in has]
        carried |= {kind: fact.of_kind(kind) for kind in own & _CARRIED_ON}


def _lent(lender: Fact, borrower: Fact, *, is_earlier: bool) -> list[Mention]:
    """What stands on the far side of the lender's own part, and so may govern both."""
    both = lender.kinds & borrower.kinds
    heads = [m for m in lender.mentions if m.kind in both - _NO_SIGN_OF_A_NEW_FACT]
    if not heads:
        return list(lender.mentions)
    is_one_drug = Kind.DRUG not in both and not both.isdisjoint(SIZES)
    # In "2 mL of iron and 1 mL of vitamin D", the first dose has named its own thing.
    is_named = not is_earlier and borrower.mentions[-1].kind == Kind.WORD
    return [
        mention
        for mention in lender.mentions
        if (mention.start < heads[-1].start if is_earlier else mention.start >= heads[0].end)
        and mention.kind != Kind.ALLERGY
        and not (is_named and mention.kind in THINGS)
        and not (is_one_drug and mention.kind in _TELLS_DOSES_APART)
    ]
