"""An instruction's words with small changes of wording evened out."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from language.tokens import fold, split_at_tokens
from patterns.instructions.wording import SLOT

SAME_MEANING = Path(__file__).parent / "data" / "same-meaning.txt"
_LEFT_OUT = ""
_PUNCTUATION = frozenset(".,;!。")


class Word(NamedTuple):
    key: str
    start: int
    end: int


def readings(text: str) -> Iterator[list[Word]]:
    """As written, and then with a leading condition moved to the end."""
    words = _evened(text)
    orders = [words]
    if words and words[0].key == "if":
        orders += [words[at:] + words[:at] for at, word in enumerate(words) if word.key == ","]
    for order in orders:
        yield [word for word in order if word.key not in _PUNCTUATION]


def key_of(form: str) -> str:
    """Equal for two forms that match the same sentences."""
    return min(" ".join(word.key for word in reading) for reading in readings(form))


def _evened(text: str) -> list[Word]:
    meanings = _meanings()
    words = [word for word in _words(text) if meanings.get((word.key,)) != _LEFT_OUT]
    keys, evened, at = [word.key for word in words], [], 0
    while at < len(words):
        longest = range(min(at + 6, len(words)), at, -1)
        stop = next((end for end in longest if tuple(keys[at:end]) in meanings), at + 1)
        if key := meanings.get(tuple(keys[at:stop]), keys[at]):
            evened.append(Word(key, words[at].start, words[stop - 1].end))
        at = stop
    return evened


def _words(text: str) -> Iterator[Word]:
    folded, at = fold(text), 0
    for slot in SLOT.finditer(folded):
        yield from _tokens(folded, at, slot.start())
        yield Word(slot[0], *slot.span())
        at = slot.end()
    yield from _tokens(folded, at, len(folded))


def _tokens(text: str, start: int, stop: int) -> Iterator[Word]:
    for index, part in enumerate(split_at_tokens(text[start:stop])):
        end = start + len(part)
        joins_words = part == "-" and text[start - 1 : end + 1].replace("-", "").isalpha()
        if index % 2 and not joins_words:
            yield Word(part.lower(), start, end)
        start = end


@cache
def _meanings() -> dict[tuple[str, ...], str]:
    lines = SAME_MEANING.read_text(encoding="utf-8").splitlines()
    groups = [line.split("|") for line in lines if not line.startswith("#")]
    return {
        tuple(word.key for word in _words(phrase)): group[0].strip().lower()
        for group in groups
        for phrase in group
        if phrase.strip()
    }
