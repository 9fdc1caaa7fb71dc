"""An English sentence, read once and passed on."""

from itertools import repeat
from typing import cast

from language.flags import Flag
from language.lexicon import Lexicon
from language.sentence import Sentence
from language.slots import Slot, SlotClass, TaggedSentence, Unit
from language.text import Language

_NAMES = {slot_class: slot_class.value for slot_class in SlotClass}


class Analysis(TaggedSentence, Sentence):
    """Its tokens and slots, and on demand its cues, clauses, mood, scopes, figures and facts."""

    language = Language.ENGLISH

    def __init__(
        self, text: str, units: list[Unit], flags: tuple[Flag, ...], lexicon: Lexicon
    ) -> None:
        super().__init__(text, units, flags)
        self.lexicon = lexicon

    @classmethod
    def of(cls, tagged: TaggedSentence) -> "Analysis":
        """What a tagger made is one already. A sentence put together by hand has no dictionary."""
        if isinstance(tagged, Analysis):
            return tagged
        return Analysis(tagged.text, tagged.units, tagged.flags, Lexicon())

    def with_units(self, units: list[Unit], flags: tuple[Flag, ...]) -> "Analysis":
        return Analysis(self.text, units, flags, self.lexicon)


class TokenAnalysis(Analysis):
    """What the tagger returns. Mining needs only keys, so units are made when first asked for."""

    def __init__(
        self,
        text: str,
        tokens: tuple[list[str], list[int], list[int]],  # Keys, starts and ends.
        placed: list[tuple[int, int, Slot]],  # First token, token after the last, and slot.
        flags: tuple[Flag, ...],
        lexicon: Lexicon,
    ) -> None:
        self.text, self.flags, self._units, self.lexicon = text, flags, [], lexicon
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
