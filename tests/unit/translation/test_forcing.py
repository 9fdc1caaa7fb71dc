from unittest.mock import Mock

import pytest

from language.standing import Standing
from patterns.book import Pattern, PatternBook
from terminology.starter import starter_tagger
from translation.engines.base import Request
from translation.pieces import Origin, Piece, Translation
from translation.pipeline.drafter import Drafter
from translation.pipeline.forcing import approved_patterns, translate_with_patterns

PATTERNS = {
    "DIAGNOSIS1 and DIAGNOSIS2 was noted": "發現DIAGNOSIS1及DIAGNOSIS2",
    "DIAGNOSIS was noted": "發現DIAGNOSIS",
    "TEST showed DIAGNOSIS": "TEST顯示DIAGNOSIS",
    "TEST showed": "TEST顯示",
    "receive SURGERY on DATE": "在DATE接受SURGERY",
    "was admitted for SURGERY": "為接受SURGERY而住院",
    "treated with DRUG": "以DRUG治療",
    "for further management": "以進一步處置",
}


def forced(sentence, patterns=PATTERNS, standing=Standing.APPROVED):
    book = PatternBook(Pattern.parse(en, zh, standing) for en, zh in patterns.items())
    return [each.text for each in approved_patterns(starter_tagger().tag(sentence), book)[0]]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Fever and cough was noted.", ["發現發燒及咳嗽"]),
        ("After admission, fever was noted.", ["發現發燒"]),
        ("He denied cough, but fever was noted.", ["發現發燒"]),
        ("He denied cough and was admitted for hemodialysis.", ["為接受血液透析而住院"]),
        ("CT showed no pneumonia.", ["電腦斷層顯示"]),
        ("CT showed pneumonia without fever.", ["電腦斷層顯示肺炎"]),
    ],
)
def test_a_pattern_is_forced_with_its_slots_filled(sentence, expected):
    assert forced(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "No fever and cough was noted.",
        "No chills, nausea, fever and cough was noted.",
        "Neither chills nor fever was noted.",
        "Left pneumothorax was noted.",
        "Possible pneumonia was noted.",
        "Worsening cough was noted.",
        "Nausea, fever and cough was noted.",
        "He did not receive hemodialysis on 2020/1/2.",
        "He was treated with aspirin 100 mg QD.",
        "He was admitted for biopsy of the left kidney.",
    ],
)
def test_a_pattern_that_would_part_a_word_from_its_qualifier_is_not_applied(sentence):
    assert forced(sentence) == []


@pytest.mark.parametrize("tail", ["was ruled out", "(-)", "on the left side", "is unlikely"])
def test_a_qualifier_after_the_pattern_counts_too(tail):
    assert "電腦斷層顯示氣胸" not in forced(f"CT showed pneumothorax {tail}.")


def test_only_approved_patterns_are_forced():
    assert forced("Fever was noted.", standing=Standing.UNREVIEWED) == []


def test_overlaps_resolve_alike_in_any_order_of_the_book():
    patterns = {"TEST on DATE": "DATE的TEST", "on DATE showed": "於DATE顯示"}
    backwards = dict(reversed(patterns.items()))
    sentence = "CT on 2020/1/2 showed pneumonia."
    assert forced(sentence, patterns) == forced(sentence, backwards) == ["2020年1月2日的電腦斷層"]


SPLITTING = {
    "no history of DIAGNOSIS": "無DIAGNOSIS病史",
    "elevated TEST": "TEST升高",
    "right BODY , NUMBER": "右BODY，NUMBER",
    "DIAGNOSIS over BODY": "BODY的DIAGNOSIS",
    "DIAGNOSIS improved": "DIAGNOSIS改善",
}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("He has no history of gout.", ["無痛風病史"]),
        ("He has no history of gout, and asthma was excluded.", ["無痛風病史"]),
        ("He has no history of gout, hepatitis or asthma.", []),
        ("Elevated lipase and low albumin were found.", ["脂肪酶升高"]),
        ("Elevated lipase and amylase were found.", []),
        ("Acuity was 0.1 in the right eye, 0.8 in the left eye.", []),
        ("Abrasion over face and neck.", []),
        ("Severe cough improved.", ["咳嗽改善"]),
        ("The frequency of cough improved.", []),
    ],
)
def test_a_pattern_takes_a_list_or_phrase_whole_or_not_at_all(sentence, expected):
    assert forced(sentence, SPLITTING) == expected


