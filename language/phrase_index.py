"""Finds thousands of phrases in a text, trying at each place only those that can start there."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Generic, TypeVar

from language.phrases import Phrase
from language.text import Language

Meaning = TypeVar("Meaning")

# The next word or mark in English, and the next character in Chinese.
_KEYS = {
    Language.ENGLISH: re.compile(r"[a-z]+|\S").finditer,
    Language.CHINESE: re.compile(r".", re.DOTALL).finditer,
}
_PHRASE_KEYS = {
    Language.ENGLISH: re.compile(r"[a-z*]*<[a-z]+>[^ ]*|[a-z*]+|\S").findall,
    Language.CHINESE: re.compile(r"<[a-z]+>|.").findall,
}
_ANY = ""  # Stands for whatever follows.


class Words:
    """A plain text, cut into the keys that phrases are filed under."""

    __slots__ = ("keys", "lower", "text")

    def __init__(self, text: str, language: Language) -> None:
        self.text, self.lower = text, text.lower()
        found = [(key.start(), key[0]) for key in _KEYS[language](self.lower)]
        following = [*(key for _, key in found[1:]), _ANY]
        self.keys = [
            (start, key, after) for (start, key), after in zip(found, following, strict=False)
        ]


class PhraseIndex(Generic[Meaning]):
    def __init__(self, language: Language) -> None:
        self._keys_of = _PHRASE_KEYS[language]
        self._count = 0
        self._whole: dict[str, list[tuple[int, str, Phrase, Meaning]]] = defaultdict(list)
        # By what comes before and after the star of the first word.
        self._starred: dict[str, dict[str, list[tuple[int, str, Phrase, Meaning]]]] = {}
        self._starting = lru_cache(maxsize=30_000)(self._gather)

    def add(self, phrases: Iterable[Phrase], meaning: Meaning) -> None:
        for phrase in phrases:
            first, second, *_ = *self._keys_of(phrase.words.lower()), _ANY
            self._count += 1
            entry = self._count, _ANY if _is_open(second) else second, phrase, meaning
            if _is_open(first):
                parts = re.split(r"\*|<[a-z]+>", first)
                self._starred.setdefault(parts[0], {}).setdefault(parts[-1], []).append(entry)
            else:
                self._whole[first].append(entry)

    def _gather(self, key: str) -> dict[str, list[tuple[Phrase, Meaning]]]:
        """The phrases that can start with the key, in the order of their files, by the next key."""
        entries = [*self._whole.get(key, ())]
        if self._starred:
            for length in range(len(key) + 1) if len(key) < 40 else ():
                for tail, starred in self._starred.get(key[:length], {}).items():
                    entries += starred if key.endswith(tail) else ()
        entries.sort(key=itemgetter(0))
        return {
            following: [entry[2:] for entry in entries if entry[1] in (following, _ANY)]
            for following in {entry[1] for entry in entries}
        }

    def starting_with(self, words: str) -> Iterator[Meaning]:
        """The meanings of the phrases that may start with these one or two keys."""
        first, *second = self._keys_of(words)
        by_next = self._starting(first)
        for following in [*second[:1], _ANY] if second else by_next:
            yield from (meaning for _, meaning in by_next.get(following, ()))

    def find(self, words: Words) -> Iterator[tuple[int, int, Meaning]]:
        if not self._count:
            return
        text, lower, starting = words.text, words.lower, self._starting
        for start, key, following in words.keys:
            if by_next := starting(key):
                for phrase, meaning in by_next.get(following) or by_next.get(_ANY) or ():
                    if end := phrase.end_at(text, lower, start):
                        yield start, end, meaning


def _is_open(key: str) -> bool:
    return "*" in key or (key.startswith("<") and len(key) > 1) or "<" in key[1:]
