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
    SITE = "site"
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

    # Each of these is the topic of its cues.
    HOUR = "hour"
    MEAL = "meal"
    ROUTE = "route"
    NEED = "need"
    ACTION = "action"
    SIDE = "side"
    DIRECTION = "direction"
    COURSE = "course"
    SEQUENCE = "sequence"
    RESULT = "result"
    NORMALITY = "normality"
    WARMTH = "warmth"
    LIMB_STATE = "limb_state"
    RELATIVE = "relative"
    ALLERGY = "allergy"
    NEGATION = "negation"
    DOUBT = "doubt"


_KINDS = list(Kind)
THINGS = frozenset(_KINDS[: _KINDS.index(Kind.DOSE)])
CUE_KINDS = tuple(_KINDS[_KINDS.index(Kind.HOUR) :])
# These come again and again within one fact.
_NO_SIGN_OF_A_NEW_FACT = frozenset({Kind.WORD, Kind.NEGATION, Kind.DOUBT, Kind.SEQUENCE})
# What one clause says of these is not carried on to the next.
_OF_ONE_CLAUSE = frozenset(CUE_KINDS) - {Kind.ROUTE, Kind.MEAL, Kind.NEED} | {Kind.WEEKDAY}
_SURE_CUT = 4
_JOINER = re.compile(
    r"[ ,]*(?:and/or|and|or|to|of|plus|以?及|[、和與或至到,/~x+(-])? *(?:the |on |at )?",
    re.IGNORECASE,
).fullmatch


class Mention(NamedTuple):
    """`value` is the same in both languages: a term's usual Chinese, an amount, a cue's meaning."""

    start: int
    end: int
    kind: Kind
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
        """The drug, if it has one; else its finding, procedure, test, site or place."""
        named = (m for m in (*self.mentions, *self.shared) if m.kind in THINGS)
        return min(named, key=lambda mention: _KINDS.index(mention.kind), default=None)

    def of_kind(self, kind: Kind) -> list[Mention]:
        return [mention for mention in self.mentions if mention.kind is kind]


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
        self.strengths = [0.0]
        for before, after in pairwise(mentions):
            ends = cues.inside("fact_end", before.end, after.start)
            self.strengths.append(max((int(str(cue.value)) for cue in ends), default=0))
        self.repeats: list[tuple[int, int]] = []
        self.listed: list[tuple[int, int]] = []
        latest: dict[Kind, int] = {}
        for index, mention in enumerate(mentions):
            if mention.kind in _NO_SIGN_OF_A_NEW_FACT:
                continue
            if (earlier := latest.get(mention.kind)) is not None:
                end = mentions[earlier].end
                if end >= mention.start or _JOINER(text, end, mention.start):
                    self.listed.append((earlier, index))
                    self.strengths[index] -= 1.5 * (0 < self.strengths[index] < _SURE_CUT)
                else:
                    self.repeats.append((earlier, index))
            latest[mention.kind] = index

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
        for earlier, later in self.repeats:
            if first <= earlier and later < stop:
                for gap in range(earlier + 1, later + 1):
                    parted[gap] += 1
        options = [
            (self.strengths[gap] > 0, count + self.strengths[gap], gap)
            for gap, count in parted.items()
            if (self.strengths[gap] > 0 or count > 1)
            and self.mentions[gap - 1].end <= self.mentions[gap].start
        ]
        return max(options)[2] if options else None

    def in_turn(self, first: int, stop: int) -> list[Fact]:
        """ "A and B were 1 and 2 respectively" is two facts."""
        mentions = self.mentions[first:stop]
        if "in_turn" not in self.cues:
            return [Fact(mentions)]
        lists: dict[Kind, set[int]] = defaultdict(set)
        for joined in self.listed:
            if first <= joined[0] and joined[1] < stop:
                lists[self.mentions[joined[0]].kind].update(joined)
        if len(lists) < 2 or len({len(members) for members in lists.values()}) > 1:
            return [Fact(mentions)]
        others = [mention for mention in mentions if mention.kind not in lists]
        return [
            Fact(sorted([*others, *(self.mentions[index] for index in row)], key=lambda m: m.span))
            for row in zip(*map(sorted, lists.values()), strict=True)
        ]


def _share(facts: list[Fact], clauses: Sequence[Clause]) -> None:
    """In "A 5 mg and B 10 mg daily", A may be daily too; and a second dose keeps the first's drug."""
    in_clause = [
        [mention for fact in facts for mention in fact.mentions if overlaps(mention.span, c.span)]
        for c in clauses
    ]
    carried: dict[Kind, list[Mention]] = {}
    for fact in facts:
        own = {mention.kind for mention in fact.mentions} - {Kind.WORD}
        near = [
            mention
            for clause, mentions in zip(clauses, in_clause, strict=True)
            if overlaps(clause.span, fact.span)
            for mention in mentions
        ]
        if Kind.DRUG in own:
            carried = {}
        near += [mention for mentions in carried.values() for mention in mentions]
        fact.shared = [m for m in near if m.kind not in own and m.kind is not Kind.WORD]
        carried |= {kind: fact.of_kind(kind) for kind in own - _OF_ONE_CLAUSE}
