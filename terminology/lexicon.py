"""Terms, indexed for matching.

Building only sorts entries by their first word. The trie under a word is made when text first
holds that word, so a process with 120,000 terms starts quickly and a change redoes one small trie.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from core.standing import Standing
from terminology.entries import Entry, is_abbreviation, plurals, term_words
from terminology.slots import Reading, Slot, SlotClass, Unit
from terminology.vetting import reason_to_hold_back

_PLAIN_FIRST_WORD = re.compile(r"[A-Za-z]{2,}(?=,? \w)").match
_VOWEL = re.compile("[aeiouy]").search

# Inside a longer term these match only as capitals: "hepatitis a year ago" is not hepatitis A.
_WORDS_WHEN_SMALL = frozenset({"a", "all", "as", "us", "it", "is", "am", "at", "on", "or", "pet"})
# Orders are often typed small (bid, po), but these mean something else then.
_NOT_ORDERS_WHEN_SMALL = frozenset({"os", "st", "pr", "ip", "sos", "rect", "vag", "supp"})
# In a sentence typed in capitals these are words, not abbreviations.
_WORDS_WHEN_SHOUTED = frozenset({"AS", "ALL", "TEN", "TIPS", "FISH", "US", "IT", "FAST", "MAP"})
_ORDERS = (SlotClass.FREQUENCY, SlotClass.ROUTE)


class _Spelling(NamedTuple):
    entry: Entry
    words: Sequence[str]
    plural: bool


class Node:
    """The terms that end at a word, and the words that may follow it."""

    __slots__ = ("_chosen", "following", "spellings")

    def __init__(self) -> None:
        self.following: dict[str, Node] = {}
        self.spellings: list[_Spelling] = []
        self._chosen: dict[str, tuple[Entry, ...]] = {}

    def readings(self, written: str) -> tuple[Entry, ...]:
        """The meanings of these words in this letter case, the usual one first."""
        chosen = self._chosen.get(written)
        if chosen is None:
            chosen = _choose(self.spellings, term_words(written))
            if len(self._chosen) < 16:
                self._chosen[written] = chosen
        return chosen


class Lexicon:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._by_first_word: dict[str, list[Entry]] = {}
        self._tries: dict[str, Node] = {}
        for entry in entries:
            for word in _first_words(entry.english):
                self._by_first_word.setdefault(word, []).append(entry)

    def add(self, entry: Entry) -> None:
        for word in _first_words(entry.english):
            self._replace(word, [*self._by_first_word.get(word, ()), entry])

    def discard(self, term_id: int, english: str) -> None:
        for word in _first_words(english):
            entries = self._by_first_word.get(word, ())
            self._replace(word, [entry for entry in entries if entry.term_id != term_id])

    def _replace(self, word: str, entries: list[Entry]) -> None:
        self._by_first_word[word] = entries
        self._tries.pop(word, None)

    def entries(self) -> Iterator[Entry]:
        """Every entry that tagging may use, once."""
        for word, entries in list(self._by_first_word.items()):
            for entry in entries:
                words = term_words(entry.english)
                if words[0].lower() == word and not reason_to_hold_back(entry, words):
                    yield entry

    def lookup(self, english: str) -> tuple[Entry, ...]:
        """The readings that tagging gives exactly this text, the usual one first."""
        words = [word.lower() for word in term_words(english)]
        node = self._trie(words[0]) if words else None
        for word in words[1:]:
            node = node.following.get(word) if node else None
        return node.readings(english) if node else ()

    def _trie(self, word: str) -> Node | None:
        if word in self._tries:
            return self._tries[word]
        entries = self._by_first_word.get(word)
        if entries is None:
            return None
        trie = self._tries[word] = _build_trie(word, entries)
        if self._by_first_word[word] is not entries:  # Another thread changed it meanwhile.
            self._tries.pop(word, None)
        return trie

    def matches(
        self, text: str, keys: Sequence[str], starts: Sequence[int], ends: Sequence[int]
    ) -> list[tuple[int, int, tuple[Entry, ...]]]:
        """First token, token after the last, and readings of every term, overlapping ones too."""
        found = []
        count = len(keys)
        known, tries = self._by_first_word, self._tries
        if "'s" in text:
            keys = [key.removesuffix("'s") for key in keys]
        for first, key in enumerate(keys):
            if key not in known:
                continue
            node = tries.get(key) or self._trie(key)
            stop = first + 1
            while node:
                if node.spellings and (
                    readings := node.readings(text[starts[first] : ends[stop - 1]])
                ):
                    found.append((first, stop, readings))
                if stop == count:
                    break
                if keys[stop] == "-" and stop + 1 < count and ends[stop - 1] == starts[stop]:
                    stop += 1
                node = node.following.get(keys[stop])
                stop += 1
        if found and text.isupper() and count > 3:
            return [
                m for m in found if text[starts[m[0]] : ends[m[1] - 1]] not in _WORDS_WHEN_SHOUTED
            ]
        return found

    def words(self, units: Sequence[Unit], text: str = "") -> list[Slot]:
        """Dictionary entries over the units that are not slots: longest first, never overlapping.

        Pass the sentence's text, or abbreviations match in any letter case.
        """
        found: list[Slot] = []
        first = 0
        while first < len(units):
            stop, slot = self._longest_word(units, first, text)
            if slot:
                found.append(slot)
            first = stop
        return found

    def _longest_word(
        self, units: Sequence[Unit], first: int, text: str
    ) -> tuple[int, Slot | None]:
        best: tuple[int, Slot | None] = first + 1, None
        node = None
        for last in range(first, len(units)):
            unit = units[last]
            if unit.key == "-" and last > first:
                continue
            key = unit.key.removesuffix("'s")
            node = node.following.get(key) if node else self._trie(key)
            if unit.slot or not node:
                break
            start = units[first].start
            written = text[start : unit.end] or " ".join(u.key for u in units[first : last + 1])
            readings = node.readings(written)
            if not readings and not text:
                readings = tuple(s.entry for s in node.spellings if not s.plural)
            if words := [e for e in readings if e.slot_class == SlotClass.WORD and e.chinese]:
                best = last + 1, term_slot(start, unit.end, written, words)
        return best


def term_slot(start: int, end: int, written: str, readings: Sequence[Entry]) -> Slot:
    entry = readings[0]
    others = (
        tuple(Reading(other.chinese or written, other.slot_class) for other in readings[1:])
        if len(readings) > 1
        else ()
    )
    chinese = entry.chinese or written
    return Slot(
        start, end, written, entry.slot_class, chinese, "", entry.standing, entry.source,
        entry.term_id, others,
    )  # fmt: skip


def _first_words(english: str) -> list[str]:
    if plain := _PLAIN_FIRST_WORD(english):
        return [plain.group().lower()]
    words = term_words(english)
    if len(words) == 1:
        return [words[0].lower(), *plurals(words[0])]
    return [word.lower() for word in words[:1]]


def _build_trie(first_word: str, entries: list[Entry]) -> Node:
    root = Node()
    for entry in entries:
        words = term_words(entry.english)
        if reason_to_hold_back(entry, words):
            continue
        *keys, last = (word.lower() for word in words)
        # A drug's name is matched as it is spelt: one letter more may be another drug.
        is_name = entry.slot_class == SlotClass.DRUG and not entry.chinese
        has_plural = not is_name and entry.slot_class not in (SlotClass.WORD, *_ORDERS)
        for ending in [last, *(plurals(words[-1]) if has_plural else ())]:
            head, *rest = *keys, ending
            if head != first_word:
                continue
            node = root
            for key in rest:
                node = node.following.get(key) or node.following.setdefault(key, Node())
            node.spellings.append(_Spelling(entry, words, plural=ending != last))
    return root


def _choose(spellings: list[_Spelling], written: list[str]) -> tuple[Entry, ...]:
    """Approved beats the starter pack, which beats other lists."""
    fits = [(fit, s.entry) for s in spellings if (fit := _fit(s, written)) is not None]
    if not fits:
        return ()
    # An unreviewed import never outranks a vouched-for term by being spelt more exactly.
    best = min((not entry.is_vouched_for, fit) for fit, entry in fits)
    entries = sorted(
        (entry for fit, entry in fits if fit == best[1]),
        key=lambda e: (
            e.standing != Standing.APPROVED,
            not e.is_vouched_for,
            -e.priority,
            e.term_id or 0,
        ),
    )
    first = entries[0]
    if first.standing == Standing.APPROVED and not first.ambiguous:
        entries = [
            e for e in entries if (e.standing, e.priority) == (first.standing, first.priority)
        ]
    elif any(entry.ambiguous and entry.is_vouched_for for entry in entries):
        # An unreviewed list adds a meaning only where staff have kept it beside their own.
        keeps_imports = first.standing == Standing.APPROVED
        entries = [e for e in entries if e.ambiguous and (e.is_vouched_for or keeps_imports)]
    elif first.is_vouched_for:
        # The starter's files overlap: these are wordings of one meaning, and a slot is safer.
        return (min(entries, key=lambda e: (not e.is_vouched_for, e.slot_class == SlotClass.WORD)),)
    by_chinese: dict[str, Entry] = {}
    for entry in [entry for entry in entries if entry.chinese or entry.ambiguous] or entries:
        by_chinese.setdefault(entry.chinese, entry)
    return tuple(by_chinese.values())


def _fit(spelling: _Spelling, written: list[str]) -> int | None:
    """0 for the term as it is spelt, more for a looser match, None for another word."""
    words = spelling.words
    if len(words) > 1:
        for word, seen in zip(words, written, strict=False):
            if seen in _WORDS_WHEN_SMALL and word.isupper() and not _is_hyphenated(spelling):
                return None
        return int(spelling.plural)
    word, seen = words[0], written[0]
    if not is_abbreviation(word):
        return 2 if spelling.plural else int(is_abbreviation(seen))
    if spelling.plural:
        return 2 if seen == word + "s" else None
    if seen == word:
        return 0
    if spelling.entry.slot_class in _ORDERS:
        return None if seen.lower() in _NOT_ORDERS_WHEN_SMALL else 3
    if not word.isalpha() or (len(word) > 2 and not _VOWEL(seen.lower())):
        return 3  # No ordinary word looks like cxr, hba1c or d/c.
    return 3 if len(word) > 4 or (seen.isupper() and len(seen) > 1) else None


def _is_hyphenated(spelling: _Spelling) -> bool:
    return "-" in spelling.entry.english
