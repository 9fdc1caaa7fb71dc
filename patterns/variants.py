"""Spotting mined patterns that are an approved one, misspelt or ungrammatical (Table 12)."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import OSA

from patterns.derivation import index_neighbours
from patterns.notation import CLASS_NAMES, Keys
from patterns.word_senses import NEGATIONS, are_interchangeable

_SHORTEST_TYPO = 4


class Variant(NamedTuple):
    keys: Keys
    correct: Keys
    is_typo: bool  # Otherwise it is a slip of grammar.


def find_variants(
    approved: Iterable[Keys], untranslated: Iterable[Keys], is_word: Callable[[str], bool]
) -> Iterator[Variant]:
    """A real word is never taken for a typo: "increased" is two letters from "decreased"."""
    neighbours = index_neighbours(list(approved))
    for keys in untranslated:
        for position, word in enumerate(keys):
            for correct in neighbours.get((keys[:position], keys[position + 1 :]), ()):
                if are_interchangeable(word, correct[position]):
                    yield Variant(keys, correct, is_typo=False)
                elif _is_near(word, correct[position]) and not is_word(word):
                    yield Variant(keys, correct, is_typo=True)


def _is_near(word: str, correct: str) -> bool:
    if len(word) < _SHORTEST_TYPO or not (CLASS_NAMES | NEGATIONS).isdisjoint((word, correct)):
        return False
    # Meaning turns on a word's start: unrelated, hypo- and hyper-.
    return word[:2] == correct[:2] and OSA.distance(word, correct) == 1
