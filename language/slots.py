"""What tagging a sentence yields: tokens, slots and dictionary words."""

from enum import StrEnum
from typing import NamedTuple

from language.flags import Flag
from language.standing import Standing


class SlotClass(StrEnum):
    SURGERY = "SURGERY"
    DIAGNOSIS = "DIAGNOSIS"
    DRUG = "DRUG"
    TEST = "TEST"
    BODY = "BODY"
    DATE = "DATE"
    PRONOUN = "PRONOUN"
    NUMBER = "NUMBER"
    PLACE = "PLACE"
    FREQUENCY = "FREQUENCY"
    ROUTE = "ROUTE"
    WORD = "WORD"  # A dictionary entry, never a slot.


CHINESE_CLASS_NAMES = {
    SlotClass.SURGERY: "手術",
    SlotClass.DIAGNOSIS: "診斷",
    SlotClass.DRUG: "藥物",
    SlotClass.TEST: "檢驗",
    SlotClass.BODY: "部位",
    SlotClass.DATE: "時間",
    SlotClass.PRONOUN: "代名詞",
    SlotClass.NUMBER: "數值",
    SlotClass.PLACE: "地點",
    SlotClass.FREQUENCY: "頻率",
    SlotClass.ROUTE: "途徑",
    SlotClass.WORD: "詞彙",
}


class Token(NamedTuple):
    """`text` has full-width forms folded; the offsets are code points of the original."""

    text: str
    start: int
    end: int


class Reading(NamedTuple):
    chinese: str
    slot_class: SlotClass


class Slot(NamedTuple):
    start: int
    end: int
    text: str
    slot_class: SlotClass
    chinese: str  # The English as written, for a drug name or a term that has no Chinese.
    # NUMBER: plain, measure, dose, duration, age, count, ordinal, code or list.
    # DATE: day, month, year, clock or range.
    kind: str = ""
    standing: Standing | None = None  # None where a rule, not a term, found it.
    source: str = ""
    term_id: int | None = None
    other_readings: tuple[Reading, ...] = ()
    by_context: bool = False  # Its sentence clearly chose this reading over the others.


class Unit(NamedTuple):
    """One position of a pattern. `key` is a class name, or else a lower-cased token."""

    key: str
    start: int
    end: int
    slot: Slot | None


class TaggedSentence:
    """Its `units` are in order, and together cover every character but white space."""

    def __init__(self, text: str, units: list[Unit], flags: tuple[Flag, ...] = ()) -> None:
        self.text = text
        self.flags = flags  # Ambiguous abbreviations and dates.
        self._units = units

    @property
    def units(self) -> list[Unit]:
        return self._units

    @property
    def slots(self) -> list[Slot]:
        return [unit.slot for unit in self.units if unit.slot]

    @property
    def keys(self) -> list[str]:
        return [unit.key for unit in self.units]

    def with_units(self, units: list[Unit], flags: tuple[Flag, ...]) -> "TaggedSentence":
        """The same sentence, with some slots read otherwise."""
        return TaggedSentence(self.text, units, flags)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TaggedSentence):
            return NotImplemented
        return (self.text, self.units, self.flags) == (other.text, other.units, other.flags)

    def __repr__(self) -> str:
        return f"TaggedSentence({self.keys})"
