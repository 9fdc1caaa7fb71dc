"""What tagging a sentence yields: tokens, slots and dictionary words."""

from enum import StrEnum
from itertools import repeat
from typing import NamedTuple, cast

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


_NAMES = {slot_class: slot_class.value for slot_class in SlotClass}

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

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TaggedSentence):
            return NotImplemented
        return (self.text, self.units, self.flags) == (other.text, other.units, other.flags)

    def __repr__(self) -> str:
        return f"TaggedSentence({self.keys})"


class TaggedTokens(TaggedSentence):
    """What the tagger returns. Mining needs only keys, so units are made when first asked for."""

    def __init__(
        self,
        text: str,
        tokens: tuple[list[str], list[int], list[int]],  # Keys, starts and ends.
        placed: list[tuple[int, int, Slot]],  # First token, token after the last, and slot.
        flags: tuple[Flag, ...],
    ) -> None:
        self.text, self.flags, self._units = text, flags, []
        self._tokens, self._placed = tokens, placed

    @property
    def units(self) -> list[Unit]:
        if not self._units:
            fields = zip(*self._tokens, repeat(None))
            units = cast(list[Unit], list(map(tuple.__new__, repeat(Unit), fields)))
            for first, stop, slot in reversed(self._placed):
                units[first:stop] = [Unit(_NAMES[slot.slot_class], slot.start, slot.end, slot)]
            self._units = units
        return self._units

    @property
    def slots(self) -> list[Slot]:
        return [slot for _, _, slot in self._placed]

    @property
    def keys(self) -> list[str]:
        keys = self._tokens[0].copy()
        for first, stop, slot in reversed(self._placed):
            keys[first:stop] = [_NAMES[slot.slot_class]]
        return keys
