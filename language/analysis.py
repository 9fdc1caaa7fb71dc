"""An English sentence, read once and passed on."""

from collections.abc import Iterator
from functools import cached_property
from itertools import repeat
from typing import cast

from language.anchors import Anchor, find_terms
from language.cues import Cue, cues_in
from language.entries import STARTER_SOURCE
from language.facts import Mention
from language.figures.moments import Moment, find_moments
from language.figures.quantities import Quantity, find_quantities
from language.flags import Flag, Span
from language.lexicon import Lexicon
from language.sentence import Sentence, thing_mention
from language.slots import Slot, SlotClass, TaggedSentence, Unit
from language.standing import Standing
from language.syntax.sentence import Syntax
from language.text import Language, blank, overlaps, plain, within

_NAMES = {slot_class: slot_class.value for slot_class in SlotClass}
# In capitals these are stressed, or are shorthand that the cues know.
_UNDERSTOOD = ("negation", "side", "route", "hour", "meal", "action", "frequency", "stressed")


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

    @cached_property
    def syntax(self) -> Syntax:
        return Syntax(self)

    @cached_property
    def moments(self) -> list[Moment]:
        """As the tagger read them, and any that the chart has in Chinese."""
        found = [
            moment._replace(span=(slot.start, slot.end))
            for slot in self.slots
            if slot.slot_class is SlotClass.DATE
            for moment in find_moments(plain(slot.chinese))
        ]
        return found + find_moments(blank(self.plain, (moment.span for moment in found)))

    def read_quantities(self) -> list[Quantity]:
        """Only the tagger can tell that the 3/7 of "for 3/7" is three days."""
        found = super().read_quantities()
        for slot in self.slots:
            if slot.kind == "duration" and slot.text.replace("/", "").isdigit():
                read = find_quantities(slot.chinese, cues_in(slot.chinese, Language.CHINESE))
                found = [each for each in found if not slot.start <= each.start < slot.end]
                found.append(read[0]._replace(start=slot.start, end=slot.end))
        return found

    @cached_property
    def terms(self) -> list[Anchor]:
        """Its terms and content words, each with every Chinese wording that is known for it."""
        return list(find_terms(self.text, self.units, self.cues, self.lexicon))

    @cached_property
    def glosses(self) -> list[tuple[Span, str]]:
        """What the dictionaries make of its words: LVEF accounts for a 左 in the Chinese."""
        found = [(term.source, wording) for term in self.terms for wording in term.wordings]
        for unit in self.units:
            if unit.slot:
                known = (unit.slot.chinese, *(other.chinese for other in unit.slot.other_readings))
            else:
                known = self.lexicon.wordings(self.text[unit.start : unit.end])
            found += [((unit.start, unit.end), plain(wording)) for wording in known]
        return [gloss for gloss in dict.fromkeys(found) if not gloss[1].isascii()]

    @cached_property
    def gloss_characters(self) -> frozenset[str]:
        return frozenset(self.text + "".join(wording for _, wording in self.glosses))

    @cached_property
    def imported_terms(self) -> list[Slot]:
        """Terms and words whose Chinese only an unreviewed list vouches for."""
        if not self.lexicon.has_imports:
            return []
        return [
            slot
            for slot in (*self.slots, *self.lexicon.words(self.units, self.text))
            if slot.standing not in (None, Standing.APPROVED)
            and slot.source != STARTER_SOURCE
            and slot.chinese != slot.text
            and not any(
                entry.is_vouched_for and entry.chinese == slot.chinese
                for entry in self.lexicon.spelt_like(slot.text)
            )
        ]

    @cached_property
    def unknown_abbreviations(self) -> list[Span]:
        """Short words in capitals that no entry spells so, outside a passage typed in capitals."""
        found = []
        for unit in self.units:
            written = self.plain[unit.start : unit.end]
            if not (2 <= len(written) <= 5 and written.isupper() and written.isalpha()):
                continue
            is_label = self.plain.startswith(":", unit.end) and len(written) > 3
            if is_label or (unit.slot and not unit.slot.standing) or self._is_shouted(unit):
                continue
            spellings = [entry.english for entry in self.lexicon.spelt_like(written)]
            is_long_term = unit.slot is not None and len(written) > 3
            if not (is_long_term or any(each != each.lower() for each in spellings)):
                found.append((unit.start, unit.end))
        if not found:
            return []
        understood = [cue.span for topic in _UNDERSTOOD for cue in self.cues.firm(topic)]
        understood += [
            (word.start, word.end)
            for word in self.lexicon.words(self.units, self.text)
            if word.text.split()[1:] or "-" in word.text
        ]
        understood += [each.span for each in self.quantities if each.firm]
        return [span for span in found if not any(within(span, known) for known in understood)]

    def _is_shouted(self, unit: Unit) -> bool:
        """Whether a neighbour is an ordinary word in capitals too."""
        before = self.plain[max(unit.start - 20, 0) : unit.start].split()[-1:]
        after = self.plain[unit.end : unit.end + 20].split()[:1]
        words = [word.strip(".,:;()") for word in (*before, *after)]
        return (self.plain.isupper() and len(self.units) > 3) or any(
            word.isupper()
            and len(word) > 1
            and any(e.english.islower() for e in self.lexicon.spelt_like(word))
            for word in words
        )

    def all_cues(self, topic: str) -> list[Cue]:
        """Firm cues, loose ones, and as loose ones those that its words' Chinese holds."""
        if topic not in self._all_cues:
            stated = [*self.cues.firm(topic), *self.cues.loose(topic)]
            idioms = self.cues.unrelated(topic)
            implied = (
                Cue(*span, cue.value, firm=False)
                for span, wording in self.glosses
                for cue in cues_in(wording, Language.CHINESE).firm(topic)
                if not any(within(span, idiom) for idiom in idioms)
                and not any(
                    overlaps(span, other.span) and (other.firm or other.value == cue.value)
                    for other in stated
                )
            )
            self._all_cues[topic] = [*stated, *dict.fromkeys(implied)]
        return list(self._all_cues[topic])

    @cached_property
    def _all_cues(self) -> dict[str, list[Cue]]:
        return {}

    @cached_property
    def checked(self) -> dict[str, tuple[Flag, ...]]:
        """What the checks found in each Chinese that they have compared it with."""
        return {}

    def things(self) -> Iterator[Mention]:
        return (thing_mention(term, term.source) for term in self.terms)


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
