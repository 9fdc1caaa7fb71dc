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
from language.synonyms import chinese_drug_names
from language.syntax.inflection import stems
from language.tokens import fold
from language.vetting import reason_to_hold_back

Match = tuple[int, int, tuple[Entry, ...]]
"""First token, token after the last, and the readings."""

_DOTTED = re.compile(r"\.[A-Za-z]\b").search
_NO_PLURAL = (SlotClass.WORD, SlotClass.FREQUENCY, SlotClass.ROUTE)
_SPELLINGS_REMEMBERED = 16
_WORDINGS_REMEMBERED = 50_000
_NOT_TERMS = (*_NO_PLURAL, SlotClass.PLACE)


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
        self._forget()
        self.has_imports = False  # Whether any entry may be one that nobody vouches for.
        for entry in entries:
            _file(self._roots, _keys_at(entry, 0), 0, entry)
            self.has_imports = self.has_imports or not entry.is_vouched_for

    def _forget(self) -> None:
        self._wordings: dict[str, tuple[str, ...]] = {}
        self._chinese_terms: dict[str, SlotClass] | None = None

    def add(self, entry: Entry) -> None:
        self.has_imports = self.has_imports or not entry.is_vouched_for
        for key in _keys_at(entry, 0):
            self._roots[key] = _Node(key, 0, [*self._entries_under(key), entry])
        self._forget()

    def discard(self, entry: Entry) -> None:
        for key in _keys_at(entry, 0):
            others = [each for each in self._entries_under(key) if each != entry]
            self._roots[key] = _Node(key, 0, others)
        self._forget()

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
        node = self._node(english)
        return node.readings(english) if node else ()

    def _node(self, english: str) -> _Node | None:
        keys = [word.lower() for word in term_words(english)]
        node = self._roots.get(keys[0]) if keys else None
        for key in keys[1:]:
            node = node.step(key) if node else None
        return node

    def wordings(self, english: str) -> tuple[str, ...]:
        """Every Chinese that any entry gives it, or else gives the word that it is a form of."""
        if (found := self._wordings.get(english)) is None:
            lower = english.lower()
            forms = [english, *(stem for stem in stems(lower) if len(stem) > 2)]
            forms += [lower[:-2]] if lower.endswith("ly") and len(lower) > 4 else []
            found = next(filter(None, map(self._own_wordings, forms)), ())
            if len(self._wordings) < _WORDINGS_REMEMBERED:
                self._wordings[english] = found
        return found

    def _own_wordings(self, english: str) -> tuple[str, ...]:
        entries = [entry for entry in self.spelt_like(english) if entry.chinese]
        capitals = [e for e in entries if e.english.isupper() and e.english in english]
        others = [entry for entry in entries if not entry.english.isupper()]
        # ALL is not "all" too, though AF is Af.
        others = [e for e in others if not (capitals and e.english.islower())]
        ranked = sorted([*capitals, *others], key=lambda entry: not entry.is_vouched_for)
        aliases = chinese_drug_names().get(english.lower(), ())
        return tuple(dict.fromkeys([*(entry.chinese for entry in ranked), *aliases]))

    def spelt_like(self, english: str) -> list[Entry]:
        """The usable entries for these words, in whatever letter case."""
        node = self._node(english)
        if node and node.following is None:
            node.open()
        spellings = node.spellings if node else ()
        return [entry for entry, words, _ in spellings if not reason_to_hold_back(entry, words)]

    def is_drug_name(self, word: str) -> bool:
        """Whether it is a drug's name that stays in Latin letters."""
        return any(e.slot_class is SlotClass.DRUG and not e.chinese for e in self.spelt_like(word))

    def reach(self, units: Sequence[Unit]) -> int:
        """How many of these units, none of them a slot, some entry starts with."""
        node = None
        for count, unit in enumerate(units):
            if unit.key == "-" and count:
                continue
            node = node.step(bare(unit.key)) if node else self._roots.get(bare(unit.key))
            if unit.slot or not node:
                return count
        return len(units)

    @property
    def chinese_terms(self) -> dict[str, SlotClass]:
        """The class of each diagnosis, drug, operation, test and body part, by its Chinese."""
        if (terms := self._chinese_terms) is None:
            terms = {
                entry.chinese: entry.slot_class
                for node in list(self._roots.values())
                for entry in node.entries
                if entry.slot_class not in _NOT_TERMS and entry.is_vouched_for
            }
            aliases = (name for names in chinese_drug_names().values() for name in names)
            self._chinese_terms = terms = terms | dict.fromkeys(aliases, SlotClass.DRUG)
        return terms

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
                    readings = node.chosen.get(written) or node.readings(written)
                    if readings and not (node.depth and self._rewords_approved(readings[0])):
                        found.append((first, stop, readings))
                key = keys[stop]
                if key == "-" and ends[stop - 1] == starts[stop]:
                    stop += 1
                    key = keys[stop]
                node = following.get(key)
        return found

    def _rewords_approved(self, phrase: Entry) -> bool:
        """Whether an unreviewed phrase holds approved words, and gives them other Chinese."""
        if phrase.is_vouched_for:
            return False
        words = term_words(phrase.english)
        for first in range(len(words)):
            node = self._roots.get(words[first].lower())
            for stop in range(first + 1, len(words) + 1):
                if node is None:
                    break
                for entry in node.readings(" ".join(words[first:stop]))[:1]:
                    if entry.standing == Standing.APPROVED and entry.chinese not in phrase.chinese:
                        return True
                node = node.step(words[stop].lower()) if stop < len(words) else None
        return False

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
            words = [each for each in readings if each.slot_class == SlotClass.WORD]
            if words and not (node.depth and self._rewords_approved(words[0])):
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
