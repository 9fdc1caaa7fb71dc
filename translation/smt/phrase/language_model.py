"""A back-off n-gram model read from an ARPA file. Scores are natural logarithms."""

import re
from array import array
from collections.abc import Iterable
from functools import lru_cache
from math import log
from pathlib import Path
from typing import Self

from language.i18n import gettext as _
from translation.smt.phrase.config import unreadable
from translation.smt.phrase.tables import LOWEST_SCORE, read_model_file

START, END, UNKNOWN = "<s>", "</s>", "<unk>"

_LN_10 = log(10)
_SECTION = re.compile(r"\n\\(?:\d+-grams:|end\\)")


class LanguageModel:
    """A state is the words that can still matter to the next one, joined by spaces."""

    def __init__(self, arpa: str) -> None:
        sections = _SECTION.split(arpa)[1:-1]
        if not sections:
            raise ValueError("no n-gram sections")
        self.order = len(sections)
        self._rows: dict[str, int] = {}
        self._probabilities = array("f")
        self._backoffs = array("f")
        for section in sections:
            self._add(section.strip("\n"))
        self.step = lru_cache(maxsize=1 << 17)(self._step)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(read_model_file(path).decode())
        except ValueError as error:
            raise unreadable(path, _("it is not a language model in ARPA text form")) from error

    def score_sentence(self, words: Iterable[str]) -> float:
        total, state = 0.0, START
        for word in (*words, END):
            score, state = self.step(state, word)
            total += score
        return total

    def _add(self, section: str) -> None:
        if not section:
            return
        count = section.count("\n") + 1
        fields = section.replace("\n", "\t").split("\t")
        if len(fields) not in (2 * count, 3 * count):  # Only some lines have a back-off.
            fields = [f for line in section.split("\n") for f in f"{line}\t0".split("\t")[:3]]
        width = len(fields) // count
        first = len(self._probabilities)
        self._rows.update(zip(fields[1::width], range(first, first + count), strict=True))
        self._probabilities.extend(map(float, fields[::width]))
        self._backoffs.extend(map(float, fields[2::3]) if width == 3 else [0.0] * count)

    def _step(self, state: str, word: str) -> tuple[float, str]:
        """The score of `word` after `state`, and the next state."""
        rows = self._rows
        if word not in rows:
            word = UNKNOWN
        backoff = 0.0
        while True:
            ngram = f"{state} {word}" if state else word
            if (row := rows.get(ngram)) is not None:
                if ngram.count(" ") + 1 == self.order:
                    ngram = ngram.partition(" ")[2]
                return (self._probabilities[row] + backoff) * _LN_10, ngram
            if not state:
                return LOWEST_SCORE, ""
            if (row := rows.get(state)) is not None:
                backoff += self._backoffs[row]
            state = state.partition(" ")[2]
