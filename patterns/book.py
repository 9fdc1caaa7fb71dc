"""Finding bilingual patterns in a tagged sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from language.slots import TaggedSentence
from language.standing import Standing
from language.tokens import fold, token_texts
from patterns import notation
from patterns.notation import Keys, Part, Target


class Pattern(NamedTuple):
    id: int | None
    keys: Keys
    target: Target
    standing: Standing

    @classmethod
    def parse(cls, english: str, chinese: str, standing: Standing = Standing.APPROVED) -> "Pattern":
        return cls(None, *notation.parse(english, chinese), standing)

    @property
    def is_class(self) -> bool:
        return notation.has_class(self.keys)

    @property
    def english(self) -> str:
        return notation.write_english(self.keys)

    @property
    def chinese(self) -> str:
        return notation.write_chinese(self.keys, self.target)


class Match(NamedTuple):
    """`pattern` covers the sentence's `units[start:end]`."""

    start: int
    end: int
    pattern: Pattern
    units: tuple[int, ...]  # The sentence's unit for each of the pattern's keys.

    @property
    def parts(self) -> tuple[Part, ...]:
        """The pattern's target, each number now an index into the sentence's units."""
        return tuple(self.units[p] if isinstance(p, int) else p for p in self.pattern.target)

    def of(self, pattern: Pattern) -> "Match":
        """The same place, with another translation of the same English."""
        return self._replace(pattern=pattern)


@dataclass(slots=True)
class _Node:
    children: dict[str, "_Node"] = field(default_factory=dict)
    pattern: Pattern | None = None


class PatternBook:
    """Patterns in a trie, so that matching takes no longer as the book grows."""

    def __init__(self, patterns: Iterable[Pattern] = ()) -> None:
        self._patterns = {pattern.keys: pattern for pattern in patterns}
        self._root = _Node()
        for pattern in self._patterns.values():
            node = self._root
            for key in pattern.keys:
                if key not in node.children:
                    node.children[key] = _Node()
                node = node.children[key]
            node.pattern = pattern

    def __len__(self) -> int:
        return len(self._patterns)

    def __iter__(self) -> Iterator[Pattern]:
        return iter(self._patterns.values())

    def get(self, keys: Sequence[str]) -> Pattern | None:
        return self._patterns.get(tuple(keys))

    def matches(self, keys: Sequence[str]) -> list[Match]:
        """Every occurrence, overlapping ones too: leftmost first, then longest first."""
        return self._search([[(key,)] for key in keys])

    def matches_in(self, tagged: TaggedSentence) -> list[Match]:
        """As `matches`, but a pattern's own words may also spell out a whole slot.

        So `he received SURGERY` applies although "he" is tagged, and a pattern keeps working
        after one of its words becomes a term. Such a slot is absent from the match's parts.
        """
        spellings: list[list[Keys]] = []
        for unit in tagged.units:
            spellings.append([(unit.key,)])
            if unit.slot:
                spellings[-1].append(tuple(map(str.lower, token_texts(fold(unit.slot.text)))))
        return self._search(spellings)

    def _search(self, spellings: Sequence[Sequence[Keys]]) -> list[Match]:
        found = []
        for start in range(len(spellings)):
            # Each path holds the sentence's unit for every key walked so far.
            paths: list[tuple[_Node, tuple[int, ...]]] = [(self._root, ())]
            for index in range(start, len(spellings)):
                paths = [
                    (reached, units + (index,) * len(spelling))
                    for node, units in paths
                    for spelling in spellings[index]
                    if (reached := _walk(node, spelling))
                ]
                if not paths:
                    break
                found += [_match(node.pattern, units) for node, units in paths if node.pattern]
        return sorted(found, key=lambda match: (match.start, -match.end, _slot_count(match)))


def _walk(node: _Node, keys: Keys) -> _Node | None:
    for key in keys:
        if key not in node.children:
            return None
        node = node.children[key]
    return node


def _match(pattern: Pattern, units: tuple[int, ...]) -> Match:
    return Match(units[0], units[-1] + 1, pattern, units)


def _slot_count(match: Match) -> int:
    """Over the same span, the pattern that spells more out is the more particular."""
    return sum(key in notation.CLASS_NAMES for key in match.pattern.keys)
