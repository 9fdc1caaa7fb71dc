"""Terms, indexed for matching.

The index is a trie of words that grows only where text leads. Building sorts the entries by their
first word and no further, so a process with 120,000 terms starts quickly, and a changed term
replaces one small branch.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from language.ambiguity import is_ambiguous, likeliest_first
from language.entries import Entry, bare, is_abbreviation, plurals, term_words
from language.homographs import FIGURATIVE
from language.readings import Spelling, choose
from language.rules.base import Passage
from language.slots import Reading, Slot, SlotClass, Unit
from language.standing import Standing
from language.tokens import fold
from language.vetting import reason_to_hold_back

Match = tuple[int, int, tuple[Entry, ...]]
"""First token, token after the last, and the readings."""

_DOTTED = re.compile(r"\.[A-Za-z]\b").search
_NO_PLURAL = (SlotClass.WORD, SlotClass.FREQUENCY, SlotClass.ROUTE)
_SPELLINGS_REMEMBERED = 16


def _keys_at(entry: Entry, depth: int) -> list[str]:
    """What may stand as the entry's word at this depth: that word, or the last one's plurals."""
    *plain, rest = entry.english.split(" ", depth + 1)
    letters = "".join(plain)
    if (
        len(plain) > depth
        and letters.isalpha()
        and letters.isascii()
        and all(plain)
        and rest[:1].isalnum()
    ):
        return [plain[depth].lower()]  # Most terms, and no need to tokenise them.
    words = term_words(entry.english)
    if depth >= len(words):
        return []
    # A drug's name is matched as it is spelt: one letter more may be another drug.
    is_name = entry.slot_class == SlotClass.DRUG and not entry.chinese
    if depth + 1 < len(words) or is_name or entry.slot_class in _NO_PLURAL:
        return [words[depth].lower()]
    return [words[depth].lower(), *plurals(words[depth])]


def _may_hide_a_slot(phrase: Entry, words: Sequence[str]) -> bool:
    return phrase.standing == Standing.APPROVED or not FIGURATIVE.isdisjoint(words)


class _Node:
    """The entries that start with the words that lead here."""

    __slots__ = ("chosen", "depth", "entries", "following", "key", "matters", "spellings")

    def __init__(self, key: str, depth: int, entries: list[Entry]) -> None:
        self.key, self.depth, self.entries = key, depth, entries
        self.following: dict[str, _Node] | None = None

    def open(self) -> dict[str, "_Node"]:
        """Part the entries that end here from those that go on."""
        following: dict[str, _Node] = {}
        spellings = []
        for entry in self.entries:
            keys = _keys_at(entry, self.depth + 1)
            _file(following, keys, self.depth + 1, entry)
            if not keys:
                words = term_words(entry.english)
                spellings.append(Spelling(entry, words, plural=words[-1].lower() != self.key))
        self.spellings = spellings
        self.chosen: dict[str, tuple[Entry, ...]] = {}
        # Most words of a text are dictionary words, and make no difference to its slots.
        self.matters = any(
            entry.slot_class != SlotClass.WORD
            or (self.depth and _may_hide_a_slot(entry, words))
            or (len(spellings) > 1 and (is_abbreviation(entry.english) or "/" in entry.english))
            for entry, words, _ in spellings
        )
        self.following = following  # Last, because other threads take it to mean "open".
        return following

    def step(self, key: str) -> "_Node | None":
        return (self.open() if self.following is None else self.following).get(key)

    def readings(self, written: str) -> tuple[Entry, ...]:
        """The meanings of these words in this letter case, the usual one first."""
        if self.following is None:
            self.open()
        chosen = self.chosen.get(written)
        if chosen is None:
            chosen = choose(self.spellings, term_words(written)) if self.spellings else ()
            if len(self.chosen) < _SPELLINGS_REMEMBERED:
                self.chosen[written] = chosen
        return chosen


def _file(nodes: dict[str, _Node], keys: list[str], depth: int, entry: Entry) -> None:
    for key in keys:
        if node := nodes.get(key):
            node.entries.append(entry)
        else:
            nodes[key] = _Node(key, depth, [entry])


class Lexicon:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._roots: dict[str, _Node] = {}
        for entry in entries:
            _file(self._roots, _keys_at(entry, 0), 0, entry)

    def add(self, entry: Entry) -> None:
        for key in _keys_at(entry, 0):
            self._roots[key] = _Node(key, 0, [*self._entries_under(key), entry])

    def discard(self, entry: Entry) -> None:
        for key in _keys_at(entry, 0):
            others = [each for each in self._entries_under(key) if each != entry]
            self._roots[key] = _Node(key, 0, others)

    def _entries_under(self, key: str) -> list[Entry]:
        return self._roots[key].entries if key in self._roots else []

    def entries(self) -> Iterator[Entry]:
        """Every entry that tagging may use, once."""
        for key, node in list(self._roots.items()):
            for entry in node.entries:
                words = term_words(entry.english)
                if words[0].lower() == key and not reason_to_hold_back(entry, words):
                    yield entry

    def lookup(self, english: str) -> tuple[Entry, ...]:
        """The readings that tagging gives exactly this text, the usual one first."""
        keys = [word.lower() for word in term_words(english)]
        node = self._roots.get(keys[0]) if keys else None
        for key in keys[1:]:
            node = node.step(key) if node else None
        return node.readings(english) if node else ()

    def matches(
        self,
        text: str,
        keys: list[str],
        starts: Sequence[int],
        ends: Sequence[int],
        *,
        every_word: bool = False,
    ) -> list[Match]:
        """Every term and dictionary phrase in the tokens, overlapping ones too, in order."""
        found = []
        keys = [*(map(bare, keys) if "'s" in text or _DOTTED(text) else keys), "", ""]
        for first, node in enumerate(map(self._roots.get, keys)):
            stop = first
            while node is not None:
                stop += 1
                following = node.following
                if following is None:
                    following = node.open()
                if node.matters or every_word:
                    written = text[starts[first] : ends[stop - 1]]
                    if readings := node.chosen.get(written) or node.readings(written):
                        found.append((first, stop, readings))
                key = keys[stop]
                if key == "-" and ends[stop - 1] == starts[stop]:
                    stop += 1
                    key = keys[stop]
                node = following.get(key)
        return found

    def words(self, units: Sequence[Unit], text: str = "") -> list[Slot]:
        """Dictionary entries over the units that are not slots: longest first, never overlapping.

        Pass the sentence's text, or abbreviations match in any letter case.
        """
        found: list[Slot] = []
        first = 0
        while first < len(units):
            first, slot = self._longest_word(units, first, text)
            if slot:
                found.append(slot)
        return found

    def _longest_word(
        self, units: Sequence[Unit], first: int, text: str
    ) -> tuple[int, Slot | None]:
        best: tuple[int, Slot | None] = first + 1, None
        node, start = None, units[first].start
        for last in range(first, len(units)):
            unit = units[last]
            if unit.key == "-" and last > first:
                continue
            node = node.step(bare(unit.key)) if node else self._roots.get(bare(unit.key))
            if unit.slot or not node:
                break
            written = text[start : unit.end] or " ".join(u.key for u in units[first : last + 1])
            readings = node.readings(written) or (() if text else node.readings(written.upper()))
            if text and len(readings) > 1 and is_ambiguous(readings):
                readings, _ = likeliest_first(readings, Passage(fold(text), ""), start, unit.end)
            if words := [each for each in readings if each.slot_class == SlotClass.WORD]:
                best = last + 1, term_slot(start, unit.end, written, words)
        return best


def term_slot(
    start: int, end: int, written: str, readings: Sequence[Entry], by_context: bool = False
) -> Slot:
    _, slot_class, chinese, standing, source, term_id, _, _ = readings[0]
    others: tuple[Reading, ...] = ()
    if len(readings) > 1:
        others = tuple(Reading(each.chinese or written, each.slot_class) for each in readings[1:])
    chinese = chinese or written
    fields = (
        start,
        end,
        written,
        slot_class,
        chinese,
        "",
        standing,
        source,
        term_id,
        others,
        by_context,
    )
    return tuple.__new__(Slot, fields)
