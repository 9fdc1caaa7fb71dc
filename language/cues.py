"""Finds the cues of `data/cues/` in a text: one pass for every topic, in either language."""

import re
import tomllib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from language import DATA
from language.flags import Span
from language.phrases import Phrase, items, read_phrases
from language.text import Language, plain

UNRELATED = "unrelated"  # The meaning of words that only look like a cue.

ALSO, OR = "also", "or"  # The directions of a firm cue's second, loose meaning.
_ENGLISH_KEYS = re.compile(r"[a-z]+|\S").finditer
_FIRST_WORD = re.compile(r"[a-z*]+|\S").match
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


class _Rule(NamedTuple):
    phrase: Phrase
    topic: str
    means: str
    firm: bool
    direction: str


class Cues:
    """Within a topic the leftmost cue wins, then the longest, then the one listed first."""

    def __init__(self, text: str, language: Language) -> None:
        """`text` has been through `plain`."""
        self._found: dict[str, list[Cue]] = {}
        self._firm: dict[str, list[Cue]] = {}
        lower, rules_at = text.lower(), _rules_at(language)
        if language is Language.ENGLISH:
            keys = [(word.start(), word[0]) for word in _ENGLISH_KEYS(lower)]
        else:
            keys = [(start, lower[start : start + 2]) for start in range(len(lower))]
        for start, key in keys:
            for phrase, topic, means, firm, direction in rules_at(key):
                if end := phrase.end_at(text, lower, start):
                    cue = Cue(start, end, means, firm, direction)
                    self._found.setdefault(topic, []).append(cue)

    def __contains__(self, topic: str) -> bool:
        return topic in self._found and bool(self.firm(topic))

    def firm(self, topic: str) -> list[Cue]:
        """In order. The list is shared: do not change it."""
        if topic not in self._firm:
            self._firm[topic] = [cue for cue in self._taken(topic) if cue.value != UNRELATED]
        return self._firm[topic]

    def all(self, topic: str) -> list[Cue]:
        """Every match, overlapping ones too."""
        return self._found.get(topic) or self._taken(topic)

    def unrelated(self, topic: str) -> list[Span]:
        return [cue.span for cue in self._taken(topic) if cue.value == UNRELATED]

    def loose(self, topic: str) -> list[Cue]:
        """Among the words that no firm cue or idiom has taken."""
        if topic not in self._found:
            return self._taken(topic)
        by_value = defaultdict(list)
        taken = {at for cue in self._taken(topic) for at in range(cue.start, cue.end)}
        for cue in self._found.get(topic, ()):
            if cue.direction in (ALSO, OR):
                is_free = any(firm.span == cue.span for firm in self.inside(topic, *cue.span))
            else:
                is_free = not cue.firm and taken.isdisjoint(range(cue.start, cue.end))
            if is_free:
                by_value[cue.value].append(cue)
        return [cue for cues in by_value.values() for cue in _leftmost_longest(cues)]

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
        return cue if cue and cue.start - position <= 1 else None

    def ending(self, topic: str, position: int) -> Cue | None:
        """The cue that ends there, or one space sooner."""
        cue = self.before(topic, position)
        return cue if cue and position - cue.end <= 1 else None

    def stretch(self, topic: str, span: Span, limits: Span) -> Span:
        """The span, widened to the nearest cue on each side."""
        before, after = self.before(topic, span[0]), self.after(topic, span[1])
        return (
            max(before.end, limits[0]) if before else limits[0],
            min(after.start, limits[1]) if after else limits[1],
        )

    def answering(self, other: "Cues") -> list[Span]:
        """Where these say, firmly or loosely, something that the other's firm cues say."""
        return [
            cue.span
            for topic in self._found.keys() & other._found.keys()
            if (said := {cue.value for cue in other.firm(topic)})
            for cue in self._found[topic]
            if cue.value in said
        ]

    def _taken(self, topic: str) -> list[Cue]:
        if topic not in self._found:
            if topic not in topics():
                raise KeyError(topic)
            return []
        return _leftmost_longest([cue for cue in self._found[topic] if cue.firm])


def _leftmost_longest(cues: list[Cue]) -> list[Cue]:
    if len(cues) < 2:
        return cues
    chosen: list[Cue] = []
    for cue in sorted(cues, key=lambda cue: (cue.start, -cue.end)):
        if not chosen or cue.start >= chosen[-1].end:
            chosen.append(cue)
    return chosen


@lru_cache(maxsize=20_000)
def cues_in(words: str, language: Language) -> Cues:
    """For a dictionary's words and phrases, which come again and again. A sentence has its own."""
    return Cues(plain(words), language)


@cache
def topics() -> dict[str, list[dict[str, Any]]]:
    """Each topic's rows, as the files have them."""
    found: dict[str, list[dict[str, Any]]] = {}
    for path in sorted((DATA / "cues").glob("*.toml")):
        for topic, rows in tomllib.loads(path.read_text(encoding="utf-8")).items():
            found.setdefault(topic, []).extend(rows)
    return found


def _rules(language: Language) -> Iterator[_Rule]:
    lists = {
        name: f"({'|'.join(item.strip() for item in items(words))})"
        for row in topics()["lists"]
        for name, words in row.items()
    }
    for topic, rows in topics().items():
        for row in rows:
            means, direction = row.get("means", topic), row.get("direction", "")
            for column, firm in ((language.value, True), (f"{language.value}_maybe", False)):
                for phrase in read_phrases(row.get(column, ""), lists):
                    yield _Rule(phrase, topic, means, firm, direction)
                    for second in (ALSO, OR):
                        if firm and second in row:
                            yield _Rule(phrase, topic, row[second], False, second)


@cache
def _rules_at(language: Language) -> Callable[[str], tuple[_Rule, ...]]:
    """Gives the rules that may start at an English word, or at two Chinese characters."""
    exact: dict[str, list[tuple[int, _Rule]]] = defaultdict(list)
    partial: dict[tuple[str, str], list[tuple[int, _Rule]]] = defaultdict(list)
    for numbered in enumerate(_rules(language)):
        words = numbered[1].phrase.words.lower()
        if language is Language.CHINESE:
            exact[words[:1] if words[1:2] in "<*" else words[:2]].append(numbered)
        elif (first := _FIRST_WORD(words)) and "*" in first[0]:
            partial[first[0].partition("*")[0], first[0].rpartition("*")[2]].append(numbered)
        elif first:
            exact[first[0]].append(numbered)

    @lru_cache(maxsize=50_000)
    def rules_at(key: str) -> tuple[_Rule, ...]:
        found = [*exact.get(key, ())]
        if language is Language.CHINESE and key[1:]:
            found += exact.get(key[0], ())
        for (head, tail), rules in partial.items():
            if key.startswith(head) and key.endswith(tail):
                found += rules
        return tuple(rule for _, rule in sorted(found, key=_START))

    return rules_at


def cue_values(words: str, language: Language) -> list[str]:
    """The negations, doubts and sides that some words state, in order."""
    cues = cues_in(words, language)
    states = {word.start for word in cues.firm("negative_word")}
    found = [cue for topic in ("negation", "doubt", "side") for cue in cues.firm(topic)]
    return [str(cue.value) for cue in sorted(found, key=_START) if cue.start not in states]
