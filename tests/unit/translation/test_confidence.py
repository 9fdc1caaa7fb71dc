import pytest

from language.flags import Severity
from terminology.starter import starter_tagger
from translation.engines.base import Request
from translation.pieces import Origin, Piece, Translation
from translation.pipeline.confidence import (
    DOUBTFUL,
    HOPELESS,
    Edit,
    english_with_terms,
    judged,
    refit,
)
from translation.smt.trust import PHRASE, SECOND_OPINION, Trust

PLAIN = "He was admitted on 2020/3/4."
ODD = "Whatever rumour they cooked up seems to have blown over, oddly enough."


def asked(sentence):
    return Request(starter_tagger().tag(sentence))


def test_a_familiar_sentence_is_trusted_and_a_strange_one_flagged(phrase_engine):
    plain, odd = (judged(phrase_engine.translate_one(asked(s)), asked(s)) for s in (PLAIN, ODD))
    assert plain.flags == ()
    assert {DOUBTFUL, HOPELESS} & {flag.check for flag in odd.flags}
    assert 0 <= odd.confidence < plain.confidence <= 1


def test_a_doubtful_draft_has_its_weak_stretch_marked():
    pieces = (
        Piece("他", Origin.TERM, (0, 2)),
        Piece("來", Origin.ENGINE, (3, 7), doubt=0.7),
        Piece("背部", Origin.ENGINE, (8, 12), doubt=0.8),
        Piece("。", Origin.ENGINE, (12, 13), doubt=0.1),
    )
    [flag] = judged(Translation(pieces, confidence=0.35), asked("He came back.")).flags
    assert (flag.check, flag.severity) == (DOUBTFUL, Severity.WARNING)
    assert (flag.source_span, flag.target_span) == ((3, 12), (1, 4))


def test_a_hopeless_draft_is_an_error_and_keeps_its_chinese_for_scoring():
    draft = Translation((Piece("棍棒", Origin.ENGINE),), confidence=0.05)
    found = judged(judged(draft, asked("Stick.")), asked("Stick."))
    assert [(flag.check, flag.severity) for flag in found.flags] == [(HOPELESS, Severity.ERROR)]
    assert found.text == "棍棒"


def test_the_english_is_shown_with_its_terms():
    tagged = starter_tagger().tag("He took aspirin for fever.")
    assert english_with_terms(tagged) == "He took aspirin for fever（發燒）."


@pytest.mark.parametrize(
    ("sentence", "chinese", "checks"),
    [
        (PLAIN, "他於2020年3月4日住院。", []),
        (PLAIN, "好。", [HOPELESS]),
    ],
)
def test_another_engine_is_judged_against_the_built_in_one(
    phrase_engine, sentence, chinese, checks
):
    draft = Translation((Piece(chinese, Origin.ENGINE),))
    found = judged(draft, asked(sentence), lambda: phrase_engine)
    assert [flag.check for flag in found.flags] == checks


def test_to_differ_from_an_unsure_built_in_draft_is_not_hopeless(phrase_engine):
    draft = Translation(
        (Piece("說來奇怪，他們編造的謠言似乎都已經平息下來，沒有人再提了。", Origin.ENGINE),)
    )
    found = judged(draft, asked(ODD), lambda: phrase_engine)
    assert HOPELESS not in [flag.check for flag in found.flags]


def test_edits_move_the_confidence_of_their_own_engine_only(phrase_engine):
    draft, evidence = phrase_engine.with_evidence(asked(PLAIN))
    rewritten = Edit(PLAIN, draft.text, "病患已經入院了", "builtin")
    few, many = (refit(phrase_engine, [(asked(PLAIN), rewritten)] * n) for n in (1, 20))
    after_few, after_many = (Trust(each[PHRASE]).confidence(evidence) for each in (few, many))
    assert after_many < after_few < phrase_engine.trust[PHRASE].confidence(evidence)
    assert many[SECOND_OPINION] == phrase_engine.trust[SECOND_OPINION].weights
    assert phrase_engine.trust[PHRASE].weights == refit(phrase_engine, [])[PHRASE]
