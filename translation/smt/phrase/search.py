"""What a phrase-based decoder takes and gives. The built-in decoder and Moses both fit it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, Protocol

NOTHING = ""  # Among a token's leanings: the logarithm of the chance that it has no translation.


class ForcedSpan(NamedTuple):
    """Only these `targets`, each with its probability, may translate `tokens[start:end]`."""

    start: int
    end: int
    targets: tuple[tuple[tuple[str, ...], float], ...]


@dataclass(frozen=True, slots=True)
class SourceSentence:
    tokens: tuple[str, ...]
    forced: tuple[ForcedSpan, ...] = ()
    walls: tuple[int, ...] = ()  # Nothing is reordered across the gap before these tokens.
    zones: tuple[tuple[int, int], ...] = ()  # Each range is translated as one block.
    # For each token, what the context adds to the score of some target tokens. Moses has none.
    leanings: tuple[Mapping[str, float], ...] = field(default=(), compare=False)

    def validate(self) -> None:
        """Refuses what no translation could satisfy. As in Moses, a phrase may straddle a wall."""
        spans = sorted((span.start, span.end) for span in self.forced)
        if not all(self.tokens):
            raise ValueError("A token is empty.")
        if not all(0 <= start < end <= len(self.tokens) for start, end in (*spans, *self.zones)):
            raise ValueError("A forced span or a zone is empty or outside the sentence.")
        if any(first[1] > second[0] for first, second in pairwise(spans)):
            raise ValueError("Forced spans overlap.")
        for span in self.forced:
            if not span.targets or not all(words and all(words) for words, _ in span.targets):
                raise ValueError("A forced span has an empty translation.")


class Segment(NamedTuple):
    """One phrase of the output. `alignment` pairs offsets within the phrase, source first."""

    start: int
    end: int
    target: tuple[str, ...]
    alignment: tuple[tuple[int, int], ...] = ()
    forced: bool = False
    unknown: bool = False
    pattern: bool = False  # From the table of approved lexical patterns.


@dataclass(frozen=True, slots=True)
class Hypothesis:
    segments: tuple[Segment, ...]  # In target order.
    score: float
    features: Mapping[str, tuple[float, ...]]  # By the feature's name in moses.ini.
    worths: tuple[float, ...] = ()  # Each segment's score on its own, if the decoder tells.


class PhraseDecoder(Protocol):
    def decode(self, sentence: SourceSentence, nbest: int = 1) -> Sequence[Hypothesis]:
        """Up to `nbest` distinct translations, best first."""
