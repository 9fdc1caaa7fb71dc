import pytest

from terminology.starter import starter_tagger
from translation.engines.builtin.engine import PhraseEngine
from translation.smt.masked.model import SourceModel
from translation.smt.phrase.decoder import Decoder


@pytest.fixture(scope="session")
def phrase_engine(small_model):
    decoder = Decoder.load(small_model / "moses.ini")
    return PhraseEngine(decoder, SourceModel.load(small_model), starter_tagger().lexicon, "small")