def test_two_figures_of_a_filled_pattern_do_not_run_together():
    patterns = {"took DRUG NUMBER": "服用DRUG NUMBER"}
    assert forced("He took Norvasc 1#.", patterns) == ["服用Norvasc 1顆"]


def drafted(engine, sentence, patterns):
    book = PatternBook(Pattern.parse(en, zh)._replace(id=7) for en, zh in patterns.items())
    return Drafter(starter_tagger(), engine, book).draft([sentence])[0]


def test_a_lexical_pattern_that_shortens_the_chinese_takes_effect(phrase_engine):
    sentence = "The fever gradually improved."
    assert "逐漸" in drafted(phrase_engine, sentence, {}).target
    draft = drafted(phrase_engine, sentence, {"gradually improved": "漸改善"})
    assert "逐" not in draft.target
    credited = [
        (p.text, p.entry_id) for p in draft.translation.pieces if p.origin is Origin.PATTERN
    ]
    assert credited == [("漸改善", 7)]


def engine_of(sentence, *drafts):
    """Answers with each draft in turn, given as its pieces' English and Chinese."""

    def piece(english, chinese, origin=Origin.ENGINE):
        start = sentence.index(english)
        return Piece(chinese, origin, (start, start + len(english)))

    own, *forced = (Translation(tuple(piece(*each) for each in draft)) for draft in drafts)
    return Mock(
        is_generative=False, **{"translate.return_value": [own], "answer.side_effect": forced}
    )


def with_pattern(engine, sentence, english, chinese):
    book, tagged = PatternBook([Pattern.parse(english, chinese)]), starter_tagger().tag(sentence)
    forced, lexical = approved_patterns(tagged, book)
    return translate_with_patterns(engine, [Request(tagged, forced=forced, lexical=lexical)], book)[
        0
    ]


def test_a_pattern_neither_takes_the_copula_nor_says_its_neighbour_again():
    sentence = "He is a teacher"
    own = [("He", "他"), ("is a", "是一位"), ("teacher", "教師")]
    again = [("He", "他"), ("is", "是一位"), ("a teacher", "一位老師", Origin.PATTERN)]
    answer = with_pattern(engine_of(sentence, own, again), sentence, "a teacher", "一位老師")
    assert answer.text == "他是一位老師"


def test_a_pattern_that_would_change_its_verbs_sense_is_only_offered():
    sentence = "taken to recovery"
    own = [("taken to", "送至"), ("recovery", "恢復")]
    again = [("taken", "服用"), ("to recovery", "至恢復室", Origin.PATTERN)]
    answer = with_pattern(engine_of(sentence, own, again), sentence, "to recovery", "至恢復室")
    assert (answer.text, answer.alternatives) == ("送至恢復", ("服用至恢復室",))


def test_a_patterns_subject_is_left_to_the_engine():
    sentence = "He came back with fever"
    own = [("He", "他"), ("with fever", "因發燒"), ("came back", "回來")]
    engine = engine_of(sentence, own, own)
    with_pattern(engine, sentence, "PRONOUN came back", "PRONOUN再度返院")
    assert [each.text for each in engine.answer.call_args.args[0].forced] == ["再度返院"]


def test_a_pattern_that_would_bring_an_error_is_left_out(phrase_engine):
    sentence = "He denied fever."
    own = drafted(phrase_engine, sentence, {}).target
    assert drafted(phrase_engine, sentence, {"denied DIAGNOSIS": "有DIAGNOSIS"}).target == own
