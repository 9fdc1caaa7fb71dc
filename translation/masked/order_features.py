"""What the word-order model looks at, for each pair of words in a sentence."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from translation.masked.grammar import NOMINAL, VERBAL, word_kinds

Positions = NDArray[np.intp]

FURTHEST = 16
_TRAITS = (
    "word kind before after kind_before kind_after opener opener_kind head last_head verb "
    "next_opener clause"
).split()
_COUNTED = ({","}, VERBAL, {"preposition"}, {"conjunction"}, {"linker", "relative"}, set(";:()"))
# A trait ending in 1 is the earlier word's, in 2 the later word's.
_TEMPLATES = [
    template.split()
    for template in """
    kind1 kind2 distance | kind1 kind2 between | word1 word2 | word1 kind2 between
    kind1 word2 between | word1 word2 between | word1 distance | word2 distance
    word1 after1 kind2 | before1 word1 kind2 | kind1 word2 after2 | kind1 before2 word2
    word1 word2 after2 | word1 before2 word2 | word1 after1 word2 | before1 word1 word2
    kind_before1 kind1 kind2 kind_after2 | kind1 kind_after1 kind_before2 kind2
    kind1 kind_after1 kind2 kind_after2 | kind_before1 kind1 kind_before2 kind2
    opener1 opener2 between | opener1 head1 opener2 head2 | opener2 head2 between
    opener1 head1 between | opener_kind1 kind1 opener2 head2 between | word1 opener2 head2
    opener1 opener2 head2 | head1 opener2 head2 between | word1 opener2 between
    opener1 word2 between | opener1 head1 word2 | opener1 kind1 opener2 kind2 between
    verb2 opener2 kind1 between | verb2 opener2 head2 opener_kind1 | verb2 opener1 opener2
    last_head2 opener2 head2 kind1 between | opener2 head2 next_opener2 opener_kind1 kind1
    opener_kind1 kind1 opener_kind2 kind2 between | opener1 next_opener1 opener2 between
    clause1 clause2 opener_kind1 opener2 between | clause1 word2 kind1 between
    word1 head1 kind2 between | word1 next_opener1 kind2 between | word1 kind2 clause2 between
    """.strip()
    .replace("\n", "|")
    .split("|")
]


def word_pairs(lengths: Sequence[int]) -> tuple[Positions, Positions]:
    """Each two near words of one sentence, as positions in the sentences laid end to end."""
    ends = np.repeat(np.cumsum(lengths), lengths)
    first, distance = np.nonzero(
        np.arange(len(ends))[:, None] + np.arange(1, FURTHEST + 1) < ends[:, None]
    )
    return first, first + distance + 1


def pair_features(
    sentences: Sequence[Sequence[str]], first: Positions, second: Positions, bits: int
) -> NDArray[np.int32]:
    """A row of hashed features for each pair."""
    described = [row for tokens in sentences for row in _describe(tokens)]
    traits = np.array([list(map(_number, row)) for row in described], np.uint32)
    traits = traits.reshape(-1, len(_TRAITS)).T
    values = {"distance": np.minimum(second - first, 7).astype(np.uint32)}
    for name, column in zip(_TRAITS, traits, strict=True):
        values[f"{name}1"], values[f"{name}2"] = column[first], column[second]
    values["between"] = np.zeros(len(first), np.uint32)
    for kinds in _COUNTED:
        seen = np.cumsum([row[1] in kinds for row in described], dtype=np.uint32)
        most = 2 if "preposition" in kinds else 1
        values["between"] = values["between"] * 3 + np.minimum(seen[second] - seen[first], most)

    features = np.empty((len(first), len(_TEMPLATES)), np.int32)
    for number, template in enumerate(_TEMPLATES):
        mixed = np.full(len(first), number, np.uint32)
        for name in template:
            mixed = (mixed ^ (mixed >> 15) ^ values[name]) * np.uint32(2654435761)
        features[:, number] = mixed >> (32 - bits)
    return features


@lru_cache(maxsize=50_000)
def _number(trait: str) -> int:
    return zlib.crc32(trait.encode())


def _describe(tokens: Sequence[str]) -> list[tuple[str, ...]]:
    """Each word's traits. A phrase is an opening word and the noun group after it."""
    kinds = word_kinds(tokens)
    words, padded_kinds = ["^", *tokens, "$"], ["^", *kinds, "$"]
    starts = [
        index
        for index, kind in enumerate(kinds)
        if index == 0 or not (kind in NOMINAL or _continues(kinds[index - 1], kind))
    ]
    rows: list[tuple[str, ...]] = []
    last_head = verb = clause = "^"
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False):
        kind = kinds[start]
        opener, opener_kind = ("^", "^") if kind in NOMINAL else (tokens[start], kind)
        head = tokens[end - 1] if end - start > 1 or kind in NOMINAL else ""
        if kind in VERBAL:
            verb = tokens[start]
        for index in range(start, end):
            rows.append(
                (
                    *(tokens[index], kinds[index], words[index], words[index + 2]),
                    *(padded_kinds[index], padded_kinds[index + 2]),
                    *(opener, opener_kind, head, last_head, verb, words[end + 1], clause),
                )
            )
        last_head = head or opener
        if kind in VERBAL or kind in ("linker", "relative", ",", ";"):
            clause = kind
        elif start == 0:
            clause = opener
    return rows


def _continues(before: str, kind: str) -> bool:
    """Whether a word that is no noun still belongs to the phrase before it."""
    if kind == "time":
        return before in ("preposition", "determiner", "adjective", "number", "time")
    return before == "preposition" and kind == "preposition"
