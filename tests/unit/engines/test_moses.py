import gc
import os
import signal
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.unit.engines.support import moses_binary, request_for, tagger
from tests.unit.phrase.toy_model import forced, sentence, text, train_toy
from translation.engines.base import EngineError
from translation.engines.builtin.engine import CANDIDATES
from translation.engines.moses import protocol
from translation.engines.moses.decoder import MosesDecoder, MosesOptions
from translation.engines.moses.engine import PlainTextMosesEngine
from translation.pieces import Origin
from translation.smt.phrase.decoder import Decoder
from translation.smt.phrase.search import ForcedSpan, SourceSentence
from translation.smt.phrase.tables import Entry

pytestmark = pytest.mark.processes

PLAIN_MODEL = Path(__file__).parent / "plain_model" / "moses.ini"
FEVER = sentence("he has fever .")


def start(binary, patterns=(), **limits):
    return MosesDecoder(MosesOptions(binary, **limits), PLAIN_MODEL, patterns)


def best(decoder, source):
    return decoder.decode(source, CANDIDATES)[0]


@pytest.mark.parametrize(
    "source",
    [
        sentence("he has fever today ."),
        sentence("he has fever today .", walls=(3,)),
        sentence("he has fever today .", zones=((0, 2),)),
        sentence("he has Xyzzy ."),
        sentence("he has 1.5 cm .", forced=(forced(2, 4, "1.5 公 分"),)),
        sentence("he has a", forced=(ForcedSpan(2, 3, ((("甲",), 0.3), (("乙",), 0.7))),)),
        sentence("he has mass ."),
    ],
)
def test_the_builtin_decoder_gives_moses_s_translation_score_and_features(moses, source):
    patterns = [Entry(["mass"], ["腫", "塊"])]
    theirs = best(start(moses, patterns), source)
    ours = Decoder.load(PLAIN_MODEL).with_patterns(patterns).decode(source)[0]
    assert ours.segments == theirs.segments
    assert ours.score == pytest.approx(theirs.score, abs=1e-3)
    for name, values in theirs.features.items():
        assert ours.features[name] == pytest.approx(values, abs=1e-3)


def test_no_hostile_token_is_lost_or_stops_the_next_sentence(moses):
    decoder = start(moses)
    best(decoder, FEVER)
    first_process = decoder.pid
    tokens = ["<", "<n>", "</zone>", "[]", "[x]", "a|b", "|||", '"', ">", "'", "a\\", "&lt;", " "]
    for token in (*tokens, "a\nb", "\x00", "\u3000", "𠮷", "</s>"):
        source = SourceSentence((token, "x"), (ForcedSpan(1, 2, (((token,), 1.0),)),), walls=(1,))
        assert text(best(decoder, source)) == token * 2
    assert text(best(decoder, FEVER)) == "他有發燒。"
    assert decoder.pid == first_process
    assert not PLAIN_MODEL.with_name("unknown-words.txt").exists()


def test_a_span_past_moses_s_longest_phrase_is_still_forced(moses):
    source = sentence("he " + "x " * 130 + ".", forced=(forced(1, 131, "甲"),), walls=(1, 131))
    found = best(start(moses), source)
    assert [(s.start, s.end, s.target) for s in found.segments] == [
        (0, 1, ("他",)),
        (1, 131, ("甲",)),
        (131, 132, ("。",)),
    ]


@pytest.mark.parametrize(
    "line",
    ["he has < 5", 'he has <n translation="">fever</n>', 'he has <n translation="高 燒">fever'],
)
def test_what_moses_makes_of_bad_markup_is_refused(moses, monkeypatch, line):
    monkeypatch.setattr(protocol, "markup", lambda _: line)
    with pytest.raises(EngineError, match="lost part"):
        best(start(moses), sentence("he has fever", forced=(forced(2, 3, "高 燒"),)))


def test_a_table_entry_that_deletes_words_is_refused(moses):
    with pytest.raises(EngineError, match="lost part"):
        best(start(moses), sentence("he um ."))


