import pytest

from terminology.starter import starter_tagger
from translation.smt.masked.corpus import masked_pair
from translation.smt.masked.dictionary_filter import DictionaryFilter
from translation.smt.masked.phrase_filter import PhraseFilter
from translation.smt.phrase.tables import Entry


def safe(source, target, alignment=None):
    source, target = tuple(source.split()), tuple(target.split())
    everything = tuple((i, j) for i in range(len(source)) for j in range(len(target)))
    return PhraseFilter().is_safe(source, target, everything if alignment is None else alignment)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("could be relieved", "無 法 緩 解"),
        ("not relieved", "緩 解"),
        ("left", "右 側"),
        ("side", "左 側"),
        ("suspected", "為"),
        ("days", "3 天"),
        ("not! lift^", "未 提"),
        ("given", "給 予 Lasix"),
    ],
)
def test_a_pair_that_adds_or_loses_something_vital_is_refused(source, target):
    assert not safe(source, target)


@pytest.mark.parametrize(
    ("source", "target"),
    [("not relieved", "未 緩 解"), ("poor", "不 佳"), ("painless", "無 痛"), ("left", "左")],
)
def test_a_faithful_pair_is_kept(source, target):
    assert safe(source, target)


def test_placeholders_must_be_linked_one_to_one():
    assert safe("@DRUG to @DRUG", "@DRUG 改 @DRUG", ((0, 0), (1, 1), (2, 2)))
    assert not safe("@DRUG to @DRUG", "改 @DRUG", ((1, 0), (2, 1)))
    assert not safe("@DRUG", "@TEST", ((0, 0),))
    assert safe("@PRONOUN had", "有", ((1, 0),))


def test_a_word_with_meaning_may_not_vanish():
    assert not safe("apply for", "為", ((1, 0),))


def test_masking_links_each_slot_to_its_own_value():
    tagged = starter_tagger().tag("Lasix replaced aspirin 5 days after 15 days.")
    words = tagged.syntax.words
    source, target, links, _ = masked_pair(
        words, [word.token for word in words], "15天後5天，aspirin改為Lasix。"
    )
    assert target[0] == target[2] == "@NUMBER_duration"
    assert [source[i] for i, _j in links] == [target[j] for _i, j in links]
    assert [i for i, _j in links] == [5, 3, 2, 0]


WORDS = {
    "uncomplicated": "無併發症",
    "metastatic": "轉移性",
    "created": "建立",
    "size": "大小",
    "food": "食物",
    "rose": "上升",
    "give up": "放棄",
    "give": "給予",
}


@pytest.mark.parametrize(
    ("source", "target", "allowed"),
    [
        ("uncomplicated", "併發症", False),
        ("uncomplicated", "沒有併發症", True),
        ("uncomplicated", "順利", True),
        ("metastatic", "非轉移性", False),
        ("non metastatic", "非轉移性", True),
        ("was created", "建立灌食用", False),
        ("was created", "並已建立了", True),
        ("in size", "變小", False),
        ("rose to", "升至", True),
        ("rose to", "降至", False),
        ("food", "食", False),
        ("was @NUMBER_plain", "為分", False),
        ("score @NUMBER_plain", "分", True),
        ("give up", "放棄", True),
    ],
)
def test_the_dictionary_stops_what_the_english_does_not_show(source, target, allowed):
    dictionary = DictionaryFilter(Entry(tuple(en.split()), tuple(zh)) for en, zh in WORDS.items())
    assert dictionary.allows(tuple(source.split()), tuple(target)) == allowed
