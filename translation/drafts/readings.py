"""The readings that a clinician has chosen for a sentence's ambiguous slots."""

from collections.abc import Mapping

from language.analysis import Analysis
from language.slots import Reading, Slot


def readings_of(slot: Slot) -> list[Reading]:
    return [Reading(slot.chinese, slot.slot_class), *slot.other_readings]


def reading_key(slot: Slot) -> str:
    """Holds the text too, so that a choice lapses if the English around it is mended."""
    return f"{slot.start}:{slot.text}"


def with_flagged_words(tagged: Analysis) -> Analysis:
    """An abbreviation that was read as an ordinary word has no slot. Give it one, to choose by."""
    spans = {flag.source_span for flag in tagged.flags}
    spans -= {(slot.start, slot.end) for slot in tagged.slots}
    if not spans:
        return tagged
    words = {(it.start, it.end): it for it in tagged.lexicon.words(tagged.units, tagged.text)}
    units = [
        unit._replace(slot=words.get(span)) if (span := (unit.start, unit.end)) in spans else unit
        for unit in tagged.units
    ]
    return tagged.with_units(units, tagged.flags)


def with_readings(tagged: Analysis, chosen: Mapping[str, str], chinese: str) -> Analysis:
    """Apply each chosen reading and drop its flag, for as long as the Chinese uses it."""
    if not chosen:
        return tagged
    units, settled = [], set()
    for unit in tagged.units:
        choice = unit.slot and chosen.get(reading_key(unit.slot))
        if unit.slot and choice and choice in chinese:
            slot = _read_as(unit.slot, choice)
            if slot.chinese == choice:
                unit = unit._replace(slot=slot)
                settled.add((slot.start, slot.end))
        units.append(unit)
    flags = tuple(flag for flag in tagged.flags if flag.source_span not in settled)
    return tagged.with_units(units, flags)


def as_written(slot: Slot, chinese: str) -> Slot:
    """The slot read as the Chinese reads it. For showing: the checks must see the difference."""
    if slot.chinese in chinese:
        return slot
    used = [other.chinese for other in slot.other_readings if other.chinese in chinese]
    return _read_as(slot, max(used, key=len)) if used else slot


def _read_as(slot: Slot, chinese: str) -> Slot:
    first, *others = sorted(readings_of(slot), key=lambda reading: reading.chinese != chinese)
    return slot._replace(
        chinese=first.chinese, slot_class=first.slot_class, other_readings=tuple(others)
    )
