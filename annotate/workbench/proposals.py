"""Turn a selection in the editor into the start of a term or a pattern."""

from typing import NamedTuple

from annotate.workbench.highlight import find_partners
from language.slots import SlotClass, TaggedSentence
from patterns.notation import join_pieces, slot_names, write_english


class Proposal(NamedTuple):
    english: str
    chinese: str
    slot_class: SlotClass
    pattern_english: str
    pattern_chinese: str
    is_pattern: bool  # The likelier of the two.


def propose_from(tagged: TaggedSentence, english: str, chinese: str) -> Proposal:
    """`english` is widened to whole words. If it is not in the sentence, all of that is taken."""
    start = tagged.text.find(english.strip()) if english.strip() else -1
    end = start + len(english.strip())
    units = [unit for unit in tagged.units if unit.start < end and start < unit.end]
    units = units or tagged.units
    slots = {index: unit.slot for index, unit in enumerate(units) if unit.slot}
    keys = [unit.key for unit in units]
    names = slot_names(keys)

    positions = [index for index in slots if index in names]
    partners = find_partners([slots[index] for index in positions], chinese, {})
    pieces, done = [], 0
    for which, (left, right) in sorted(partners.items(), key=lambda pair: pair[1]):
        pieces += [chinese[done:left], names[positions[which]]]
        done = right
    return Proposal(
        english=tagged.text[units[0].start : units[-1].end] if units else "",
        chinese=chinese,
        slot_class=slots[max(slots)].slot_class if slots else SlotClass.WORD,
        pattern_english=write_english(keys),
        pattern_chinese=join_pieces([*pieces, chinese[done:]]),
        is_pattern=len(names) > 1 or (bool(names) and len(units) > 3),
    )
