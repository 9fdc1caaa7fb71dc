"""Stanza itself, with untrained models: the trees are nonsense, so this proves only the wiring."""

import json
import socket

import pytest

from patterns.mining.parser_choice import choose_parser
from patterns.mining.parsers.stanza_parser import StanzaParser

pytest.importorskip("stanza", reason="needs the stanza extra")

TREES = """
(ROOT (S (NP (NN surgery)) (VP (VBD was) (VP (VBN performed))) (. .)))
(ROOT (S (NP (PRP He)) (VP (VBD came) (PP (IN on) (NP (NNP Monday)))) (. .)))
"""


@pytest.fixture(scope="module")
def resources(tmp_path_factory):
    """A folder laid out as `stanza.download` leaves it."""
    import torch
    from stanza import Document
    from stanza.models import constituency_parser, tagger
    from stanza.models.common.foundation_cache import FoundationCache
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
    from stanza.models.constituency import parser_training, tree_reader
    from stanza.models.pos.data import Dataset
    from stanza.models.pos.trainer import Trainer

    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("stanza")
    paths = {name: folder / "en" / name / "tiny.pt" for name in ("pretrain", "pos", "constituency")}
    for path in paths.values():
        path.parent.mkdir(parents=True)
    vocabulary = PretrainedWordVocab(["surgery", "was"])
    vectors = Pretrain(vocab=vocabulary, emb=torch.rand(len(vocabulary), 4))
    vectors.save(str(paths["pretrain"]))

    trees = tree_reader.read_trees(TREES)
    tagged = [
        [
            {"id": n, "text": tag.children[0].label, "upos": "X", "xpos": tag.label, "feats": "A=B"}
            for n, tag in enumerate(tree.yield_preterminals(), 1)
        ]
        for tree in trees
    ]
    options = tagger.parse_args(["--shorthand", "en_ewt", "--hidden_dim", "8", "--no_char"])
    tags = Dataset.init_vocab([Document(tagged)], options)
    Trainer(options, tags, vectors, device="cpu").save(str(paths["pos"]))

    options = constituency_parser.parse_args(
        ["--wordvec_pretrain_file", str(paths["pretrain"]), "--hidden_size", "20"]
    )
    trainer, *_ = parser_training.build_trainer(options, trees, trees, [], FoundationCache(), None)
    trainer.save(str(paths["constituency"]))

    model = {"tiny": {"dependencies": [{"model": "pretrain", "package": "tiny"}]}}
    english = {"tokenize": {"tiny": {}}, "pos": model, "constituency": model}
    english["packages"] = {"default": dict.fromkeys(english, "tiny")}
    (folder / "resources.json").write_text(json.dumps({"en": english}))
    return folder


def test_stanza_parses_the_given_tokens_offline(resources, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("used the network"))
    sentences = [["surgery", "was", "performed", "."], ["He", "(", "can't", ")", "come"]]
    parses = StanzaParser(resources).parse(sentences)
    assert list(map(len, parses)) == [4, 5]
    assert parses[0][0] >> 3 & 1 and parses[1][0] >> 5 & 1  # Any tree spans its whole sentence.


def test_stanza_is_the_default_only_when_its_model_is_there(resources, settings, tmp_path):
    settings.MEDSUM_STANZA_DIR = resources
    assert choose_parser().name == "stanza"
    settings.MEDSUM_STANZA_DIR = tmp_path
    assert not isinstance(choose_parser(), StanzaParser)
