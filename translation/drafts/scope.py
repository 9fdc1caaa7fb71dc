"""Which blocks of a summary the family sheet prints."""

from collections.abc import Sequence
from enum import StrEnum

from summaries.blocks import Block, Kind
from summaries.sections import KINDS, Role, is_for_family

ALLERGIES = "allergies"  # The key of the section, and the name of the header field.


class Part(StrEnum):
    """The parts of the sheet, in the order in which they are reviewed."""

    ALLERGIES = "allergies"
    MEDICINES = "medicines"
    INSTRUCTIONS = "instructions"
    FOLLOW_UP = "follow_up"
    DIAGNOSES = "diagnoses"


_PARTS = {
    **{kind.key: Part.MEDICINES for kind in KINDS if kind.role is Role.MEDICINES},
    ALLERGIES: Part.ALLERGIES,
    "discharge_instructions": Part.INSTRUCTIONS,
    "follow_up": Part.FOLLOW_UP,
    "discharge_diagnosis": Part.DIAGNOSES,
    "diagnosis": Part.DIAGNOSES,
    "principal_diagnosis": Part.DIAGNOSES,
    "secondary_diagnosis": Part.DIAGNOSES,
}
SHEET_SECTIONS = _PARTS.keys() - {"medication", "diagnosis"}
_END_OF_STAY = {"course", "discharge_medication", "discharge_instructions", "follow_up"}


def part_of(section_key: str, block: Block) -> Part:
    """Where a row that is on the sheet goes. One from any other section is an order."""
    if block.field == ALLERGIES:
        return Part.ALLERGIES
    part = _PARTS.get(section_key, Part.INSTRUCTIONS)
    return Part.MEDICINES if part == Part.INSTRUCTIONS and block.kind == Kind.MEDICINE else part


def is_on_sheet(block: Block, index: int, section_keys: Sequence[str], title: str = "") -> bool:
    """For a block as it was read, in the section at `index` among all the summary's sections."""
    if block.ticked is False or block.action == "past":
        return False
    if block.kind == Kind.FIELD:
        return block.field == ALLERGIES
    if block.kind in (Kind.MEDICINE, Kind.INSTRUCTION):
        return True
    key, earlier, later = section_keys[index], section_keys[:index], section_keys[index + 1 :]
    if not key:
        is_advice = block.kind == Kind.BOX or is_for_family(key, title)
        return is_advice and not _END_OF_STAY.isdisjoint(earlier)
    # A plain "Medication" or "Diagnosis" above the course may be what the patient came with.
    if key == "medication":
        return "discharge_medication" not in later and "course" not in later
    if _PARTS.get(key) == Part.DIAGNOSES and key != "discharge_diagnosis":
        return "discharge_diagnosis" not in later
    return key in _PARTS
