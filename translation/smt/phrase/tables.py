"""Phrase and reordering tables in Moses's text format.

A table is kept as sorted lines and searched by bisection. Only the lines a sentence needs are
ever parsed, which is why a model loads in a fraction of a second.
"""

import gzip
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from math import log
from pathlib import Path
from typing import NamedTuple, Self

from translation.smt.phrase.config import unreadable
from translation.smt.phrase.escaping import escape_all

Alignment = tuple[tuple[int, int], ...]

LOWEST_SCORE = -100.0  # Moses's floor for the logarithm of zero.


class Entry(NamedTuple):
    """A dictionary entry or an approved lexical pattern."""

    source: Sequence[str]
    target: Sequence[str]


class Table:
    def __init__(self, content: bytes) -> None:
        self._lines = content.splitlines()
        self._lines.sort()

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(read_model_file(path))

    def rows(self, key: str) -> list[list[str]]:
        """The remaining fields of each line whose first fields are `key`."""
        prefix = f"{key} ||| ".encode(errors="replace")
        first = bisect_left(self._lines, prefix)
        last = bisect_left(self._lines, prefix + b"\xff", first)
        return [line[len(prefix) :].decode().split(" |||") for line in self._lines[first:last]]

    def has_prefix(self, source: str) -> bool:
        """Whether any source phrase starts with these words."""
        prefix = f"{source} ".encode(errors="replace")
        index = bisect_left(self._lines, prefix)
        return index < len(self._lines) and self._lines[index].startswith(prefix)


def read_model_file(path: Path) -> bytes:
    try:
        content = path.read_bytes()
        return gzip.decompress(content) if path.suffix == ".gz" else content
    except (OSError, EOFError) as error:
        raise unreadable(path, getattr(error, "strerror", None) or str(error)) from error


def parse_scores(field: str) -> tuple[float, ...]:
    return tuple([log(p) if p > 0 else LOWEST_SCORE for p in map(float, field.split())])


def parse_alignment(field: str) -> Alignment:
    links = (link.partition("-") for link in field.split())
    return tuple((int(source), int(target)) for source, _, target in links)


def format_alignment(alignment: Alignment) -> str:
    return " ".join([f"{source}-{target}" for source, target in alignment])


def pattern_table(entries: Iterable[Entry]) -> str:
    """The second phrase table. Its one score is e, so that the feature counts uses."""
    lines = {
        f"{' '.join(escape_all(source))} ||| {' '.join(escape_all(target))} ||| 2.718\n"
        for source, target in entries
        # Moses deletes the words of an entry with an empty side.
        if source and target and all(source) and all(target)
    }
    return "".join(sorted(lines))
