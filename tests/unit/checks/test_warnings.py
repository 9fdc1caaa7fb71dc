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


def test_the_checks_use_the_hospital_s_own_terms():
    english, chinese = "No glorpitis, but he has fever.", "有格洛普炎，但未發燒。"
    tagger = Tagger(Lexicon())
    assert ("negation", "error") not in found(english, chinese, tagger)
    tagger.lexicon.add(Entry("glorpitis", SlotClass.DIAGNOSIS, "格洛普炎", Standing.APPROVED))
    assert ("negation", "error") in found(english, chinese, tagger)


@pytest.mark.parametrize("slot_class", [SlotClass.DIAGNOSIS, SlotClass.WORD])
def test_an_unreviewed_import_is_marked_where_its_chinese_is_used(slot_class):
    entry = Entry("glorpitis", slot_class, "格洛普炎", source="a list")
    imported = Tagger(Lexicon([entry]))
    approved = Tagger(Lexicon([entry._replace(standing=Standing.APPROVED)]))
    assert found("Glorpitis.", "格洛普炎。", imported) == [("unreviewed_term", "warning")]
    assert found("Glorpitis.", "格洛普炎。", approved) == []


@pytest.mark.parametrize("slot_class", [SlotClass.DIAGNOSIS, SlotClass.WORD])
@pytest.mark.parametrize("imported_class", [SlotClass.DIAGNOSIS, SlotClass.WORD])
@pytest.mark.parametrize("imported", ["glorpitis", "Glorpitis", "acute glorpitis"])
def test_an_unreviewed_import_never_outranks_approved_wording(slot_class, imported_class, imported):
    lexicon = Lexicon(
        [
            Entry(imported, imported_class, "別的譯名", source="a list"),
            Entry("glorpitis", slot_class, "格洛普炎", Standing.APPROVED),
        ]
    )
    tagged = Tagger(lexicon).tag("He has acute Glorpitis.")
    used = [*tagged.slots, *lexicon.words(tagged.units, tagged.text)]
    assert [slot.chinese for slot in used] == ["他", "格洛普炎"]


@pytest.mark.parametrize(
    ("english", "chinese", "is_flagged"),
    [
        ("He has SAD.", "他很悲傷。", True),
        ("He has SAD.", "他有SAD。", False),
        ("The ZQX was normal.", "結果正常。", True),
        ("Do NOT drive.", "請勿開車。", False),
        ("THE WOUND IS CLEAN AND DRY.", "傷口乾淨且乾燥。", False),
        ("CT was normal.", "電腦斷層正常。", False),
    ],
)
def test_an_unknown_abbreviation_is_never_translated_without_a_flag(english, chinese, is_flagged):
    assert (("unknown_abbreviation", "warning") in found(english, chinese)) is is_flagged


def test_a_very_long_text_has_its_numbers_checked_and_says_that_the_rest_was_not():
    checks = [check for check, _ in found("Take 13 mg.", "12、" * 3000)]
    assert set(checks) == {"number", "too_long"}
    assert len(checks) < 20
