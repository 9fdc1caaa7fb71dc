"""A sentence's words as the parse sees them: lower-cased, with a placeholder for each slot."""

from collections.abc import Sequence
from typing import NamedTuple

from language.slots import Slot, SlotClass, TaggedSentence, Unit

PRONOUN = "@PRONOUN"
POSSESSIVE = "@POSSESSIVE"
OWNING = "'s"
THERE_IS = "there~"  # The "there" that is no place.

# Chinese marks neither number nor agreement, and charts often get both wrong.
_SAME_WORD = {"were": "was", "are": "is", "have": "has", "an": "a", "does": "do", "、": ","}
_OBLIGING = frozenset({"must", "should", "may", "can", "to"})
_EXISTING = frozenset({"was", "is", "has", "had", "may", "might", "will", "seems", "seemed"})
_PRONOUN_WORDS = {"his": "他", "him": "他", "her": "她"}


class Word(NamedTuple):
    token: str
    start: int
    end: int
    slot: Slot | None = None


def is_placeholder(token: str) -> bool:
    return len(token) > 1 and token[0] == "@"


def is_pronoun(token: str) -> bool:
    """The only placeholders that a translation may leave out."""
    return token in (PRONOUN, POSSESSIVE)


def placeholder(slot: Slot) -> str:
    """The kind is part of it, because "for 3 days" and "for 3 doses" are worded differently."""
    return f"@{slot.slot_class}_{slot.kind}" if slot.kind else f"@{slot.slot_class}"


def words_of(tagged: TaggedSentence) -> list[Word]:
    units = tagged.units
    words = [
        word
        for index, unit in enumerate(units)
        if not _is_silent(units, index)
        for word in _parted(_word(unit, tagged.text))
    ]
    # Alone, "never" is 從未, which would turn a prohibition into a piece of history.
    for index, word in enumerate(words):
        if word.token == "never" and index and words[index - 1].token in _OBLIGING:
            words[index] = word._replace(token="not")
        elif word.token == "'" and index and _owns(word, tagged.text):
            words[index] = word._replace(token=OWNING)
        elif (
            word.token == "there" and index + 1 < len(words) and words[index + 1].token in _EXISTING
        ):
            words[index] = word._replace(token=THERE_IS)
    return words


def _owns(apostrophe: Word, text: str) -> bool:
    """As in "her parents' house", where it closes no quotation."""
    before = text[max(apostrophe.start - 80, 0) : apostrophe.start]
    return before.endswith("s") and " '" not in f" {before}"


def _parted(word: Word) -> tuple[Word, ...]:
    """The ending of "patient's" is a word of its own, as its 的 is."""
    if not word.token.endswith(OWNING) or word.token == OWNING:
        return (word,)
    cut = word.end - len(OWNING)
    return Word(word.token.removesuffix(OWNING), word.start, cut), Word(OWNING, cut, word.end)


def _word(unit: Unit, text: str) -> Word:
    written = text[unit.start : unit.end]
    if unit.key in _PRONOUN_WORDS and written != "HER":
        slot = Slot(unit.start, unit.end, written, SlotClass.PRONOUN, _PRONOUN_WORDS[unit.key])
        return Word(POSSESSIVE, unit.start, unit.end, slot)
    if unit.slot:
        return Word(placeholder(unit.slot), unit.start, unit.end, unit.slot)
    return Word(_SAME_WORD.get(unit.key, unit.key), unit.start, unit.end)


def _is_silent(units: Sequence[Unit], index: int) -> bool:
    """An article before a word, or the hyphen of "follow-up": neither has any Chinese."""
    unit = units[index]
    if index + 1 == len(units) or not units[index + 1].key[0].isalpha():
        return False
    if unit.key == "-" and index:
        before, after = units[index - 1], units[index + 1]
        joins = before.end == unit.start and unit.end == after.start and before.key[0].isalpha()
        return joins and not (before.slot and after.slot) and after.key != SlotClass.NUMBER
    return unit.key == "the"


def plain_tokens(keys: Sequence[str]) -> list[str]:
    """Words that hold no slot, as `words_of` would give them."""
    inside = range(1, len(keys) - 1)
    return [
        word.token
        for index, key in enumerate(keys)
        if not ((key == "the" and index + 1 < len(keys)) or (key == "-" and index in inside))
        for word in _parted(Word(_SAME_WORD.get(key, key), 0, len(key)))
    ]
