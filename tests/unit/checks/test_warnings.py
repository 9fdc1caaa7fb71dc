import pytest

from language.entries import Entry
from language.lexicon import Lexicon
from language.slots import SlotClass
from language.standing import Standing
from language.tagger import Tagger
from language.taiwan_wording import find_mainland_wording, find_simplified, to_taiwan
from terminology.starter import starter_tagger
from translation.checks import check_summary, check_translation


def found(english, chinese, tagger=None):
    flags = check_translation((tagger or starter_tagger()).tag(english), chinese)
    return [(flag.check, flag.severity) for flag in flags]


@pytest.mark.parametrize(
    ("check", "english", "clean", "flawed"),
    [
        ("untranslated", "He felt queasy.", "他覺得想吐。", "他覺得queasy。"),
        ("untranslated", "Lasix 1# QD", "Lasix 1顆每日一次", "Lasix 1顆QD"),
        ("simplified", "He had fever.", "他發燒。", "他发烧。"),
        ("mainland_wording", "Biopsy was done.", "已做切片。", "已做活檢。"),
    ],
)
def test_a_flaw_that_harms_nobody_is_a_warning(check, english, clean, flawed):
    assert found(english, clean) == []
    assert found(english, flawed) == [(check, "warning")]


def test_an_ambiguous_abbreviation_is_passed_on_from_the_tagger():
    assert ("ambiguous_abbreviation", "warning") in found("He has MS.", "他有多發性硬化症。")


@pytest.mark.parametrize(
    ("standing", "expected"),
    [(Standing.APPROVED, [("term", "warning")]), (Standing.UNREVIEWED, [])],
)
def test_only_an_approved_term_must_be_used(standing, expected):
    tagger = Tagger(Lexicon([Entry("fever", SlotClass.DIAGNOSIS, "發燒", standing)]))
    assert found("Fever.", "發熱。", tagger) == expected
    assert found("Fever.", "發燒。", tagger) == []


def test_the_rarer_wording_of_a_term_in_a_summary_is_flagged():
    pairs = [
        ("Fever persisted.", "持續發熱。"),
        ("He had fever.", "他發燒。"),
        ("No fever.", "無發燒。"),
    ]
    flags = check_summary([(starter_tagger().tag(english), chinese) for english, chinese in pairs])
    assert [[flag.params["other"] for flag in each] for each in flags] == [["發燒"], [], []]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("超声显示血液循环良好，白细胞升高", "超音波顯示血液循環良好，白血球升高"),
        ("术后发热，然后干咳", "術後發熱，然後乾咳"),
        ("皇后區的干擾素與公里數，活檢", "皇后區的干擾素與公里數，活檢"),
        ("皇后區的診所，术后追踪", "皇后區的診所，術後追蹤"),
    ],
)
def test_only_simplified_text_is_converted(given, expected):
    assert to_taiwan(given) == expected


def test_taiwans_own_words_are_not_reported():
    text = "子宮頸、超音波、核磁共振、帶狀疱疹、病灶、台灣、灌食管"
    assert find_simplified(text) == find_mainland_wording(text) == []