def test_a_killed_process_is_replaced_without_losing_a_sentence(moses):
    decoder = start(moses)
    best(decoder, FEVER)
    killed = decoder.pid
    os.kill(killed, signal.SIGKILL)
    assert text(best(decoder, FEVER)) == "他有發燒。"
    assert decoder.pid != killed


@pytest.mark.parametrize(("cue", "cause"), [("crash", "stopped"), ("hang", "in time")])
def test_a_fatal_sentence_fails_alone_and_is_not_quoted(replayed_moses, cue, cause):
    decoder = start(replayed_moses, sentence_seconds=1)
    best(decoder, FEVER)
    replaced = decoder.pid
    with pytest.raises(EngineError, match=cause) as raised:
        best(decoder, sentence(cue))
    assert cue not in str(raised.value)
    assert not psutil.pid_exists(replaced)
    assert text(best(decoder, FEVER)) == "他有發燒。"


def test_a_moses_that_keeps_failing_is_left_alone_for_a_while(replayed_moses):
    decoder = start(replayed_moses)
    for source in (*[sentence("crash")] * 3, FEVER):
        with pytest.raises(EngineError):
            best(decoder, source)
    assert decoder.pid is None


def test_a_full_diagnostics_pipe_does_not_block_it(replayed_moses):
    with pytest.raises(EngineError, match="lost part"):  # The answer came, for other words.
        best(start(replayed_moses), sentence("chatter"))


def test_dropping_the_decoder_ends_its_process(replayed_moses):
    decoder = start(replayed_moses)
    best(decoder, FEVER)
    pid = decoder.pid
    del decoder
    gc.collect()
    assert not psutil.pid_exists(pid)


def test_a_failed_start_names_its_cause(replayed_moses, tmp_path):
    with pytest.raises(EngineError, match="absent: No such file"):
        best(start(str(tmp_path / "absent")), FEVER)
    with pytest.raises(EngineError, match=r"absent\.ini cannot be used"):
        best(MosesDecoder(MosesOptions(replayed_moses), tmp_path / "absent.ini"), FEVER)
    with pytest.raises(EngineError, match="not the recorded arguments"):
        start(replayed_moses).decode(FEVER, nbest=2)


def test_a_plain_text_model_gets_slots_and_patterns_as_forced_spans(moses):
    engine = PlainTextMosesEngine(start(moses), tagger().lexicon, "own")
    sentences = [
        "Port-A implantation was performed on 2009/10/9.",
        "He received Keppra 1.5 g.",
        "Xyzzy: in stable condition.",
    ]
    pattern, slots, lexical = engine.translate([request_for(each) for each in sentences])
    assert pattern.text == "在2009年10月9日施行人工血管置放術。"
    assert slots.text == "他接受治療Keppra 1.5 g。"
    assert [(piece.text, piece.origin) for piece in lexical.pieces] == [
        ("Xyzzy", Origin.UNKNOWN),
        ("：", Origin.ENGINE),
        ("病況穩定", Origin.PATTERN),
        ("。", Origin.ENGINE),
    ]
    assert engine.health().ready


@pytest.fixture(scope="module")
def real_on_trained_model(tmp_path_factory):
    binary = moses_binary()
    return MosesDecoder(MosesOptions(binary), train_toy(tmp_path_factory.mktemp("a model")))


@settings(max_examples=150, deadline=None)
@given(st.data())
def test_real_moses_honours_any_mix_of_spans_walls_and_zones(real_on_trained_model, data):
    words = data.draw(st.lists(st.sampled_from(["he", "has", "today"]), min_size=1, max_size=6))
    edges = st.integers(0, len(words))
    spans = st.lists(edges, min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    source = sentence(
        " ".join(words),
        forced=tuple(forced(*span, "甲") for span in data.draw(st.lists(spans, max_size=1))),
        walls=tuple(data.draw(st.lists(edges, max_size=2))),
        zones=tuple(data.draw(st.lists(spans, max_size=3))),
    )
    segments = real_on_trained_model.decode(source)[0].segments
    order = [position for s in segments for position in range(s.start, s.end)]
    for wall in source.walls:
        assert sorted(order[:wall]) == list(range(wall))
