import gzip
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from tests.unit.phrase.toy_model import forced, sentence, text, train_toy
from translation.smt.phrase.config import ModelConfig, write_weights
from translation.smt.phrase.decoder import Decoder
from translation.smt.phrase.escaping import escape, unescape
from translation.smt.phrase.model import Model, ModelFiles, Step
from translation.smt.phrase.search import NOTHING, ForcedSpan
from translation.smt.phrase.tables import Entry


@pytest.fixture(scope="module")
def moses_ini(tmp_path_factory):
    return train_toy(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def decoder(moses_ini):
    return Decoder.load(moses_ini)


def weighted(weights, features):
    return sum(np.dot(weights[name], values) for name, values in features.items())


def test_it_reorders_a_sentence_it_has_never_seen(decoder):
    assert text(decoder.decode(sentence("she has nausea today ."))[0]) == "她今天有噁心。"


def test_the_best_translation_is_that_of_exhaustive_search(moses_ini, decoder):
    config = ModelConfig.read(moses_ini)
    model = Model(config, ModelFiles.read(config))
    words = ["rash", "today", "she", "denied"]
    scores = []
    for cuts in product((False, True), repeat=3):
        edges = [0, *(at + 1 for at, cut in enumerate(cuts) if cut), 4]
        choices = [
            [Step(start, end, option) for option in model.options(" ".join(words[start:end])) or ()]
            for start, end in zip(edges, edges[1:], strict=False)  # noqa: RUF007
        ]
        orders = (order for steps in product(*choices) for order in permutations(steps))
        scores += [weighted(model.weights, model.features(order)) for order in orders]
    assert decoder.decode(sentence(" ".join(words)))[0].score == pytest.approx(max(scores))


def test_nbest_is_distinct_ordered_and_explained_by_its_features(decoder):
    found = decoder.decode(sentence("she has xyzzy and rash today ."), 20)
    assert len({text(each) for each in found}) == 20
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    for each in found:
        assert each.score == pytest.approx(weighted(decoder.weights, each.features))


def test_an_unknown_word_is_copied_and_marked(decoder):
    best = decoder.decode(sentence("he has <Xyzzy> ."))[0]
    assert [s.target for s in best.segments if s.unknown] == [("<Xyzzy>",)]


def test_only_forced_translations_cover_their_span(decoder):
    span = ForcedSpan(2, 3, ((("高", "熱"), 0.001), (("壯", "熱"), 0.0001)))
    found = decoder.decode(sentence("he has fever .", forced=(span,)), 30)
    assert text(found[0]) == "他有高熱。"
    assert {s.target for each in found for s in each.segments if s.start <= 2 < s.end} == {
        ("高", "熱"),
        ("壯", "熱"),
    }


def test_a_wall_stops_reordering(decoder):
    assert text(decoder.decode(sentence("he has rash today ."))[0]) == "他今天有皮疹。"
    assert text(decoder.decode(sentence("he has rash today .", walls=(3,)))[0]) == "他有皮疹今天。"


def test_nothing_enters_a_zone_from_outside(decoder):
    spans = (forced(0, 1, "他"), forced(1, 2, "有"))
    assert "他今天有" in text(decoder.decode(sentence("he has rash today", forced=spans))[0])
    for each in decoder.decode(sentence("he has rash today", forced=spans, zones=((0, 2),)), 30):
        assert "他有" in text(each) or "有他" in text(each)


@settings(max_examples=60, deadline=None)
@given(st.data())
def test_every_word_is_translated_once_whatever_the_constraints(decoder, data):
    words = data.draw(
        st.lists(st.sampled_from(["he", "has", "today", "zz"]), min_size=1, max_size=14)
    )
    edges = st.integers(0, len(words))
    spans = st.lists(edges, min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    source = sentence(
        " ".join(words),
        forced=tuple(forced(*span, "甲") for span in data.draw(st.lists(spans, max_size=1))),
        walls=tuple(data.draw(st.lists(edges, max_size=2))),
        zones=tuple(data.draw(st.lists(spans, max_size=3))),
    )
    segments = decoder.decode(source)[0].segments
    order = [position for s in segments for position in range(s.start, s.end)]
    assert sorted(order) == list(range(len(words)))
    for wall in source.walls:
        assert sorted(order[:wall]) == list(range(wall))


def test_empty_and_very_long_sentences(decoder):
    assert decoder.decode(sentence(""))[0].segments == ()
    assert text(decoder.decode(sentence("he has fever . " * 100))[0]).count("發燒") == 100


@pytest.mark.parametrize(
    "spans", [(forced(0, 2, "甲"), forced(1, 3, "乙")), (forced(2, 9, "甲"),), (forced(0, 1, ""),)]
)
def test_impossible_spans_are_refused(decoder, spans):
    with pytest.raises(ValueError, match=r"[Ff]orced span"):
        decoder.decode(sentence("he has fever", forced=spans))


def test_lexical_patterns_are_a_second_table(decoder):
    with_patterns = decoder.with_patterns([Entry(["rash"], ["紅", "疹"]), Entry(["has"], [])])
    best = with_patterns.with_weights({"Patterns0": (5.0,)}).decode(sentence("he has rash"))[0]
    assert text(best) == "他有紅疹"
    assert [s.target for s in best.segments if s.pattern] == [("紅", "疹")]
    assert best.features["Patterns0"] == pytest.approx((1,), abs=1e-3)
    assert text(decoder.decode(sentence("he has rash"))[0]) == "他有皮疹"


def test_special_characters_survive_the_tables(decoder):
    assert text(decoder.decode(sentence("a|b [x]"))[0]) == "<&"


@given(st.text(st.sampled_from("&#;amp124|<>[]'\"\\ \n\t燒"), min_size=1))
def test_escaping_is_reversible_and_leaves_nothing_special(token):
    assert unescape(escape(token)) == token
    assert not set(escape(token)) & set("|<>[]'\"\\ \n\t")


def test_written_weights_are_loaded_and_tables_may_be_gzipped_in_any_order(tmp_path):
    moses_ini = train_toy(tmp_path)
    write_weights(moses_ini, {"LM0": (0.75,)})
    table = tmp_path / "phrase-table.txt"
    backward = b"\n".join(reversed(table.read_bytes().splitlines()))
    (tmp_path / "phrase-table.txt.gz").write_bytes(gzip.compress(backward))
    table.unlink()
    decoder = Decoder.load(moses_ini)
    assert decoder.weights["LM0"] == (0.75,)
    assert text(decoder.decode(sentence("he has fever ."))[0]) == "他有發燒。"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("phrase-table.txt", "gone.txt", "gone.txt cannot be used: No such file"),
        ("language-model.arpa", "patterns.txt", "not a language model"),
        ("KENLM", "SRILM", "cannot run the feature LM0"),
        ("LM0= ", "LM0= 1 ", "LM0 needs 1 weights"),
        ("[feature]", "[features]", r"needs a \[feature\] section"),
    ],
)
def test_a_broken_model_names_its_fault(moses_ini, old, new, cause):
    broken = moses_ini.with_name("broken.ini")
    broken.write_text(moses_ini.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        Decoder.load(broken)


def test_the_context_can_overrule_the_table_and_leave_a_word_out(decoder):
    two_ways = decoder.with_patterns([Entry(["rash"], ["紅", "疹"])])
    for leaning, expected in ((60.0, "他有紅疹"), (-60.0, "他有皮疹")):
        best = two_ways.decode(sentence("he has rash", leanings=({}, {}, {"紅": leaning})))[0]
        assert text(best) == expected
        assert best.score == pytest.approx(weighted(two_ways.weights, best.features))
    silent = sentence("he has zz rash", leanings=({}, {}, {NOTHING: -0.1}, {}))
    assert text(decoder.decode(silent)[0]) == "他有皮疹"
