"""What mining asks of a parser."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from uuid import UUID

from patterns.mining.algorithms.constituents import RULES_VERSION, Span, pack_spans
from patterns.mining.algorithms.sampling import MAX_SENTENCE_TOKENS, Parse

Words = Sequence[str]


class Parser(ABC):
    name: str

    @abstractmethod
    def model_version(self) -> str | None:
        """Which model is installed, if any. Cheap: it loads nothing."""

    @abstractmethod
    def spans(self, sentences: Sequence[Words]) -> Iterable[Iterable[Span]]:
        """The constituents of each sentence, which must not be tokenised again."""

    def signature(self) -> str:
        """Parses made under one signature stand in for each other."""
        return f"{self.name} {self.model_version()}, rules {RULES_VERSION}"

    def parse(self, sentences: Sequence[Words]) -> list[Parse]:
        """An over-long sentence is parsed in pieces, which bounds time and memory."""
        pieces = [
            (index, words[start : start + MAX_SENTENCE_TOKENS])
            for index, words in enumerate(sentences)
            for start in range(0, len(words), MAX_SENTENCE_TOKENS)
        ]
        parses = [b""] * len(sentences)
        if pieces:
            found = self.spans([words for _, words in pieces])
            for (index, words), spans in zip(pieces, found, strict=True):
                parses[index] += pack_spans(words, spans)
        return parses


def cache_key(signature: str, words: Words) -> UUID:
    text = "\n".join((signature, *words))
    return UUID(bytes=hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest())
