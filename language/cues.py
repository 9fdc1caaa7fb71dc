"""Finds the cues of `data/cues/` in a text: one pass for every topic, in either language."""

import tomllib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from language import DATA
from language.flags import Span
from language.phrase_index import PhraseIndex, Words
from language.phrases import items, read_phrases
from language.text import Language, plain

UNRELATED = "unrelated"  # The meaning of words that only look like a cue.

ALSO, OR = "also", "or"  # The directions of a firm cue's second, loose meaning.
_POLAR = frozenset({"negation", "doubt", "side", "negative_word"})
_START, _END = itemgetter(0), itemgetter(1)


class Cue(NamedTuple):
    """Words that state something. A firm cue needs a counterpart; a loose one can be one."""

    start: int
    end: int
    value: Hashable
    firm: bool = True
    direction: str = ""

    @property
    def span(self) -> Span:
        return self.start, self.end


class Cues:
    """Within a topic the leftmost cue wins, then the longest, then the one listed first."""

    def __init__(self, text: str, language: Language, only: frozenset[str] | None = None) -> None:
        """`text` has been through `plain`. It is quicker to look for `only` a few topics."""
        self._words, self._language = Words(text, language), language
        self._found: dict[str, list[Cue]] = defaultdict(list)
        for start, end, row in _firm_index(language, only).find(self._words):
            self._found[row.topic].append(Cue(start, end, row.means, True, row.direction))
        self._firm = {
            topic: cues
            for topic, found in self._found.items()
            if (cues := [cue for cue in _leftmost_longest(found) if cue.value != UNRELATED])
        }
        self._loose: dict[str, list[Cue]] = {}

    def __contains__(self, topic: str) -> bool:
        return topic in self._firm

    def stated(self, topics: Iterable[str]) -> list[str]:
        """Those of the topics that have a firm cue."""
        return [topic for topic in topics if topic in self._firm]

    def firm(self, topic: str) -> list[Cue]:
        """In order. The list is shared: do not change it."""
        return self._firm.get(topic) or []

    def all(self, topic: str) -> list[Cue]:
        """Every firm match, overlapping ones too."""
        return self._found.get(topic, [])

    def unrelated(self, topic: str) -> list[Span]:
        return [cue.span for cue in _leftmost_longest(self.all(topic)) if cue.value == UNRELATED]

    def loose(self, topic: str) -> list[Cue]:
        """Among the words that no firm cue or idiom has taken. The list is shared too."""
        if topic not in self._loose:
            by_value = defaultdict(list)
            taken = {at for cue in _leftmost_longest(self.all(topic)) for at in range(*cue.span)}
            for start, end, row in _loose_index(self._language, topic).find(self._words):
                if row.direction in (ALSO, OR):
                    is_free = any(
                        cue.span == (start, end) for cue in self.inside(topic, start, end)
                    )
                else:
                    is_free = taken.isdisjoint(range(start, end))
                if is_free:
                    by_value[row.means].append(Cue(start, end, row.means, False, row.direction))
            self._loose[topic] = [c for cues in by_value.values() for c in _leftmost_longest(cues)]
        return self._loose[topic]

    def inside(self, topic: str, start: int, end: int) -> list[Cue]:
        cues = self.firm(topic)
        return cues[bisect_left(cues, start, key=_START) : bisect_right(cues, end, key=_END)]

    def between(self, topic: str, start: int, end: int) -> list[Cue]:
        """The cues that start in the stretch, at either edge of it too."""
        cues = self.firm(topic)
        return cues[bisect_left(cues, start, key=_START) : bisect_right(cues, end, key=_START)]

    def after(self, topic: str, position: int) -> Cue | None:
        cues = self.firm(topic)
        index = bisect_left(cues, position, key=_START)
        return cues[index] if index < len(cues) else None

    def before(self, topic: str, position: int) -> Cue | None:
        cues = self.firm(topic)
        index = bisect_right(cues, position, key=_END)
        return cues[index - 1] if index else None

    def starting(self, topic: str, position: int) -> Cue | None:
        """The cue that starts there, or one space later."""
        cue = self.after(topic, position)
        return (
            cue
            if cue and self._words.text[position : min(cue.start, position + 2)] in " "
            else None
        )

    def ending(self, topic: str, position: int) -> Cue | None:
        """The cue that ends there, or one space sooner."""
        cue = self.before(topic, position)
        return (
            cue if cue and self._words.text[max(cue.end, position - 2) : position] in " " else None
        )

    def stretch(self, topic: str, span: Span, limits: Span) -> Span:
        """The span, widened to the nearest cue on each side."""
        before, after = self.before(topic, span[0]), self.after(topic, span[1])
        return (
            max(before.end, limits[0]) if before else limits[0],
            min(after.start, limits[1]) if after else limits[1],
        )

    def answered(self, other: "Cues") -> list[Span]:
        """Where these firmly say something that the other says too."""
        return [
            cue.span
            for topic, cues in self._firm.items()
            if (said := {cue.value for cue in (*other.firm(topic), *other.loose(topic))})
            for cue in cues
            if cue.value in said
        ]

    def answering(self, other: "Cues") -> list[Span]:
        """Where these say, firmly or loosely, something that the other's firm cues say."""
        return [
            cue.span
            for topic, cues in other._firm.items()
            if (said := {cue.value for cue in cues})
            for cue in (*self.all(topic), *self.loose(topic))
            if cue.value in said
        ]


