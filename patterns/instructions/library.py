"""Finding the wording that says a whole sentence. No word that carries meaning is passed over."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from language.slots import Slot, TaggedSentence
from language.standing import Standing
from patterns.instructions.phrasing import Word, readings
from patterns.instructions.wording import FILLERS, SLOT, Wording

MAX_CHARACTERS = 500


class Match(NamedTuple):
    wording: Wording
    slots: Mapping[str, Slot]  # By the slot as written: {drug}, {date2}.

    def parts(self, text: str) -> Iterator[str | Slot]:
        """One of the wording's texts, as its fixed parts and what fills its slots."""
        at = 0
        for slot in SLOT.finditer(text):
            yield from filter(None, [text[at : slot.start()], self.slots[slot[0]]])
            at = slot.end()
        yield from filter(None, [text[at:]])


@dataclass
class _Node:
    words: dict[str, "_Node"] = field(default_factory=dict)
    slots: dict[tuple[str, str], "_Node"] = field(default_factory=dict)  # By name and as written.
    wordings: list[Wording] = field(default_factory=list)


class Library:
    def __init__(self, wordings: Iterable[Wording] = ()) -> None:
        self._root = _Node()
        self._by_chinese: dict[str, Wording] = {}
        for wording in wordings:
            if not SLOT.search(wording.chinese):
                self._by_chinese[wording.chinese.rstrip("。")] = wording
            for form in wording.forms:
                for reading in readings(form):
                    self._add(reading, wording)

    def match(self, sentence: TaggedSentence) -> Match | None:
        """Approved beats unreviewed, then the fewest slots, then the newest."""
        if len(sentence.text) > MAX_CHARACTERS:
            return None
        matches = [
            match
            for words in readings(sentence.text)
            for match in _walk(self._root, words, sentence.slots, {})
        ]
        return max(matches, key=_rank, default=None)

    def match_chinese(self, chinese: str) -> Match | None:
        """The wording with no slots whose Chinese this is, whoever wrote it."""
        wording = self._by_chinese.get(chinese.strip().rstrip("。"))
        return Match(wording, {}) if wording else None

    def _add(self, words: Sequence[Word], wording: Wording) -> None:
        node = self._root
        for word in words:
            if slot := SLOT.fullmatch(word.key):
                node = node.slots.setdefault((slot[1], word.key), _Node())
            else:
                node = node.words.setdefault(word.key, _Node())
        node.wordings.append(wording)


def _rank(match: Match) -> tuple[bool, int, int]:
    return match.wording.standing == Standing.APPROVED, -len(match.slots), match.wording.id or 0


def _walk(
    node: _Node, words: Sequence[Word], slots: Sequence[Slot], filled: dict[str, Slot]
) -> Iterator[Match]:
    if not words:
        yield from (Match(wording, filled) for wording in node.wordings)
        return
    if following := node.words.get(words[0].key):
        yield from _walk(following, words[1:], slots, filled)
    slot = next((each for each in slots if _holds(each, words[0])), None)
    if slot is None or not node.slots:
        return
    length = next((at for at, word in enumerate(words) if not _holds(slot, word)), len(words))
    if not _is_whole(slot, words[:length]):
        return
    for (name, written), following in node.slots.items():
        if FILLERS[name](slot):
            yield from _walk(following, words[length:], slots, filled | {written: slot})


def _holds(slot: Slot, word: Word) -> bool:
    return slot.start <= word.start and word.end <= slot.end


def _is_whole(slot: Slot, words: Sequence[Word]) -> bool:
    """Or a word of the slot would be said twice: once by the wording, once by the slot."""
    return [word.key for word in words] == [word.key for word in next(readings(slot.text))]
