"""Pairs the numbers of two sentences, and keeps what is left over."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from language.figures.quantities import Quantity
from language.figures.units import UNITS

# Chinese needs a measure word where English has none, and a vital sign implies its unit.
_OPTIONAL = frozenset({"tablet", "puff", "drop", "pack", "vial", "times", "degree", "mercury"})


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
    matches = NumberMatches()
    ours, theirs = list(sources), _Waiting(targets)

    def pair_off(
        agree: Callable[[Quantity, Quantity], bool], firm: int
    ) -> list[tuple[Quantity, Quantity]]:
        found, left = [], []
        for source in ours:
            if target := theirs.take(source, agree, firm):
                found.append((source, target))
            else:
                left.append(source)
        ours[:] = left
        return found

    matches.same += pair_off(_equal, firm=2) + pair_off(_equal_with_a_unit, firm=1)
    matches.same += pair_off(_compatible, firm=2) + pair_off(_equal, firm=1)
    matches.other_unit += pair_off(lambda a, b: a.value == b.value and bool(a.unit), firm=2)
    matches.same += pair_off(_compatible, firm=1)
    matches.other_unit += pair_off(_in_another_unit, firm=1)
    matches.other_unit += pair_off(lambda a, b: a.value == b.value, firm=2)
    # "A tablet" and 一顆 demand nothing, but they can be bound to the wrong day.
    matches.same += pair_off(_equal_with_a_unit, firm=0)
    said = {_meaning(target) for target in targets} if said_once and ours else set()
    matches.lost = [q for q in ours if q.firm and _meaning(q) not in said]
    if added := [q for q in theirs.left() if q.firm]:
        meant = {_meaning(source) for source in sources}
        matches.added = [q for q in added if _meaning(q) not in meant]
    return matches


class _Waiting:
    """Unpaired numbers. Alike ones wait in one queue, so that a long list takes no search."""

    def __init__(self, quantities: Sequence[Quantity]) -> None:
        self._queues: dict[Hashable, deque[Quantity]] = {}
        self._by_size: dict[float, list[deque[Quantity]]] = defaultdict(list)
        for quantity in quantities:
            sizes = _sizes(quantity)
            key = sizes, quantity.unit and quantity.unit.dimension, quantity.per, quantity.firm
            if key not in self._queues:
                self._queues[key] = deque()
                for size in set(sizes):
                    self._by_size[size].append(self._queues[key])
            self._queues[key].append(quantity)

    def take(
        self, source: Quantity, agree: Callable[[Quantity, Quantity], bool], firm: int
    ) -> Quantity | None:
        queues = [
            queue
            for size in _sizes(source)
            for queue in self._by_size.get(size, ())
            if queue and source.firm + queue[0].firm >= firm and agree(source, queue[0])
        ]
        return min(queues, key=lambda queue: queue[0].span).popleft() if queues else None

    def left(self) -> list[Quantity]:
        return sorted((q for queue in self._queues.values() for q in queue), key=lambda q: q.span)


def _sizes(quantity: Quantity) -> tuple[float, float]:
    return float(quantity.value), float(quantity.amount)


def _meaning(quantity: Quantity) -> Hashable:
    unit = quantity.unit
    return (unit.dimension, quantity.amount, quantity.per) if unit else quantity.value


def _equal(source: Quantity, target: Quantity) -> bool:
    return _meaning(source) == _meaning(target)


def _equal_with_a_unit(source: Quantity, target: Quantity) -> bool:
    return bool(source.unit) and _equal(source, target)


def _in_another_unit(source: Quantity, target: Quantity) -> bool:
    dimensions = [quantity.unit.dimension for quantity in (source, target) if quantity.unit]
    return source.value == target.value and len(dimensions) == 2 and "times" not in dimensions


def _compatible(source: Quantity, target: Quantity) -> bool:
    """The same number, with a unit on one side that the other can do without."""
    if source.is_unit_implied:
        source = source._replace(unit=None)
    if source.value != target.value or (source.unit and target.unit):
        return False
    unit = source.unit or target.unit
    if not unit or unit.dimension in _OPTIONAL or (target.unit and unit.dimension == "percent"):
        return True
    # "Aged 70" gains 歲 and "BH 160" 公分; "a 2-day course" cannot lose 天.
    if not source.unit:
        return unit.dimension in ("time", "length") or unit == UNITS["kg"] or not target.firm
    return not source.firm
