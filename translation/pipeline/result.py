"""What the pipeline makes of one block."""

from collections.abc import Iterable
from dataclasses import dataclass

from language.flags import Flag
from language.slots import TaggedSentence
from summaries.blocks import Kind
from translation.orders import Medicine
from translation.pieces import Translation
from translation.pipeline.routing import FALLBACK


@dataclass(frozen=True, slots=True)
class SentenceDraft:
    tagged: TaggedSentence
    translation: Translation
    flags: tuple[Flag, ...]  # The translation's own and the checks'.
    engine: str  # Its name, or else "rule", "library" or "memory".
    model: str
    kind: Kind = Kind.SENTENCE  # The block's, unless its words show it to be an order.
    medicines: tuple[Medicine, ...] = ()
    must_read: bool = False  # The family will act on it, and it is not approved wording.

    @property
    def target(self) -> str:
        return self.translation.text

    @property
    def confidence(self) -> float:
        """From 0 to 1. What no engine touched is trusted unless it says otherwise."""
        return 1.0 if self.translation.confidence is None else self.translation.confidence


def fallback_count(drafts: Iterable[SentenceDraft]) -> int:
    return sum(any(flag.check == FALLBACK for flag in draft.flags) for draft in drafts)
