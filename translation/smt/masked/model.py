"""The files that MedSum keeps beside a phrase model's Moses files."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from translation.smt.masked.senses import Senses

SENSES_FILE = "senses.npz"
VOCABULARY_FILE = "vocabulary.txt"


@dataclass(frozen=True)
class SourceModel:
    senses: Senses
    vocabulary: frozenset[str]  # The words that the phrase table can translate on their own.

    @classmethod
    def load(cls, folder: Path) -> Self:
        words = (folder / VOCABULARY_FILE).read_text("utf-8").split("\n")
        return cls(Senses.load(folder / SENSES_FILE), frozenset(words))


def save_source_model(folder: Path, senses: Senses, vocabulary: Iterable[str]) -> None:
    senses.save(folder / SENSES_FILE)
    (folder / VOCABULARY_FILE).write_text("\n".join(sorted(vocabulary)), "utf-8")
