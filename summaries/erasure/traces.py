"""What would betray a patient in text that is stored apart from the summary."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from language.starter import starter_pairs, starter_terms
from language.tokens import HAN
from summaries.identifiers import Kind, find_identifiers

Words = tuple[str, ...]
# Whether a summary that stays holds all of these words.
IsHeld = Callable[[Words], bool]

_WORD = re.compile(rf"[{HAN}]+|[^\W\d_{HAN}]+|\d+")
_HAN_RUN = re.compile(f"[{HAN}]+")
_SHORTEST_WORD = 3
_SHORTEST_NUMBER = 6
_SHORTEST_CHART_NUMBER = 4
_LONGEST_HAN_NAME = 6


class Record(NamedTuple):
    """What is being erased of one summary."""

    patient: str  # The same for all of one patient's.
    name: str
    numbers: Sequence[str]
    text: str
    chinese: str = ""


def words_of(text: str) -> Words:
    """Without case or punctuation, which patterns and file names do not keep."""
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


class _Marks:
    """Runs of words. Chinese has no spaces, so a Chinese one counts inside a longer run too."""

    def __init__(self) -> None:
        self._by_first_word: defaultdict[str, set[Words]] = defaultdict(set)
        self._chinese: set[str] = set()

    def add(self, words: Words) -> None:
        if len(words) == 1 and _HAN_RUN.fullmatch(words[0]):
            self._chinese.add(words[0][:_LONGEST_HAN_NAME])
        else:
            self._by_first_word[words[0]].add(words)

    def are_in(self, words: Words) -> bool:
        for at, word in enumerate(words):
            if any(words[at : at + len(run)] == run for run in self._by_first_word.get(word, ())):
                return True
            if not word.isascii() and any(
                word[start : start + length] in self._chinese
                for start in range(len(word) - 1)
                for length in range(2, _LONGEST_HAN_NAME + 1)
            ):
                return True
        return False


class Traces:
    """Three tests of a text, each wider than the one before.

    The more a row is worth, the narrower the test that deletes it: a term that staff wrote goes
    only if it names the patient, and a mined pattern if no summary that stays has its words.
    """

    def __init__(self, records: Iterable[Record], is_held: IsHeld) -> None:
        self._names, self._own, self._gone = _Marks(), _Marks(), _Marks()
        is_shared = cache(lambda words: _is_common(words) or is_held(words))
        patients: dict[Words, str | None] = {}  # None once a second patient has it.
        for record in records:
            for name in _recorded(record, is_shared):
                self._names.add(name)
            for words in _candidates(record):
                if patients.setdefault(words, record.patient) != record.patient:
                    patients[words] = None
        for words, patient in patients.items():
            if not is_shared(words):
                (self._gone if patient is None else self._own).add(words)

    def names(self, text: str) -> bool:
        """It holds a patient's recorded name or number."""
        return self._names.are_in(words_of(text))

    def quotes(self, text: str) -> bool:
        """That, or a word or an identifier that one erased patient alone had."""
        words = words_of(text)
        return self._names.are_in(words) or self._own.are_in(words)

    def outlives(self, text: str) -> bool:
        """That, or a word that none but erased patients had."""
        words = words_of(text)
        return any(marks.are_in(words) for marks in (self._names, self._own, self._gone))


def _recorded(record: Record, is_shared: IsHeld) -> Iterable[Words]:
    name = words_of(record.name)
    if len(name) > 1:
        # The family name comes first or last, and a given name is hyphenated or not.
        for turned in (name[at:] + name[:at] for at in range(len(name))):
            yield from (turned, ("".join(turned),))
            yield (turned[0], "".join(turned[1:]))
            yield ("".join(turned[:-1]), turned[-1])
    for part in name:
        if _HAN_RUN.fullmatch(part):
            given = part[-2:]
            yield from (
                (form,) for form in (part, given) if len(form) > 1 and not _is_common((form,))
            )
        elif len(part) >= _SHORTEST_WORD and not is_shared((part,)):
            yield (part,)
    for number in map(words_of, record.numbers):
        if len("".join(number)) >= _SHORTEST_CHART_NUMBER and not is_shared(number):
            yield number


def _candidates(record: Record) -> set[Words]:
    found: set[Words] = {(word,) for word in words_of(record.text) if _is_telling(word)}
    found.update(
        (word,) for word in words_of(record.chinese) if word.isascii() and _is_telling(word)
    )
    for text in (record.text, record.chinese):
        for identifier in find_identifiers(text):
            words = words_of(text[identifier.start : identifier.end])
            if identifier.kind is not Kind.DATE and _is_telling("".join(words)):
                found.add(words)
    return found


def _is_telling(word: str) -> bool:
    return len(word) >= (_SHORTEST_NUMBER if word.isdigit() else _SHORTEST_WORD)


def _is_common(words: Words) -> bool:
    """A word of the starter pack is everybody's, however few of a hospital's summaries have it."""
    english, chinese = _starter_pack()
    return len(words) == 1 and (words[0] in english if words[0].isascii() else words[0] in chinese)


@cache
def _starter_pack() -> tuple[frozenset[str], str]:
    rows = [(pair.en, pair.zh) for pair in starter_pairs()]
    rows += [(term["english"], term["chinese"]) for term in starter_terms()]
    english, chinese = map("\n".join, zip(*rows, strict=True))
    return frozenset(words_of(english)), chinese
