import math
from itertools import product

import numpy as np
import pytest

from core.errors import InputError
from tests.unit.phrase.toy_model import pair, sentence, text, toy_pairs, train_toy
from translation.smt.phrase.alignment import align
from translation.smt.phrase.decoder import Decoder
from translation.smt.phrase.extraction import (
    DISCONTINUOUS,
    MONOTONE,
    SWAP,
    AlignedText,
    Text,
    extract,
)
from translation.smt.phrase.hmm import _forward_backward
from translation.smt.phrase.kneser_ney import arpa_lines
from translation.smt.phrase.language_model import END, START, UNKNOWN, LanguageModel
from translation.smt.phrase.training import Entry, train


def linked_words(sentence_pair, alignment):
    return {
        word: "".join(sentence_pair.target[column] for row, column in alignment if row == position)
        for position, word in enumerate(sentence_pair.source)
    }


def test_alignment_links_a_word_to_all_its_characters_across_reordering():
    pairs = [pair("he denied cough recently .", "他 最 近 否 認 咳 嗽 。"), *toy_pairs()]
    assert linked_words(pairs[0], align(pairs)[0]) == {
        "he": "他",
        "denied": "否認",
        "cough": "咳嗽",
        "recently": "最近",
        ".": "。",
    }


def test_fixed_links_hold_against_the_order_and_exclude_others():
    pairs = [pair("X has X .", "X 有 X 。", [(0, 2), (2, 0)]), *toy_pairs()]
    assert align(pairs)[0] == ((0, 2), (1, 1), (2, 0), (3, 3))


def test_the_dictionary_decides_what_the_corpus_cannot():
    pairs = [pair("edema ascites", "腹 水 浮 腫"), *toy_pairs()]
    entries = [Entry(["edema"], ["浮", "腫"]), Entry(["ascites"], ["腹", "水"])]
    assert linked_words(pairs[0], align(pairs, entries)[0]) == {"edema": "浮腫", "ascites": "腹水"}


def test_hmm_posteriors_equal_a_sum_over_every_path():
    random = np.random.default_rng(1)
    links, null, moves = random.random((3, 1, 2)), random.random((3, 1)), random.random((3, 2))
    expected, total = np.zeros((3, 2)), 0.0
    for path in product((None, 0, 1), repeat=3):
        weight, state = 1.0, 0
        for step, word in enumerate(path):
            weight *= null[step, 0] if word is None else moves[state, word] * links[step, 0, word]
            state = state if word is None else word + 1
        total += weight
        for step, word in enumerate(path):
            if word is not None:
                expected[step, word] += weight
    assert _forward_backward(links, null, moves)[0][:, 0] == pytest.approx(expected / total)


def test_extraction_gives_the_consistent_phrases_with_their_orientations():
    text = AlignedText(Text(["x", "abc"]), Text(["X", "ACB"]), [(), ((0, 0), (1, 2), (2, 1))])
    assert {
        ("".join(text.source.tokens[start:stop]), "".join(text.target.tokens[left:right]), *turns)
        for start, stop, left, right, *turns in zip(*extract(text, 3, 2), strict=True)
    } == {
        ("a", "A", MONOTONE, DISCONTINUOUS),
        ("b", "B", SWAP, DISCONTINUOUS),
        ("c", "C", DISCONTINUOUS, SWAP),
        ("bc", "CB", MONOTONE, MONOTONE),
        ("abc", "ACB", MONOTONE, MONOTONE),
    }


@pytest.mark.parametrize("context", ["", "他", "他 今 天", "燒 他", "皮", "沒 見 過"])
def test_the_language_model_is_a_distribution_in_every_context(context):
    lines = [tuple(each.target) for each in toy_pairs()]
    model = LanguageModel("".join(arpa_lines(lines, [("皮", "疹")], 4)))
    state = START
    for word in context.split():
        state = model.step(state, word)[1]
    words = {word for line in lines for word in line} | {"皮", "疹", END, UNKNOWN}
    assert sum(math.exp(model.step(state, word)[0]) for word in words) == pytest.approx(1, abs=1e-3)


def test_an_arpa_file_may_omit_some_backoffs():
    model = LanguageModel(
        "\\data\\\n\n\\1-grams:\n-1\ta\t-0.5\n-2\tb\n\n\\2-grams:\n-0.25\tb a\n\n\\end\\\n"
    )
    assert model.step("a", "b")[0] == pytest.approx(-2.5 * math.log(10))
    assert model.step("b", "a") == (pytest.approx(-0.25 * math.log(10)), "a")


def test_training_is_deterministic_and_the_folder_can_move(tmp_path):
    first, second = train_toy(tmp_path / "a").parent, train_toy(tmp_path / "b").parent
    assert {p.name: p.read_bytes() for p in first.iterdir()} == {
        p.name: p.read_bytes() for p in second.iterdir()
    }
    moved = first.rename(tmp_path / "another place")
    assert text(Decoder.load(moved / "moses.ini").decode(sentence("he has rash"))[0]) == "他有皮疹"


def test_the_filter_keeps_pairs_out_of_the_table(tmp_path):
    train_toy(tmp_path, keep=lambda source, target, links: not {"否", "疹"} & set(target))
    table = (tmp_path / "phrase-table.txt").read_text()
    assert "fever ||| 發 燒" in table
    assert "否" not in table
    assert "疹" not in table


def test_extra_text_reaches_the_language_model(tmp_path):
    train_toy(tmp_path, extra_text=[["頭", "暈"]])
    assert "\t<s> 頭 暈 </s>" in (tmp_path / "language-model.arpa").read_text()


def test_unusable_pairs_are_counted_and_one_good_pair_is_enough(tmp_path):
    model = train([pair("fever", "燒"), pair("", "燒"), pair("a " * 101, "燒")], tmp_path)
    assert (model.sentence_pairs, model.skipped_pairs) == (1, 2)
    assert text(Decoder.load(model.moses_ini).decode(sentence("fever"))[0]) == "燒"
    with pytest.raises(InputError, match="no usable sentence pairs"):
        train([pair("fever", "")], tmp_path)


def test_ready_alignments_are_used_as_given(tmp_path):
    pairs = [pair("", "甲"), pair("a b", "甲 乙")]
    train(pairs, tmp_path, alignments=[(), ((0, 1), (1, 0))], dictionary=[Entry(["c"], ["丙"])])
    table = (tmp_path / "phrase-table.txt").read_text().splitlines()
    assert [line.rsplit(" ||| ", 2)[0] for line in table] == [
        "a b ||| 甲 乙",
        "a ||| 乙",
        "b ||| 甲",
        "c ||| 丙",
    ]


def table_of(folder):
    lines = (folder / "phrase-table.txt").read_text().splitlines()
    return {line.rsplit(" ||| ", 2)[0] for line in lines}


def test_a_dictionary_phrase_does_not_teach_its_single_words(tmp_path):
    train([pair("a", "甲")], tmp_path, dictionary=[Entry(["office", "worker"], [*"上班族"])])
    assert table_of(tmp_path) == {"a ||| 甲", "office worker ||| 上 班 族"}


def test_an_unlinked_character_joins_a_phrase_only_if_that_recurs(tmp_path):
    pairs = [pair("a", "甲 的"), pair("a", "甲 的"), pair("a", "甲 在")]
    train(pairs, tmp_path, alignments=[((0, 0),)] * 3)
    assert table_of(tmp_path) == {"a ||| 甲", "a ||| 甲 的"}
