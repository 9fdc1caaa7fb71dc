"""Masking the slots on both sides of a translated sentence, for training."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from language.flags import Span
from language.slots import SlotClass
from language.syntax.inflection import singular
from language.syntax.words import POSSESSIVE, PRONOUN, Word, is_pronoun, plain_tokens
from language.tokens import fold, token_texts
from translation.smt.masked.marks import SILENT
from translation.smt.masked.words import chinese_tokens, is_chinese

_TAKEN = "\0"
_LEAST_LIKENESS = 0.6
_SPACE_BESIDE_CHINESE = re.compile(r"(?<=[^\x00-\x7f]) +| +(?=[^\x00-\x7f])")


class MaskedPair(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[tuple[int, int]]  # Of the placeholders.
    origins: list[range]  # The sentence's words behind each token of the source.


def masked_pair(words: Sequence[Word], tokens: Sequence[str], chinese: str) -> MaskedPair:
    """A slot that is found in the Chinese is a linked placeholder on both sides.

    A term that is not found goes back to its words, which then align with whatever renders it.
    `tokens` are the words as the model knows them.
    """
    chinese = _SPACE_BESIDE_CHINESE.sub("", chinese.replace("@", "＠"))
    places = _locate(words, chinese, words[-1].end if words else 0)

    source: list[str] = []
    origins: list[range] = []
    source_position = {}
    for index, word in enumerate(words):
        if word.slot and index not in places and word.slot.standing:
            keys = token_texts(fold(word.slot.text).lower())
            source += map(singular, plain_tokens(keys))
        elif tokens[index] != SILENT:
            source_position[index] = len(source)
            source.append(tokens[index])
        origins += [range(index, index + 1)] * (len(source) - len(origins))

    target: list[str] = []
    links, done = [], 0
    for index, (start, end) in sorted(places.items(), key=lambda place: place[1]):
        target += chinese_tokens(chinese[done:start])
        links.append((source_position[index], len(target)))
        target.append(PRONOUN if words[index].token == POSSESSIVE else words[index].token)
        done = end
    return MaskedPair(source, target + chinese_tokens(chinese[done:]), links, origins)


def _locate(words: Sequence[Word], chinese: str, source_length: int) -> dict[int, Span]:
    """Where each slot's rendering stands, by the slot's index among the words."""
    slots = {index: word.slot for index, word in enumerate(words) if word.slot}
    waiting = sorted(slots, key=lambda index: -len(slots[index].chinese))
    places: dict[int, Span] = {}
    free = chinese
    for search in (_exact, _alike):
        for index in waiting:
            slot = slots[index]
            if index in places or (search is _alike and is_pronoun(words[index].token)):
                continue
            spans = list(search(_SPACE_BESIDE_CHINESE.sub("", slot.chinese), free))
            if not spans:
                continue
            twins = [i for i in waiting if i not in places and slots[i].chinese == slot.chinese]
            expected = slot.start / source_length * len(chinese)
            if len(spans) == len(twins):
                start, end = spans[0]
            elif len(spans) < len(twins) and _another_is_nearer(spans[0], twins, words, chinese):
                places[index] = (0, 0)
                continue
            else:
                start, end = min(spans, key=lambda span: abs(span[0] - expected))
            if slot.slot_class == SlotClass.PRONOUN and chinese[start - 1 : start] == "其":
                continue
            places[index] = (start, end)
            free = free[:start] + _TAKEN * (end - start) + free[end:]
    return {index: span for index, span in places.items() if span != (0, 0)}


def _another_is_nearer(span: Span, twins: list[int], words: Sequence[Word], chinese: str) -> bool:
    share = span[0] / len(chinese) * words[-1].end
    return min(twins, key=lambda index: abs(words[index].start - share)) != twins[0]


def _exact(rendering: str, text: str) -> Iterator[Span]:
    """Occurrences that are not part of a longer number or Latin word."""
    haystack, needle = text.lower(), rendering.lower()
    start = haystack.find(needle) if len(haystack) == len(text) and needle else -1
    while start >= 0:
        end = start + len(needle)
        if not (_runs_on(text, start) or _runs_on(text, end)):
            yield start, end
        start = haystack.find(needle, end)


def _runs_on(text: str, gap: int) -> bool:
    around = text[max(gap - 2, 0) : gap] + "|" + text[gap : gap + 2]
    return bool(re.search(r"[A-Za-z0-9]\|[A-Za-z0-9]|\d\|\.\d|\d\.\|\d", around))


def _alike(rendering: str, text: str) -> Iterator[Span]:
    """The stretch that best resembles the rendering, as 血色素 does 血紅素."""
    if len(rendering) < 2 or not is_chinese(rendering):
        return
    ends = [position for position, character in enumerate(text) if character in rendering]
    likeness, start, end = max(
        (
            (Indel.normalized_similarity(rendering, text[first : last + 1]), first, last + 1)
            for first in ends
            for last in ends
            if 0 < last - first < len(rendering) + 2
            and not re.search(r"[\0，。、；：（）]", text[first:last])
        ),
        default=(0.0, 0, 0),
    )
    if likeness >= _LEAST_LIKENESS and not (_runs_on(text, start) or _runs_on(text, end)):
        yield start, end
