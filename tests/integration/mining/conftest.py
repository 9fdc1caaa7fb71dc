import pytest

from patterns.mining import parser_choice
from tests.integration.mining.corpus import ListParser, add_corpus


@pytest.fixture
def parser(monkeypatch):
    installed = ListParser()
    monkeypatch.setattr(parser_choice, "_parsers", lambda *folders: {"spacy": installed})
    return installed


@pytest.fixture
def corpus(admin, parser):
    add_corpus(admin)
