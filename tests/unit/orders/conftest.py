from dataclasses import replace

import pytest

from summaries.blocks import CELL_SEPARATOR, Block, Kind
from terminology.starter import starter_tagger
from translation.orders import Rules
from translation.pieces import Origin, Piece, Translation


class Desk:
    """Rules whose engine only marks what it was given."""

    def __init__(self, formulary=None):
        self.tagger = starter_tagger()
        self.rules = Rules(self.tagger, self.engine, formulary)

    @staticmethod
    def engine(text):
        return Translation((Piece(f"<{text}>", Origin.ENGINE),))

    @staticmethod
    def row(cells, columns="", kind=Kind.MEDICINE, **more):
        cells, columns = (tuple(map(str.strip, text.split("|"))) for text in (cells, columns))
        columns = columns if any(columns) else ()
        return Block(CELL_SEPARATOR.join(cells), kind, cells=cells, columns=columns, **more)

    def write(self, block, context="", section=""):
        block = Block(block) if isinstance(block, str) else block
        return self.rules.write(block, self.tagger.tag(block.text, context), context, section)

    def chinese(self, block, context=""):
        return self.write(block, context).translation.text

    def medicine(self, block):
        block = Block(block, Kind.MEDICINE) if isinstance(block, str) else block
        [medicine] = self.write(block).medicines
        return medicine

    def flags(self, block, chinese=None, medicines=None):
        """Of the draft, or of an edit to it."""
        written = self.write(block)
        chinese = written.translation.text if chinese is None else chinese
        medicines = written.medicines if medicines is None else medicines
        block = replace(block, kind=written.kind)
        found = self.rules.check(block, self.tagger.tag(block.text), chinese, medicines)
        return [(flag.check, flag.severity.value) for flag in found]


@pytest.fixture(scope="session")
def desk():
    return Desk()


@pytest.fixture
def desk_with():
    return Desk
