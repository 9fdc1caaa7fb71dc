"""From a block to its Chinese by rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from language.flags import Flag
from language.slots import TaggedSentence
from language.tagger import Tagger
from summaries.blocks import Block, Kind
from translation.checks import check_translation
from translation.orders.medicine import Medicine
from translation.orders.written import Product, Written
from translation.pieces import Origin, Piece, Translation


@dataclass(frozen=True)
class Rules:
    tagger: Tagger
    # Drafts the phrases that the rules cannot. Checking needs none.
    engine: Callable[[str], Translation] | None = None
    # Finds a product by its code or one of its names.
    formulary: Callable[[str], Product | None] | None = None

    def write(
        self, block: Block, analysis: TaggedSentence, context: str = "", section: str = ""
    ) -> Written | None:
        """None for prose, which is an engine's work. `context` is the whole summary."""
        if block.kind == Kind.FIELD:
            return Written(Translation((Piece(block.text, Origin.RULE),)), block.kind)
        return None

    def check(
        self,
        block: Block,
        analysis: TaggedSentence,
        chinese: str,
        medicines: Sequence[Medicine] = (),
    ) -> list[Flag]:
        """The flags of any block's Chinese, whether drafted or edited."""
        return [] if block.kind == Kind.FIELD else check_translation(analysis, chinese)
