"""Medicines from a line of a list, or from a sentence."""

from collections.abc import Sequence
from itertools import pairwise

from translation.orders.grammar.reading import LONGEST, Reading
from translation.orders.medicine import Medicine
from translation.orders.medicines.assembling import assemble
from translation.orders.medicines.doses import Unclear, fields_of
from translation.orders.medicines.parts import Part, Setting, part, parts_of


def read_line(reading: Reading, *, is_listed: bool) -> list[Medicine]:
    """Empty if it names no drug. What is not understood is in each medicine's `unread`."""
    if len(reading.words) > LONGEST and is_listed:
        return [Medicine(reading.english(0, 1), unread=reading.english(1, len(reading.words)))]
    partly: list[Medicine] = []
    parts: list[Part] = []
    for has_later_verbs in (True, False):
        parts = parts_of(reading, Setting(is_listed, has_later_verbs=has_later_verbs))
        if not any(each.has("name") for each in parts):
            return []
        try:
            medicines = [assemble(each) for each in _by_drug(parts)]
        except Unclear:
            continue
        if not any(medicine.unread for medicine in medicines):
            return medicines
        partly = partly or medicines
    text = reading.analysis.text
    return partly or [_first_clause(parts, text) or unclear(parts, text)]


def _first_clause(parts: list[Part], text: str) -> Medicine | None:
    """The order up to its first comma, with the rest unread, so that there is less to type."""
    commas = [index for index, each in enumerate(parts) if each.english in (",", ";")]
    if not commas or sum(each.has("name") for each in parts[: commas[0]]) != 1:
        return None
    rest = text.partition(parts[commas[0]].english)[2].strip(" .")
    try:
        return assemble([*parts[: commas[0]], part(rest, unread="1")]) if rest else None
    except Unclear:
        return None


def unclear(parts: Sequence[Part], text: str) -> Medicine:
    """Only the name is trusted."""
    name = next((each.english for each in parts if each.has("name")), "")
    rest = text.removeprefix(name) if text != name else text
    return Medicine(name, unread=rest.strip(" .:,|"))


def _by_drug(parts: list[Part]) -> list[list[Part]]:
    names = [index for index, each in enumerate(parts) if each.has("name")]
    cuts = [0]
    for before, name in pairwise(names):
        separators = [at for at in range(before, name) if parts[at].has("separator")]
        if not separators or any(each.has("then") for each in parts[separators[-1] : name]):
            raise Unclear
        if (
            parts[separators[-1]].english == "and"
            and parts[separators[-1] - 1]("note") == "之後停用"
        ):
            raise Unclear  # In "then stop and start B", B waits too.
        cuts.append(separators[-1])
    orders = [parts[first:stop] for first, stop in zip(cuts, [*cuts[1:], len(parts)], strict=True)]
    return orders if len(orders) == 1 else _with_shared_parts(orders)


def _with_shared_parts(orders: list[list[Part]]) -> list[list[Part]]:
    """In "stop A and B", both stop. In "A 1# and B 2# at night", both are taken at night."""
    shared = []
    verbs: list[Part] = []
    for index, order in enumerate(orders):
        own = [each for each in order if each.has("verb")]
        has_amount = any(each.has("amount") for each in order)
        if index and not (has_amount or _schedule(order) or own or _is_bare(orders[index - 1])):
            raise Unclear  # "A 1# QD with B"
        is_replacing = any(verb("action") == "stop" for verb in verbs)
        if is_replacing and [verb("action") for verb in own] == ["change"]:
            verbs = [part(own[0].english, verb="1", action="start")]
            order = [*verbs, *(each for each in order if each is not own[0])]
        elif own:
            verbs = own
        elif any(verb.has("action") for verb in verbs):
            if has_amount and any(verb("action") in ("stop", "hold") for verb in verbs):
                raise Unclear
            order = [*verbs, *order]
        later = orders[index + 1 :]
        is_joined = later and later[-1][0].english.lower() in ("and", "+", "plus")
        if is_joined and not _schedule(order) and not any(_schedule(o) for o in later[:-1]):
            if not any(each.has("verb") for other in later for each in other):
                if sum(each.has("amount") for each in later[-1]) > 2:
                    raise Unclear
                order = [*order, *_schedule(later[-1]), *_shared_route(order, later[-1])]
        elif is_joined and not any(each.has("length", "lasting", "until") for each in order):
            lengths = [each for each in later[-1] if each.has("length", "lasting")]
            order = [*order, *lengths] if lengths == later[-1][-1:] else order
        shared.append(order)
    return shared


def _shared_route(order: list[Part], last: list[Part]) -> list[Part]:
    """In "A 1 amp + B 2 mL neb", A is not swallowed."""
    units = {each("unit") for each in order if each.has("amount")}
    is_shared = units and units <= {"ampoule", "vial", "drop", "puff"}
    has_own = any(each.has("route") for each in order)
    return [each for each in last if each.has("route")] if is_shared and not has_own else []


def _is_bare(order: list[Part]) -> bool:
    return not any(map(fields_of, order))


def _schedule(order: list[Part]) -> list[Part]:
    return [
        each for each in order if (fields_of(each) or each.has("reason")) and not each.has("amount")
    ]
