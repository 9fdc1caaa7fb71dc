"""What the grammar is given: numbers, the tagger's slots, and words from the dictionary."""

import re
from collections.abc import Iterator, Sequence

from language.analysis import Analysis
from language.slots import Slot, SlotClass
from language.standing import Standing
from language.syntax.kinds import kind_alone
from language.tokens import HAS_HAN
from translation.orders.grammar.chart import Leaf
from translation.orders.grammar.notation import grammar, word_list
from translation.orders.grammar.phrase import Phrase
from translation.orders.grammar.words import Word, singulars

# A phrase's cost tells how it was read: this is above what its rules add up to.
DICTIONARY_COST = 100

_CATEGORIES = {
    SlotClass.DRUG: ("DRUG",),
    SlotClass.DIAGNOSIS: ("SIGN",),
    SlotClass.SURGERY: ("PROCEDURE",),
    SlotClass.TEST: ("TEST",),
    SlotClass.BODY: ("BODY",),
    SlotClass.PLACE: ("PLACE",),
}
_BY_WORD_KIND = {"noun": "NOUN", "adjective": "ADJ", "modifier": "ADJ", "side": "ADJ"}
_FORMS = {"smeared": "膏", "patch": "貼", "drops": "藥水"}  # They choose the Chinese for "apply".
_PIECES = frozenset(["#", "tab", "tablet", "cap", "capsule", "pk", "pack", "amp", "vial", "supp"])
_MONTH_AND_DAY = re.compile(r"(0?[1-9]|1[0-2])/(0?[1-9]|[12]\d|3[01])").fullmatch


def known_leaves(analysis: Analysis, words: Sequence[Word]) -> list[Leaf]:
    leaves = [
        *_numbers(analysis.text, words),
        *_slots(analysis, words),
        *_dictionary_words(analysis, words),
        *_dictionary_phrases(analysis, words),
        *_chinese(analysis.text, words),
    ]
    counted = {at for at, word in enumerate(words) if not _PIECES.isdisjoint(word.keys)}
    # "2/5 cap" is no date.
    return [leaf for leaf in leaves if not (leaf.category == "DATE" and leaf.stop in counted)]


def _numbers(text: str, words: Sequence[Word]) -> Iterator[Leaf]:
    for index, word in enumerate(words):
        if not word.is_number:
            continue
        yield Leaf(index, index + 1, "NUM", Phrase(word.text, (("n", word.text),), 1))
        last = words[min(index + 2, len(words) - 1)]
        if date := _MONTH_AND_DAY(text[word.start : last.end]):
            yield Leaf(index, index + 3, "DATE", Phrase(f"{int(date[1])}月{int(date[2])}日", (), 3))


def _slots(analysis: Analysis, words: Sequence[Word]) -> Iterator[Leaf]:
    binding = word_list("binding-words.txt")
    for slot in analysis.slots:
        inside = [i for i, word in enumerate(words) if slot.start <= word.start < slot.end]
        if not inside or (len(inside) == 1 and slot.text in binding):
            continue
        # A hospital's approved wording beats the grammar's own, which beats the starter pack's.
        cost = 0.1 if slot.standing == Standing.APPROVED else 1.3
        for category in _categories(slot):
            sides = [("sided", slot.text)] * (words[inside[0]].text in ("left", "right", "both"))
            forms = [(form, "1") for form, word in _FORMS.items() if word in slot.chinese]
            phrase = Phrase(slot.chinese, (("term", slot.text), *sides, *forms), cost)
            yield Leaf(inside[0], inside[-1] + 1, category, phrase)


def _categories(slot: Slot) -> tuple[str, ...]:
    if slot.slot_class == SlotClass.DATE:
        return ("CLOCK",) if slot.kind == "clock" else ("DATE",)
    if slot.slot_class == SlotClass.NUMBER:
        return {"measure": ("MEASURE",), "code": ("CODE",), "age": ("AGE",)}.get(slot.kind, ())
    return _CATEGORIES.get(slot.slot_class, ())


def _dictionary_words(analysis: Analysis, words: Sequence[Word]) -> Iterator[Leaf]:
    """Nouns and adjectives with one meaning, and names. Never a verb: its object decides it."""
    binding = word_list("binding-words.txt")
    for index, word in enumerate(words):
        if not (word.text.isascii() and word.text.isalpha()) or word.text in binding:
            continue
        written = analysis.text[word.start : word.end]
        spellings = [written, *singulars(word.text)]
        entries = next(filter(None, map(analysis.lexicon.lookup, spellings)), ())
        is_known = any(key in grammar().root.words for key in word.keys)
        if not entries and not is_known and written.istitle() and len(written) > 1:
            yield Leaf(index, index + 1, "NAME", Phrase(written, (), 5))
        if not entries or entries[0].ambiguous or word.text in grammar().verbs or is_known:
            continue
        entry = entries[0]
        categories = _CATEGORIES.get(entry.slot_class, ())
        if entry.slot_class == SlotClass.WORD and kind_alone(word.text) in _BY_WORD_KIND:
            categories = (_BY_WORD_KIND[kind_alone(word.text)],)
        cost = DICTIONARY_COST if entry.slot_class == SlotClass.WORD else 4
        for category in categories:
            yield Leaf(index, index + 1, category, Phrase(entry.chinese or written, (), cost))


def _dictionary_phrases(analysis: Analysis, words: Sequence[Word]) -> Iterator[Leaf]:
    """Names of two or three words, such as "long-term care"."""
    binding = word_list("binding-words.txt")
    for slot in analysis.lexicon.words(analysis.units, analysis.text):
        inside = [i for i, word in enumerate(words) if slot.start <= word.start < slot.end]
        texts = [words[index].text for index in inside]
        if len(texts) > 1 and binding.isdisjoint(texts) and texts[0] not in grammar().verbs:
            category = _BY_WORD_KIND.get(kind_alone(texts[-1]))
            if category and not slot.other_readings:
                yield Leaf(inside[0], inside[-1] + 1, category, Phrase(slot.chinese, (), 20))


def _chinese(text: str, words: Sequence[Word]) -> Iterator[Leaf]:
    """A run of Chinese, or what follows a space in it."""
    starts: list[int] = []
    for index, word in enumerate([*words, Word(".", 0, 0)]):
        if not HAS_HAN.match(word.text):
            for first in starts:
                written = text[words[first].start : words[index - 1].end]
                yield Leaf(first, index, "CHINESE", Phrase(written, (), 3))
            starts = []
        elif not starts or words[index - 1].end < word.start:
            starts.append(index)
