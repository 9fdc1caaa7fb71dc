"""An instruction's wording, and how its slots are written."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from language.i18n import gettext as _
from language.slots import Slot, SlotClass
from language.standing import Standing

FORM_SEPARATOR = " | "
SLOT = re.compile(r"\{([a-z]+)(\d?)\}")

# What may fill each slot.
FILLERS: dict[str, Callable[[Slot], bool]] = {
    "amount": lambda slot: (
        slot.slot_class == SlotClass.NUMBER and slot.kind in ("plain", "measure", "dose")
    ),
    "duration": lambda slot: slot.slot_class == SlotClass.NUMBER and slot.kind == "duration",
    "frequency": lambda slot: slot.slot_class == SlotClass.FREQUENCY,
    "date": lambda slot: slot.slot_class == SlotClass.DATE and slot.kind == "day",
    "drug": lambda slot: slot.slot_class == SlotClass.DRUG,
    "body": lambda slot: slot.slot_class == SlotClass.BODY,
    "test": lambda slot: slot.slot_class == SlotClass.TEST,
    "diagnosis": lambda slot: slot.slot_class == SlotClass.DIAGNOSIS,
    "place": lambda slot: slot.slot_class == SlotClass.PLACE,
}


@dataclass(frozen=True, slots=True)
class Wording:
    english: str  # Its forms, joined by `FORM_SEPARATOR`.
    chinese: str
    standing: Standing = Standing.UNREVIEWED
    for_carers: Mapping[str, str] = field(default_factory=dict)  # By language code.
    id: int | None = None

    @property
    def forms(self) -> list[str]:
        return split_forms(self.english)


def split_forms(english: str) -> list[str]:
    return [form for part in re.split(r"[|\n]", english) if (form := " ".join(part.split()))]


def slots_in(text: str) -> list[str]:
    return [match[0] for match in SLOT.finditer(text)]


def slot_fault(wording: Wording) -> str:
    """Every form and every translation must hold the same slots, each once."""
    texts = [*wording.forms, wording.chinese, *wording.for_carers.values()]
    wanted = sorted(slots_in(texts[0]))
    for text in texts:
        names = [match[1] for match in SLOT.finditer(text)]
        if not FILLERS.keys() >= set(names) or re.search("[{}｛｝]", SLOT.sub("", text)):
            return _("“%(text)s” has an unknown slot. The slots are %(slots)s.") % {
                "text": text,
                "slots": " ".join(f"{{{name}}}" for name in FILLERS),
            }
        if len(set(found := slots_in(text))) < len(found):
            return _("“%(text)s” has a slot twice. Number them, as in {date1} and {date2}.") % {
                "text": text
            }
        if sorted(found) != wanted:
            return _("“%(text)s” does not have the same slots as “%(english)s”.") % {
                "text": text,
                "english": texts[0],
            }
    return ""
