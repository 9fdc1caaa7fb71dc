"""Checks that what the English binds together, the Chinese binds together too."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from language.facts import SIZES, THINGS, Fact, Kind, Mention
from language.flags import Flag, Severity
from language.i18n import gettext_noop
from language.sentence import quantity_mention
from language.text import cover, overlaps
from translation.checks.base import Check
from translation.checks.comparison import Comparison
from translation.checks.crossing import find_crossing

MISBOUND = gettext_noop(
    "The English has “%(english)s” with “%(owner)s”; the Chinese has “%(chinese)s” there."
)
SPREAD = gettext_noop(
    "The English does not say “%(english)s” of “%(owner)s”, but the Chinese reads as if it did."
)
HEAPED = gettext_noop("“%(chinese)s” does not show which goes with which: “%(english)s”.")
REVERSED = gettext_noop(
    "The English has “%(first)s” first and then “%(second)s”; the Chinese turns them round."
)

_Key = tuple[str, Hashable]

_WHEN = (
    Kind.HOUR,
    Kind.MEAL,
    Kind.WEEKDAY,
    Kind.CLOCK,
    "day",
    Kind.PERIOD,
    Kind.TIMES,
    Kind.DURATION,
)
_HOW = (Kind.ROUTE, Kind.NEED, Kind.ACTION, Kind.SIDE, Kind.DIRECTION, Kind.ALLERGY)
# Of these, one wrong partner is an error. Other things move freely, so only an exchange counts.
_CLOSE = {
    frozenset(kinds)
    for kinds in (
        *((Kind.DRUG, kind) for kind in (*SIZES, *_WHEN, *_HOW)),
        *((size, kind) for size in SIZES for kind in (*_WHEN, Kind.SIDE, Kind.STEP_SIZE)),
        (Kind.SIDE, Kind.SITE),
        (Kind.SIDE, Kind.BODY),
        (Kind.SIDE, Kind.FINDING),
        (Kind.SIDE, Kind.PROCEDURE),
        ("height", Kind.PROCEDURE),
        (Kind.SIDE, Kind.NEGATION),
        (Kind.SIDE, "device"),
        ("sequence", Kind.NEGATION),
        ("washing", Kind.NEGATION),
        ("storage", Kind.NEGATION),
        ("device", Kind.NEGATION),
        ("sequence", Kind.DURATION),
        ("device", Kind.DURATION),
        (Kind.SIDE, Kind.MEASURE),
        (Kind.SIDE, Kind.DURATION),
        ("result", Kind.TEST),
        (Kind.ACTION, Kind.NEGATION),
    )
}
_NEAR = 4  # Characters.
# The check whose id a wrong binding carries. The earlier kind names it.
_CHECKS = {
    Kind.SIDE: "side",
    Kind.ACTION: "action",
    Kind.ALLERGY: "allergy",
    Kind.ROUTE: "route",
    Kind.DIRECTION: "direction",
    Kind.RELATIVE: "relative",
    "result": "negation",
}
# Of a wrong binding, the message names the value rather than the thing.
_RANKS: dict[str, int] = {**dict.fromkeys((*SIZES, Kind.MEASURE), 0), **dict.fromkeys(THINGS, 2)}
# The Chinese may word a time of day as its neighbour.
_NEIGHBOURS = {
    "evening": ("bedtime", "afternoon"),
    "bedtime": ("evening",),
    "afternoon": ("evening", "noon"),
}


class _Bindings:
    """For each thing or value: the values of each kind that are bound to it, and that may be."""

    def __init__(self, facts: list[Fact], names: dict[Mention, _Key]) -> None:
        self.sure: dict[_Key, dict[_Key, tuple[Mention, Mention]]] = defaultdict(dict)
        self.possible: dict[_Key, set[_Key]] = defaultdict(set)
        self.places: dict[_Key, list[Mention]] = defaultdict(list)
        for fact in facts:
            own = [(names.get(m) or (m.kind, m.value), m) for m in fact.mentions]
            keys = {key for key, _ in own}
            shared = {names.get(m) or (m.kind, m.value) for m in fact.shared}
            for key in keys | shared:
                self.possible[key] |= keys | shared
            # In "A 2 hours before or 6 hours after B", both times are of both drugs.
            is_spacing = "sequence" in fact.kinds and fact.kinds.isdisjoint(
                (Kind.ACTION, Kind.MEAL)
            )
            for key, mention in own:
                self.places[key].append(mention)
                for other_key, other in own:
                    kinds = {key[0], other_key[0]}
                    if is_spacing and Kind.DRUG in kinds and kinds & {Kind.DURATION, "sequence"}:
                        continue
                    if len(kinds) > 1 and not overlaps(mention.span, other.span):
                        self.sure[key].setdefault(other_key, (mention, other))


class _Move(NamedTuple):
    """The English binds `old` to the owner, and the Chinese binds `new` to it instead."""

    owner: Mention
    old: Mention
    new: Mention
    is_near: bool  # In the Chinese, `new` stands right beside the owner.


class BindingCheck(Check):
    id = "pairing"
    name = gettext_noop("Paired with the wrong item")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        if "fact_end" not in pair.english.cues:
            return
        found = list(self._misbound(pair)) if len(pair.english.facts) > 1 else []
        yield from found or [*self._crossed(pair), *self._results(pair)]

    def _results(self, pair: Comparison) -> Iterator[Flag]:
        """ "Negative for A" comes before its test, but 陰性 after it."""
        english, chinese = pair.english, pair.chinese
        if len({cue.value for cue in english.cues.firm("result")}) < 2:
            return
        for anchor in pair.anchors:
            ours = english.cues.before("result", anchor.source[0])
            if not (
                ours and anchor.target and english.plain[ours.end : anchor.source[0]] == " for "
            ):
                continue
            start, end, _ = chinese.clause_at(anchor.target[0])
            after = chinese.cues.inside("result", anchor.target[1], end)[:1]
            before = chinese.cues.inside("result_ahead", start, anchor.target[0])[-1:]
            if ours.value not in [cue.value for cue in after or before]:
                there = (after or before)[0].span if after or before else (start, end)
                yield _named(
                    self.flag(pair, MISBOUND, ours.span, there, owner=anchor.written), "result"
                )

    def _crossed(self, pair: Comparison) -> Iterator[Flag]:
        if crossing := find_crossing(pair):
            owner, old, new = crossing
            yield self.flag(
                pair, MISBOUND, old.span, new.span, owner=pair.english.quote(owner.span)
            )

    def _misbound(self, pair: Comparison) -> Iterator[Flag]:
        ours = _Bindings(pair.english.facts, {})
        theirs = _Bindings(pair.chinese.facts, _english_names(pair, ours))
        told: set[Mention] = set()
        for move in sorted(_wrong_moves(ours, theirs), key=lambda m: _RANKS.get(m.old.kind, 1)):
            if move.owner not in told and move.old not in told:
                told |= {move.owner, move.old}
                owner = pair.english.quote(move.owner.span)
                flag = self.flag(pair, MISBOUND, move.old.span, move.new.span, owner=owner)
                yield _named(flag, move.old.kind, move.owner.kind)
        if not told:
            yield from self._spread(pair, ours, theirs)
            yield from self._heaped(pair, ours)
            yield from self._reversed(pair, ours, theirs)

    def _spread(self, pair: Comparison, ours: _Bindings, theirs: _Bindings) -> Iterator[Flag]:
        """ "A was held but B was given" must not become 暫停A及B."""
        for key, partners in theirs.sure.items():
            if key[0] not in (Kind.ACTION, Kind.ALLERGY) or key[1] == "start":
                continue
            if not any(other[0] == Kind.DRUG for other in ours.sure.get(key, ())):
                continue
            for other, (cue, drug) in partners.items():
                if other[0] != Kind.DRUG or other in ours.possible[key]:
                    continue
                clause = pair.chinese.clause_at(cue.start)
                is_denied = pair.chinese.cues.inside("negation", clause.start, cue.start)
                if other in ours.places and overlaps(clause.span, drug.span) and not is_denied:
                    owner = pair.english.quote(ours.places[other][0].span)
                    spans = ours.places[key][0].span, cover(cue.span, drug.span)
                    yield _named(self.flag(pair, SPREAD, *spans, owner=owner), key[0])

    def _heaped(self, pair: Comparison, ours: _Bindings) -> Iterator[Flag]:
        """Two doses or results side by side, as in 陰性陽性, belong to nothing."""
        if "in_turn" in pair.chinese.cues:
            return
        for fact in pair.chinese.facts:
            for kind in (*SIZES, "result"):
                for first, second in pairwise(fact.of_kind(kind)):
                    keys = (kind, first.value), (kind, second.value)
                    between = pair.chinese.plain[first.end : second.start]
                    if first.value == second.value or between.strip("前後及和與、 "):
                        continue
                    sources = [ours.places[key][0] for key in keys if key in ours.places]
                    facts = [f for f in pair.english.facts if any(m in f.mentions for m in sources)]
                    is_listed = between.strip("前後 ") and kind != "result"
                    if len(sources) == len(facts) == 2 and not is_listed:
                        spans = cover(*(m.span for m in sources)), (first.start, second.end)
                        yield _named(self.flag(pair, HEAPED, *spans), kind)

    def _reversed(self, pair: Comparison, ours: _Bindings, theirs: _Bindings) -> Iterator[Flag]:
        """The steps of a taper, and drugs that follow one another, keep their order."""
        for kind in (*SIZES, Kind.TIMES, Kind.PERIOD, Kind.DRUG, "warmth", "breath", "opening"):
            steps = [
                (places[0], theirs.places[key][0])
                for key, places in ours.places.items()
                if key[0] == kind and len(places) == len(theirs.places.get(key, ()))
            ]
            for (first, first_there), (second, second_there) in combinations(steps, 2):
                if (
                    second_there.end <= first_there.start
                    and _are_steps(pair, first, second)
                    and not _is_named_backwards(pair, second_there, first_there)
                ):
                    spans = (
                        cover(first.span, second.span),
                        cover(first_there.span, second_there.span),
                    )
                    earlier, later = (pair.english.quote(step.span) for step in (first, second))
                    yield self.flag(pair, REVERSED, *spans, first=earlier, second=later)
                    return


def _named(flag: Flag, *kinds: str) -> Flag:
    check = next((check for kind, check in _CHECKS.items() if kind in kinds), flag.check)
    return Flag(
        check, Severity.ERROR, flag.template, flag.params, flag.source_span, flag.target_span
    )


def _english_names(pair: Comparison, ours: _Bindings) -> dict[Mention, _Key]:
    """What the English calls the figures and times that the Chinese words a little otherwise."""
    names = {
        quantity_mention(target): quantity_mention(source)[2:]
        for source, target in pair.numbers.same
    }
    hours = [m for fact in pair.chinese.facts for m in fact.of_kind(Kind.HOUR)]
    for hour in hours:
        if (Kind.HOUR, hour.value) not in ours.places:
            for near in _NEIGHBOURS.get(str(hour.value), ()):
                if (Kind.HOUR, near) in ours.places and all(h.value != near for h in hours):
                    names.setdefault(hour, (Kind.HOUR, near))
    return names


def _wrong_moves(ours: _Bindings, theirs: _Bindings) -> Iterator[_Move]:
    moves: dict[tuple[_Key, _Key], list[_Move]] = defaultdict(list)
    for owner, partners in ours.sure.items():
        there = theirs.sure.get(owner, {})
        gone = [
            key for key in partners if key in theirs.places and key not in theirs.possible[owner]
        ]
        come = [key for key in there if key in ours.places and key not in ours.possible[owner]]
        for old in gone:
            for new in come:
                if old[0] == new[0] and old[0] != Kind.WORD:
                    first, second = sorted(mention.span for mention in there[new])
                    is_near = second[0] - first[1] <= _NEAR
                    moves[old, new].append(_Move(*partners[old], there[new][1], is_near))
    for (old, new), found in moves.items():
        back = moves.get((new, old), [])
        kinds_back = {move.owner.kind for move in back} - {Kind.WORD}
        kinds_back |= {Kind.TEST} if back and old[0] == Kind.MEASURE else set()
        for move in sorted(found, key=lambda move: move.owner.kind == Kind.WORD):
            # A repeated term may have been found at the wrong one of its places.
            is_close = frozenset((old[0], move.owner.kind)) in _CLOSE and all(
                len(ours.places[key]) == 1
                for key in (old, new, move.owner[2:])
                if key[0] in THINGS[1:]
            )
            kinds = {old[0], move.owner.kind}
            if Kind.SIDE in kinds and kinds & {Kind.FINDING, Kind.PROCEDURE}:
                is_close = is_close and move.is_near and not _stayed(ours, theirs, old, new)
            if is_close or move.owner.kind in kinds_back:
                yield move
                break
        else:
            is_loose = old[0] in THINGS and old[0] != Kind.DRUG
            if back and not is_loose and len(found) + len(back) > _stayed(ours, theirs, old, new):
                yield found[0]


def _stayed(ours: _Bindings, theirs: _Bindings, first: _Key, second: _Key) -> int:
    """How many things are bound to just one of the two, and to the same one in both languages."""
    return sum(
        owner in theirs.sure[one]
        and owner not in ours.sure[other]
        and owner not in theirs.sure[other]
        for one, other in ((first, second), (second, first))
        for owner in ours.sure[one]
    )


def _are_steps(pair: Comparison, first: Mention, second: Mention) -> bool:
    """With "then" between them, or as doses of one drug that each last for a stated time."""
    if pair.english.cues.inside("next_step", first.end, second.start):
        return True
    facts = [
        fact for fact in pair.english.facts if first in fact.mentions or second in fact.mentions
    ]
    return (
        first.kind in SIZES
        and len(facts) == 2
        and not facts[1].of_kind(Kind.DRUG)
        and all(
            any(
                pair.english.cues.ending("time_before", m.start)
                for m in fact.of_kind(Kind.DURATION)
            )
            for fact in facts
        )
    )


def _is_named_backwards(pair: Comparison, later: Mention, earlier: Mention) -> bool:
    cues = pair.chinese.cues
    if pair.chinese.plain.count("第") > 1 or len(pair.chinese.moments) > 1:
        return True  # Each step has its own day, which is compared as a binding.
    switches = cues.inside("switch", later.end, earlier.start)
    return bool(cues.inside("earlier_step", later.end, earlier.start)) or any(
        cue.value == "new, then old" for cue in switches
    )
