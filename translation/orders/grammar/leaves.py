"""What the grammar is given: numbers, the tagger's slots, and words from the dictionary."""

import re
from collections.abc import Iterator, Sequence

from language.analysis import Analysis
from language.slots import Slot, SlotClass
from language.standing import Standing
from language.syntax.kinds import kind_alone
from language.tokens import HAN
from translation.orders.grammar.chart import Leaf
from translation.orders.grammar.notation import grammar, word_list
from translation.orders.grammar.phrase import Phrase
from translation.orders.grammar.words import Word, singulars

# A phrase's cost tells how it was read: these are far above what any number of rules add up to.
DICTIONARY_COST = 100
GUESS_COST = 100_000
GUESS_START, GUESS_END = "\x02", "\x03"  # Around the words' numbers, until an engine drafts them.

_CATEGORIES = {
    SlotClass.DRUG: ("DRUG",),
    SlotClass.DIAGNOSIS: ("SIGN",),
    SlotClass.SURGERY: ("PROCEDURE",),
    SlotClass.TEST: ("TEST",),
    SlotClass.BODY: ("BODY",),
    SlotClass.PLACE: ("PLACE",),
}
_BY_WORD_KIND = {"noun": "NOUN", "adjective": "ADJ", "modifier": "ADJ", "side": "ADJ"}
_IS_HAN = re.compile(f"[{HAN}]").match
_MONTH_AND_DAY = re.compile(r"(0?[1-9]|1[0-2])/(0?[1-9]|[12]\d|3[01])").fullmatch
_LONGEST_NAME = 3


def known_leaves(analysis: Analysis, words: Sequence[Word]) -> list[Leaf]:
    return [
        *_numbers(analysis.text, words),
        *_slots(analysis, words),
        *_dictionary_words(analysis, words),
        *_chinese(analysis.text, words),
    ]


def guessed_leaves(words: Sequence[Word]) -> Iterator[Leaf]:
    """Stretches to hand to an engine: the name of a thing, a whole condition, or a whole clause."""
    texts = [word.text for word in words]
    for first in range(len(words)):
        for stop in range(first + 1, len(words) + 1):
            if texts[stop - 1] in (";", ":", "（", "）", "if", "unless"):
                break
            text, cost = f"{GUESS_START}{first}-{stop}{GUESS_END}", GUESS_COST * (stop - first)
            if stop - first <= _LONGEST_NAME and _names_a_thing(texts[first:stop]):
                yield Leaf(first, stop, "THING", Phrase(text, (), cost + GUESS_COST))
            elif category := _whole_clause(texts, first, stop):
                yield Leaf(first, stop, category, Phrase(text, (), 2 * cost))


def _names_a_thing(texts: list[str]) -> bool:
    kinds = {kind_alone(text) for text in texts[:-1]}
    return (
        all(map(str.isalpha, texts))
        and word_list("binding-words.txt").isdisjoint(texts)
        and grammar().verbs.isdisjoint(texts)
        and kind_alone(texts[-1]) == "noun"
        and kinds <= {"noun", "adjective", "modifier", "participle"}
    )


def _whole_clause(texts: list[str], first: int, stop: int) -> str:
    before, after = texts[max(0, first - 2) : first], texts[stop : stop + 2]
    if stop - first < 2 or texts[first] in ("and", "but", ",") or "," in texts[first:stop]:
        return ""
    is_in_a_list = ":" in texts[:first] and "if" in texts[: texts.index(":")]
    if is_in_a_list:
        return "GUESSEDCASE" if before[-1] in ":;" and after[:1] in ([], [";"]) else ""
    if before[-1:] == ["if"]:
        return "GUESSEDCASE" if after[:1] in ([], [","], [";"]) else ""
    starts = not before or before[-1] == ";" or before in ([",", "and"], [",", "but"])
    ends = not after or after[0] == ";" or after in ([",", "and"], [",", "but"])
    follows_condition = (
        texts[0] == "if" and texts.index(",") + 1 == first if "," in texts else False
    )
    return "GUESSED" if (starts or follows_condition) and ends else ""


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
            phrase = Phrase(slot.chinese, (("term", slot.text),), cost)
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


def _chinese(text: str, words: Sequence[Word]) -> Iterator[Leaf]:
    first = None
    for index, word in enumerate([*words, Word(".", 0, 0)]):
        if _IS_HAN(word.text):
            first = index if first is None else first
        elif first is not None:
            written = text[words[first].start : words[index - 1].end]
            yield Leaf(first, index, "CHINESE", Phrase(written, (), 3))
            first = None
