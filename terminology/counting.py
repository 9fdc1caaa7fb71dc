"""How often each term occurs in a corpus, and which of its words no term covers."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from language.entries import term_key
from language.slots import SlotClass
from language.tagger import Tagger
from language.tokens import fold
from terminology.corpus import Line

# A word of fewer sentences is not worth a doctor's time, and may be somebody's name.
MIN_SENTENCES = 3
MIN_PATIENTS = 2
MAX_UNKNOWN_WORDS = 5000
MAX_WORD_LENGTH = 60
# Chinese has no word of its own for these. They are the engine's business.
_GRAMMAR_WORDS = (
    "the an of to as at by in on for with be been being am is are was were has have had do does "
    "did which that who whom whose there it its so than back up out off"
)
GRAMMAR_WORDS = frozenset(_GRAMMAR_WORDS.split())


class Unknown(NamedTuple):
    key: str
    written: str
    count: int  # type: ignore[assignment]


class CorpusCounts:
    def __init__(self, tagger: Tagger) -> None:
        self.sentences = 0
        self.terms: Counter[str] = Counter()
        self._unknown: Counter[str] = Counter()
        self._patients: defaultdict[str, set[int]] = defaultdict(set)
        self._tagger = tagger
        self._key_of = lru_cache(maxsize=100_000)(self._find_key)

    def _find_key(self, written: str) -> str:
        readings = self._tagger.lexicon.lookup(written)
        return term_key(readings[0].english if readings else written)

    def add(self, line: Line) -> None:
        sentence, patient = line
        self.sentences += 1
        tagged = self._tagger.tag(sentence)
        words = self._tagger.lexicon.words(tagged.units, sentence)
        terms = [slot for slot in tagged.slots if slot.standing] + words
        self.terms.update(self._key_of(slot.text) for slot in terms)
        covered = {offset for word in words for offset in range(word.start, word.end)}
        unknown = {
            fold(sentence[unit.start : unit.end])
            for unit in tagged.units
            if not unit.slot and unit.start not in covered and len(unit.key) > 1
        }
        # A term that has no Chinese yet is as unknown to a patient.
        unknown.update(
            slot.text
            for slot in terms
            if slot.chinese == slot.text and slot.slot_class != SlotClass.DRUG
        )
        for word in unknown:
            if word.isascii() and word[0].isalpha():
                self._unknown[word] += 1
                if len(patients := self._patients[term_key(word)]) < MIN_PATIENTS:
                    patients.add(patient)

    def commonest_unknown(self) -> list[Unknown]:
        totals: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for written, count in self._unknown.most_common():
            key = term_key(written)
            if (
                key not in GRAMMAR_WORDS
                and len(key) <= MAX_WORD_LENGTH
                and len(written) <= MAX_WORD_LENGTH
            ):
                totals[key] += count
                spellings.setdefault(key, written)
        return [
            Unknown(key, spellings[key], count)
            for key, count in totals.most_common(MAX_UNKNOWN_WORDS)
            if count >= MIN_SENTENCES and len(self._patients[key]) >= MIN_PATIENTS
        ]
