"""Pairs the numbers of two sentences, and keeps what is left over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from translation.checks.quantities import Quantity
from translation.checks.units import OPTIONAL_DIMENSIONS, UNITS


@dataclass
class NumberMatches:
    same: list[tuple[Quantity, Quantity]] = field(default_factory=list)
    other_unit: list[tuple[Quantity, Quantity]] = field(default_factory=list)
    lost: list[Quantity] = field(default_factory=list)
    added: list[Quantity] = field(default_factory=list)


def match_numbers(
    sources: Sequence[Quantity], targets: Sequence[Quantity], *, said_once: bool
) -> NumberMatches:
    """Surer pairings go first. Chinese may repeat a number, or have it `said_once` (早晚各1顆)."""
    ours, theirs, matches = list(sources), list(targets), NumberMatches()

    def pair_off(
        agree: Callable[[Quantity, Quantity], bool], firm: int
    ) -> list[tuple[Quantity, Quantity]]:
        found = []
        for source in list(ours):
            for target in theirs:
                if source.firm + target.firm >= firm and agree(source, target):
                    found.append((source, target))
                    ours.remove(source)
                    theirs.remove(target)
                    break
        return found

    matches.same += pair_off(_equal, firm=2) + pair_off(_equal, firm=1)
    matches.same += pair_off(_compatible, firm=2)
    matches.other_unit += pair_off(lambda a, b: a.value == b.value and bool(a.unit), firm=2)
    matches.same += pair_off(_compatible, firm=1)
    matches.other_unit += pair_off(_in_another_unit, firm=1)
    matches.other_unit += pair_off(lambda a, b: a.value == b.value, firm=2)
    matches.lost = [
        q for q in ours if q.firm and not (said_once and any(_equal(q, t) for t in targets))
    ]
    matches.added = [q for q in theirs if q.firm and not any(_equal(s, q) for s in sources)]
    return matches


def _equal(source: Quantity, target: Quantity) -> bool:
    if not (source.unit and target.unit):
        return source.unit == target.unit and source.value == target.value
    return (source.unit.dimension, source.amount, source.per) == (
        target.unit.dimension,
        target.amount,
        target.per,
    )


def _in_another_unit(source: Quantity, target: Quantity) -> bool:
    dimensions = [quantity.unit.dimension for quantity in (source, target) if quantity.unit]
    return source.value == target.value and len(dimensions) == 2 and "times" not in dimensions


def _compatible(source: Quantity, target: Quantity) -> bool:
    """The same number, with a unit on one side that the other can do without."""
    if source.value != target.value or (source.unit and target.unit):
        return False
    unit = source.unit or target.unit
    if (
        not unit
        or unit.dimension in OPTIONAL_DIMENSIONS
        or (target.unit and unit.dimension == "percent")
    ):
        return True
    # "Aged 70" gains 歲 and "BH 160" 公分; "a 2-day course" cannot lose 天.
    if not source.unit:
        return unit.dimension in ("time", "length") or unit == UNITS["kg"] or not target.firm
    return not source.firm
