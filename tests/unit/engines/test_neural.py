import json

import pytest

from tests.unit.engines.support import request_for, tagger
from translation.engines.base import EngineError
from translation.engines.neural.engine import NeuralEngine
from translation.engines.neural.model import TRADITIONAL_TOKEN, Seq2SeqModel
from translation.pieces import Origin

DOSE = "She was given Keppra 500 mg for seizure on 2020/3/5."
SIMPLE = "She was given cocaine 81 kg for malaria on 1951"
RESTORED = "她於2020年3月5日因癲癇發作接受Keppra 500 mg。"


class ScriptedModel:
    name = "scripted"

    def __init__(self, answers):
        self.answers, self.seen = answers, []

    def translate(self, texts):
        self.seen += texts
        return [self.answers.get(text) for text in texts]


def translate(english, answers):
    model = ScriptedModel(answers)
    return NeuralEngine(model, tagger().lexicon).translate([request_for(english)])[0], model.seen


def test_the_model_sees_only_common_words_and_each_slot_comes_back_in_their_place():
    answer, seen = translate(DOSE, {SIMPLE: "她于1951年因疟疾接受可卡因81公斤。"})
    assert seen == [SIMPLE]
    assert answer.text == RESTORED
    terms = [piece.slot.text for piece in answer.pieces if piece.origin == Origin.TERM]
    assert terms == ["2020/3/5", "seizure", "Keppra", "500 mg"]


def test_slots_of_one_class_keep_their_identity_when_the_model_reorders_them():
    answer, _ = translate("Anemia due to melena.", {"malaria due to diabetes": "糖尿病引起的瘧疾"})
    assert [p.slot.text for p in answer.pieces if p.slot] == ["melena", "Anemia"]


@pytest.mark.parametrize(
    "first", ["她於1951年因瘧疾接受可卡因。", "她於1951年因瘧疾瘧疾接受可卡因81公斤", None]
)
def test_a_lost_or_doubled_word_gets_one_more_try_with_other_words(first):
    other = "She was given aspirin 87 kg for hepatitis on 1958"
    answers = {SIMPLE: first, other: "她於1958年因肝炎接受阿司匹林87公斤"}
    assert translate(DOSE, answers)[0].text == RESTORED
    assert isinstance(translate(DOSE, {SIMPLE: first})[0], EngineError)


def test_a_restored_translation_must_still_pass_the_checks():
    answers = {"She denied malaria": "她有瘧疾", "She denied hepatitis": "她有肝炎"}
    assert "refused" in str(translate("She denied fever.", answers)[0])


def test_patterns_never_reach_the_model():
    english = "Port-A implantation was performed on 2009/10/9; she went home."
    answer, seen = translate(english, {"she went home": "她回家了。"})
    assert answer.text == "在2009年10月9日施行人工血管置放術；她回家了。"
    assert seen == ["she went home"]


def test_a_sentence_of_slots_alone_needs_no_model():
    answer, seen = translate("Keppra 500 mg BID.", {})
    assert (answer.text, seen) == ("Keppra 500 mg每日兩次。", [])


@pytest.fixture(scope="module")
def tiny_marian(tmp_path_factory):
    """A model of opus-mt's architecture and file layout that knows one sentence by heart."""
    reason = "needs the neural extra"
    torch = pytest.importorskip("torch", reason=reason)
    transformers = pytest.importorskip("transformers", reason=reason)
    sentencepiece = pytest.importorskip("sentencepiece", reason=reason)
    folder = tmp_path_factory.mktemp("marian")
    chinese = "她于1951年因疟疾接受可卡因81公斤。"
    pieces_file, vocabulary_file = folder / "pieces.spm", folder / "vocab.json"
    with pieces_file.open("wb") as written:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([SIMPLE, chinese]),
            model_writer=written,
            model_type="char",
            minloglevel=2,
        )
    characters = sorted(set(SIMPLE.replace(" ", "▁") + chinese))
    words = ["</s>", "<unk>", "<pad>", TRADITIONAL_TOKEN, *characters]
    vocabulary_file.write_text(json.dumps({word: at for at, word in enumerate(words)}))
    tokenizer = transformers.MarianTokenizer(*map(str, (pieces_file, pieces_file, vocabulary_file)))
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model = transformers.MarianMTModel(
        transformers.MarianConfig(
            **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
            vocab_size=len(words),
            d_model=32,
            dropout=0.0,
            pad_token_id=2,
            decoder_start_token_id=2,
        )
    )
    batch = tokenizer([f"{TRADITIONAL_TOKEN} {SIMPLE}"], text_target=[chinese], return_tensors="pt")
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(150):
        optimiser.zero_grad()
        model(**batch).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def test_a_marian_model_in_a_folder_drafts_through_transformers(tiny_marian):
    model = Seq2SeqModel(str(tiny_marian))
    engine = NeuralEngine(model, tagger().lexicon)
    assert engine.health().ready
    assert engine.translate([request_for(DOSE)])[0].text == RESTORED
    assert model.translate(["cocaine " * 100]) == [None]  # Refused, not truncated.


def test_a_folder_without_a_model_is_reported(tiny_marian, tmp_path):
    health = NeuralEngine(Seq2SeqModel(str(tmp_path)), tagger().lexicon).health()
    assert not health.ready
    assert "could not be loaded" in health.detail