def _leftmost_longest(cues: list[Cue]) -> list[Cue]:
    if len(cues) < 2:
        return cues
    chosen: list[Cue] = []
    for cue in sorted(cues, key=lambda cue: (cue.start, -cue.end)):
        if not chosen or cue.start >= chosen[-1].end:
            chosen.append(cue)
    return chosen


@lru_cache(maxsize=20_000)
def cues_in(words: str, language: Language, only: frozenset[str] | None = None) -> Cues:
    """For a dictionary's words and phrases, which come again and again. A sentence has its own."""
    return Cues(plain(words), language, only)


@cache
def _files() -> dict[str, dict[str, list[dict[str, Any]]]]:
    paths = sorted((DATA / "cues").glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}


@cache
def opposites() -> tuple[str, ...]:
    return tuple(topic for topic in _files()["opposites"] if topic != "lists")


@cache
def topics() -> dict[str, list[dict[str, Any]]]:
    """Each topic's rows, as the files have them."""
    found: dict[str, list[dict[str, Any]]] = {}
    for file in _files().values():
        for topic, rows in file.items():
            found.setdefault(topic, []).extend(rows)
    return found


class _Row(NamedTuple):
    topic: str
    means: str
    direction: str


@cache
def _lists() -> dict[str, str]:
    return {
        name: f"({'|'.join(items(words))})"
        for row in topics()["lists"]
        for name, words in row.items()
    }


@cache
def _firm_index(language: Language, only: frozenset[str] | None) -> PhraseIndex[_Row]:
    index: PhraseIndex[_Row] = PhraseIndex(language)
    for topic in topics() if only is None else only:
        for row in topics()[topic]:
            meaning = _Row(topic, row.get("means", topic), row.get("direction", ""))
            index.add(read_phrases(row.get(language.value, ""), _lists()), meaning)
    return index


@cache
def _loose_index(language: Language, topic: str) -> PhraseIndex[_Row]:
    """One for each topic, as few topics come up in any sentence."""
    index: PhraseIndex[_Row] = PhraseIndex(language)
    for row in topics()[topic]:
        words = row.get(f"{language.value}_maybe", "")
        index.add(read_phrases(words, _lists()), _Row(topic, row.get("means", topic), ""))
        for second in row.keys() & {ALSO, OR}:
            phrases = read_phrases(row.get(language.value, ""), _lists())
            index.add(phrases, _Row(topic, row[second], second))
    return index


@cache
def first_words(topic: str) -> frozenset[str]:
    """The words with which the topic's English cues start."""
    rows = topics()[topic]
    phrases = (each for row in rows for each in read_phrases(row["english"], _lists()))
    return frozenset(phrase.words.split()[0] for phrase in phrases)


def may_open_cue(key: str, language: Language, names: frozenset[str]) -> bool:
    """Whether a firm cue of these topics can start at an English word or two Chinese characters."""
    return any(row.means != UNRELATED for row in _firm_index(language, names).starting_with(key))


def cue_values(words: str, language: Language) -> list[str]:
    """The negations, doubts and sides that some words state, in order."""
    cues = cues_in(words, language, _POLAR)
    states = {word.start for word in cues.firm("negative_word")}
    found = [cue for topic in ("negation", "doubt", "side") for cue in cues.firm(topic)]
    return [str(cue.value) for cue in sorted(found, key=_START) if cue.start not in states]
