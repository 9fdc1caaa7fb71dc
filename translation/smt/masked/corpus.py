"""Masking the slots on both sides of a translated sentence, for training."""

import re
from collections.abc import Container, Iterator

from language.flags import Span
from language.slots import SlotClass, TaggedSentence
from language.syntax.words import POSSESSIVE, PRONOUN, is_pronoun, plain_tokens
from language.tokens import tokenize
from translation.smt.masked.verbs import with_verbs_marked
from translation.smt.masked.words import Word, chinese_tokens, is_chinese, source_words
from translation.smt.phrase.training import SentencePair

_TAKEN = "\0"
_LEAST_LIKENESS = 0.6
_SPACE_BESIDE_CHINESE = re.compile(r"(?<=[^\x00-\x7f]) +| +(?=[^\x00-\x7f])")


def masked_pair(tagged: TaggedSentence, chinese: str, verbs: Container[str] = ()) -> SentencePair:
    """A slot that is found in the Chinese is a linked placeholder on both sides.

    A term that is not found goes back to its words, which then align with whatever renders it.
    """
    words = with_verbs_marked(source_words(tagged), tagged.text, verbs)
    chinese = _SPACE_BESIDE_CHINESE.sub("", chinese.replace("@", "＠"))
    places = _locate(words, chinese, len(tagged.text))

    source: list[str] = []
    source_position = {}
    for index, word in enumerate(words):
        if word.slot and index not in places and word.slot.standing:
            source += plain_tokens([token.text.lower() for token in tokenize(word.slot.text)])
        else:
            source_position[index] = len(source)
            source.append(word.token)

    target: list[str] = []
    links, done = [], 0
    for index, (start, end) in sorted(places.items(), key=lambda place: place[1]):
        target += chinese_tokens(chinese[done:start])
        links.append((source_position[index], len(target)))
        target.append(PRONOUN if words[index].token == POSSESSIVE else words[index].token)
        done = end
    return SentencePair(source, target + chinese_tokens(chinese[done:]), links)


def _locate(words: list[Word], chinese: str, source_length: int) -> dict[int, Span]:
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


def _another_is_nearer(span: Span, twins: list[int], words: list[Word], chinese: str) -> bool:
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
    from rapidfuzz.distance import Indel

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
