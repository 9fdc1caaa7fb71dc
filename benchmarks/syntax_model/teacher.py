"""spaCy's tags and parse of a sentence, carried over to our words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from language.analysis import Analysis
from language.slots import TaggedSentence, Unit
from language.syntax.network import Reading
from language.syntax.words import OWNING

# spaCy's model learned from newspapers. It parses better with a plain word in place of a term.
_NOUNS = {
    "DIAGNOSIS": "pneumonia",
    "DRUG": "aspirin",
    "TEST": "test",
    "SURGERY": "surgery",
    "BODY": "chest",
}
_OTHERS = {"PLACE": "hospital", "FREQUENCY": "daily", "DATE": "Monday"}
_SHORTHAND = {"s/p": "after", "post": "after", "r/o": "possible", "w/o": "without", "w/": "with"}
_ADJECTIVE = re.compile(r"[A-Za-z][a-z]+(?:ic|al|ive|ile|ed|ous|ar|ry)").fullmatch

StandIns = tuple[tuple[str, ...], ...]
Parsed = list[tuple[str, str, int]]  # Tag, role and head of each token.


def stand_ins(tagged: TaggedSentence) -> StandIns:
    found = [_stand_in(unit, tagged.text[unit.start : unit.end]) for unit in tagged.units]
    for at, pair in enumerate(pairwise(tagged.keys)):
        if pair == ("status", "post"):
            found[at] = ("soon",)
    return tuple(found)


def _stand_in(unit: Unit, written: str) -> tuple[str, ...]:
    if not unit.slot:
        return (_SHORTHAND.get(unit.key, written),)
    if unit.key in _NOUNS:
        return (written if _ADJECTIVE(written) else _NOUNS[unit.key],)
    if unit.slot.kind == "name":
        return ("Smith",)
    if unit.key == "ROUTE":
        return ("orally" if written.endswith("ly") else "oral",)
    return tuple(_OTHERS.get(unit.key, written).split())


def parse_all(nlp: Any, sentences: Sequence[StandIns]) -> Iterator[Parsed]:
    from spacy.tokens import Doc

    texts = ([word for unit in each for word in unit] for each in sentences)
    docs = (Doc(nlp.vocab, words, sent_starts=[True] + [False] * len(words[1:])) for words in texts)
    for doc in nlp.pipe(docs, batch_size=128):
        yield [(token.tag_, token.dep_, token.head.i) for token in doc]


def taught(tagged: Analysis, parsed: Parsed) -> Reading:
    words = tagged.syntax.words
    word_at = {word.start: index for index, word in enumerate(words)}
    units = zip(tagged.units, stand_ins(tagged), strict=True)
    owners = [word_at.get(unit.start) for unit, tokens in units for _ in tokens]
    size = len(words)
    found = Reading(np.zeros((0, 0), np.float32), [""] * size, [""] * size, [*range(size)], [])
    for at, (owner, (tag, role, head)) in enumerate(zip(owners, parsed, strict=True)):
        if owner is not None and (head == at or owners[head] != owner):
            found.tags[owner], found.roles[owner] = _tag(tag), _role(parsed, at, role)
            while owners[head] is None and parsed[head][2] != head:
                head = parsed[head][2]
            found.heads[owner] = owner if (above := owners[head]) is None else above
    for at, word in enumerate(words):
        if word.token == OWNING:
            found.tags[at], found.roles[at], found.heads[at] = "POS", "case", at - 1
            found.tags[at - 1], found.roles[at - 1] = "NN", "poss"
    return found


def _tag(tag: str) -> str:
    return {"NNP": "NN", "NNPS": "NNS"}.get(tag, tag)


def _role(parsed: Parsed, at: int, role: str) -> str:
    """It matters to Chinese whether a preposition or a conjunction belongs to a verb."""
    of_verb = parsed[parsed[at][2]][0].startswith("VB")
    return f"{role}_verb" if of_verb and role in ("prep", "cc", "conj", "punct") else role
