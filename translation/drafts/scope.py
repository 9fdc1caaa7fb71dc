"""Which blocks of a summary the family sheet prints."""

from collections.abc import Sequence
from enum import StrEnum

from summaries.blocks import Block, Kind

ALLERGIES = "allergies"  # The key of the section, and the name of the header field.


class Part(StrEnum):
    """The parts of the sheet, in the order in which they are reviewed."""

    ALLERGIES = "allergies"
    MEDICINES = "medicines"
    INSTRUCTIONS = "instructions"
    FOLLOW_UP = "follow_up"
    DIAGNOSES = "diagnoses"


_PARTS = {
    ALLERGIES: Part.ALLERGIES,
    "discharge_medication": Part.MEDICINES,
    "medication": Part.MEDICINES,
    "discharge_instructions": Part.INSTRUCTIONS,
    "follow_up": Part.FOLLOW_UP,
    "discharge_diagnosis": Part.DIAGNOSES,
    "diagnosis": Part.DIAGNOSES,
    "principal_diagnosis": Part.DIAGNOSES,
    "secondary_diagnosis": Part.DIAGNOSES,
}


def part_of(section_key: str, block: Block) -> Part:
    """Where a row that is on the sheet goes. One that a clinician added is an instruction."""
    if block.field == ALLERGIES:
        return Part.ALLERGIES
    return _PARTS.get(section_key, Part.INSTRUCTIONS)


def is_on_sheet(block: Block, index: int, section_keys: Sequence[str]) -> bool:
    """For a block of the section at `index`, among all the summary's sections."""
    if block.ticked is False:
        return False
    if block.kind == Kind.FIELD:
        return block.field == ALLERGIES
    key, later = section_keys[index], section_keys[index + 1 :]
    # A plain "Medication" or "Diagnosis" above the course may be what the patient came with.
    if key == "medication":
        return "discharge_medication" not in section_keys and "course" not in later
    if _PARTS.get(key) == Part.DIAGNOSES and key != "discharge_diagnosis":
        return "discharge_diagnosis" not in later
    return key in _PARTS
