"""The readings that a clinician has chosen for a sentence's ambiguous slots."""

from collections.abc import Mapping

from terminology.lexicon import Lexicon
from terminology.slots import Reading, Slot, TaggedSentence


def readings_of(slot: Slot) -> list[Reading]:
    return [Reading(slot.chinese, slot.slot_class), *slot.other_readings]


def reading_key(slot: Slot) -> str:
    """Holds the text too, so that a choice lapses if the English around it is mended."""
    return f"{slot.start}:{slot.text}"


def with_flagged_words(tagged: TaggedSentence, lexicon: Lexicon) -> TaggedSentence:
    """An abbreviation that was read as an ordinary word has no slot. Give it one, to choose by."""
    spans = {flag.source_span for flag in tagged.flags}
    spans -= {(slot.start, slot.end) for slot in tagged.slots}
    if not spans:
        return tagged
    words = {(word.start, word.end): word for word in lexicon.words(tagged.units, tagged.text)}
    units = [
        unit._replace(slot=words.get(span)) if (span := (unit.start, unit.end)) in spans else unit
        for unit in tagged.units
    ]
    return TaggedSentence(tagged.text, units, tagged.flags)


def with_readings(
    tagged: TaggedSentence, chosen: Mapping[str, str], chinese: str
) -> TaggedSentence:
    """The sentence with each ambiguous slot read as the Chinese reads it.

    A slot's flag is dropped only while the Chinese holds the reading that was chosen for it.
    """
    units, settled = [], set()
    for unit in tagged.units:
        slot = unit.slot
        if slot and slot.other_readings:
            choice = chosen.get(reading_key(slot))
            used = [reading for reading in readings_of(slot) if reading.chinese in chinese]
            if used:
                best = max(used, key=lambda it: (it.chinese == choice, len(it.chinese)))
                if best.chinese == choice:
                    settled.add((slot.start, slot.end))
                unit = unit._replace(slot=_read_as(slot, best))
        units.append(unit)
    flags = tuple(flag for flag in tagged.flags if flag.source_span not in settled)
    return TaggedSentence(tagged.text, units, flags)


def _read_as(slot: Slot, reading: Reading) -> Slot:
    others = tuple(other for other in readings_of(slot) if other != reading)
    return slot._replace(
        chinese=reading.chinese, slot_class=reading.slot_class, other_readings=others
    )
