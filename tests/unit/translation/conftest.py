import pytest

from terminology.starter import starter_tagger
from translation.engines.phrase_based import PhraseEngine
from translation.masked.model import SourceModel
from translation.phrase.decoder import Decoder


@pytest.fixture(scope="session")
def phrase_engine(small_model):
    decoder = Decoder.load(small_model / "moses.ini")
    return PhraseEngine(decoder, SourceModel.load(small_model), starter_tagger().lexicon, "small")
