"""The files that MedSum keeps beside a phrase model's Moses files."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from translation.smt.masked.word_order import WordOrder

WORD_ORDER_FILE = "word-order.npy"
VOCABULARY_FILE = "vocabulary.txt"


@dataclass(frozen=True)
class SourceModel:
    word_order: WordOrder
    vocabulary: frozenset[str]  # The words that the phrase table can translate on their own.

    @classmethod
    def load(cls, folder: Path) -> Self:
        words = (folder / VOCABULARY_FILE).read_text("utf-8").split("\n")
        return cls(WordOrder.load(folder / WORD_ORDER_FILE), frozenset(words))


def save_source_model(folder: Path, word_order: WordOrder, vocabulary: Iterable[str]) -> None:
    word_order.save(folder / WORD_ORDER_FILE)
    (folder / VOCABULARY_FILE).write_text("\n".join(sorted(vocabulary)), "utf-8")
