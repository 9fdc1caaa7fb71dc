"""What the pipeline makes of one block."""

from dataclasses import dataclass

from language.flags import Flag
from language.slots import TaggedSentence
from translation.pieces import Translation


@dataclass(frozen=True, slots=True)
class SentenceDraft:
    tagged: TaggedSentence
    translation: Translation
    flags: tuple[Flag, ...]  # The translation's own and the checks'.
    engine: str
    model: str

    @property
    def target(self) -> str:
        return self.translation.text
