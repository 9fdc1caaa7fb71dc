"""Templates, additions and corrections: what is learned from one sentence."""

from unittest.mock import Mock

import pytest

from patterns.privacy import identifies
from terminology.starter import starter_tagger
from translation.engines.base import Request
from translation.learning.additions import without_remarks
from translation.learning.company import company_needed, company_of
from translation.learning.corrections import find_fixes
from translation.learning.held_out import split
from translation.learning.own_words import likely_names, own_chinese, own_english
from translation.learning.rewording import Carried, Wordings
from translation.learning.template import Template
from translation.pieces import Origin, Pair, Piece, Translation


def tag(english):
    return starter_tagger().tag(english)


def refill(english, chinese, other):
    pieces = Template.of(tag(english), chinese).fill(tag(other))
    return pieces and "".join(piece.text for piece in pieces)


@pytest.mark.parametrize(
    ("english", "chinese", "other", "expected"),
    [
        (
            "He went home on 1/3.",
            "他於1月3日返家。",
            "She went home on 99/3/5",
            "她於民國99年3月5日返家。",
        ),
        (
            "He went home on 1/3.",
            "病人於1月3日返家。",
            "She went home on 2/4.",
            "病人於2月4日返家。",
        ),
        (
            "Fever was due to pneumonia.",
            "肺炎引起發燒。",
            "Syncope was due to anemia.",
            "貧血引起暈厥。",
        ),
        ("Give Lasix 2#.", "給Lasix兩顆。", "Give Bokey 2#.", "給Bokey兩顆。"),
        ("Give Lasix 2#.", "給Lasix兩顆。", "Give Bokey 3#.", "給Bokey 3顆。"),
        ("Hb fell to 7.", "血色素掉到7。", "WBC fell to 2.5.", "白血球掉到2.5。"),
    ],
)
def test_a_sentence_is_filled_with_the_new_values(english, chinese, other, expected):
    assert refill(english, chinese, other) == expected


@pytest.mark.parametrize(
    ("english", "chinese", "other"),
    [
        ("He had fever.", "他有發燒。", "He had no fever."),
        ("He had fever.", "他體溫偏高。", "He had cough."),  # The term was paraphrased.
        ("Lasix 1# and Bokey 1#.", "Bokey 1顆與Lasix 1顆。", "Lasix 1# and Bokey 2#."),
        ("He took it for 3 days.", "他吃了3天。", "He took it for 3 mg."),
        ("Fever.", "發燒了。", "Cough."),
    ],
)
def test_a_sentence_that_might_come_out_wrong_does_not_fit(english, chinese, other):
    assert refill(english, chinese, other) is None


HOME, DRAFT = "He was discharged on 1/3.", "他於1月3日出院。"


@pytest.mark.parametrize("draft", [DRAFT, ""])
@pytest.mark.parametrize(
    "released",
    [
        "他於1月3日出院，請孫子每天提醒吃藥。",
        "他於1月3日出院（王小明的朋友代辦）。",
        "他於1月3日出院。有問題請打0912345678。",
        "祝早日康復！他於1月3日出院。",
    ],
)
def test_a_remark_that_stands_apart_is_cut(released, draft):
    assert without_remarks(tag(HOME), released, draft) == DRAFT


@pytest.mark.parametrize(
    ("released", "own"),
    [
        ("志明於1月3日出院。", ["志明"]),
        ("建明於1月3日出院。", ["建明"]),
        ("王於1月3日出院。", ["王"]),
        ("阿土伯於1月3日出院。", ["阿土伯"]),
        ("他於1月3日在鄰居陪同下出院。", ["鄰居陪同"]),
        ("他於1月3日由Maria接出院。", ["接", "Maria"]),
        ("たろう於1月3日出院。", ["たろう"]),
        ("病人已於1月3日辦理出院。", []),
        ("他在1月3日返家。", []),
    ],
)
def test_what_nothing_accounts_for_is_the_patients_own(released, own):
    assert own_chinese(tag(HOME), released, DRAFT) == own


def test_an_approved_wording_accounts_for_its_words():
    assert own_chinese(tag(HOME), "他於1月3日辦妥出院。", DRAFT) == ["辦妥"]
    assert own_chinese(tag(HOME), "他於1月3日辦妥出院。", DRAFT, ["辦妥出院"]) == []


@pytest.mark.parametrize(
    ("english", "own"),
    [
        ("Patient 禤翾翀 had cough.", ["禤翾翀"]),
        ("Then hsiao-ming had cough.", ["hsiao", "ming"]),
        ("He denied chest pain and took Lasix.", []),
    ],
)
def test_english_that_no_dictionary_knows_is_the_patients_own(english, own):
    assert own_english(tag(english)) == own


@pytest.mark.parametrize("text", ["Call 0987.654.329.", "wang hsiao ming fell.", "志明跌倒。"])
def test_the_recorded_name_and_a_number_identify_however_written(text):
    assert identifies(text, ["Wang Hsiao-Ming", "歐陽志明"])


@pytest.mark.parametrize(
    ("english", "chinese", "names"),
    [
        ("The patient denied chest pain.", "王小明否認胸痛。", True),
        ("The patient denied chest pain.", "志豪否認胸痛。", True),
        ("The family took him home.", "家屬帶他和黃淑芬回家。", True),
        ("Patient 禤翾翀 had cough.", "病人禤翾翀有咳嗽。", True),
        ("The patient denied chest pain.", "自述沒有胸痛。", False),
        ("He had jaundice and hypertension before.", "曾有黃疸及高血壓。", False),
    ],
)
def test_an_imported_pair_is_screened_for_names(english, chinese, names):
    assert bool(likely_names(tag(english), chinese)) == names


@pytest.mark.parametrize(
    ("english", "released", "draft"),
    [
        ("He went home in good spirits.", "他返家，神采奕奕。", "他精神良好地返家。"),
        ("Cough, r/o pneumonia.", "咳嗽，疑似肺炎，有待排除。", ""),
        ("He had edema (R>L).", "他有水腫（右邊比左邊厲害）。", ""),
    ],
)
def test_a_clause_that_translates_the_english_is_not_cut(english, released, draft):
    assert without_remarks(tag(english), released, draft) == released


def fixes(english, drafted, released):
    pieces = [
        Piece(chinese, origin, (english.index(words), english.index(words) + len(words)))
        for words, chinese, origin in drafted
    ]
    found = find_fixes(tag(english), pieces, released, starter_tagger())
    return [(fix.kind, fix.english, fix.after) for fix in found]


TERM, ENGINE = Origin.TERM, Origin.ENGINE
DROP = [("Hb", "血紅素", TERM), ("dropped to", "降至", ENGINE), ("7", "7", TERM)]


def test_a_changed_term_and_a_changed_phrase_are_found_apart():
    assert sorted(fixes("Hb dropped to 7", DROP, "血色素掉到7"), reverse=True) == [
        ("term", "Hb", "血色素"),
        ("pattern", "dropped to", "掉到"),
    ]
    assert fixes("Hb dropped to 7", DROP, "血紅素降至7。") == []


@pytest.mark.parametrize(
    ("english", "drafted", "released"),
    [
        ("atrophic kidneys", [("kidneys", "腎臟", TERM)], "腎臟縮小"),
        ("not eating", [("not", "不", ENGINE), ("eating", "進食", ENGINE)], "沒有進食"),
        ("fever rapidly", [("fever", "發燒", TERM), ("rapidly", "快速", ENGINE)], "發燒為快速"),
        ("two stents", [("two", "兩", TERM), ("stents", "支架", TERM)], "兩根支架"),
        ("long-term", [("long", "長", ENGINE), ("term", "足月", ENGINE)], "長期間"),
    ],
)
def test_what_only_its_own_sentence_explains_is_no_fix(english, drafted, released):
    assert fixes(english, drafted, released) == []


def test_a_word_that_moved_is_not_cut_from_its_phrase():
    drafted = [("takes", "服用", ENGINE), ("regular aspirin", "規則aspirin", ENGINE)]
    assert fixes("takes regular aspirin", drafted, "規則服用aspirin") == [
        ("pattern", "takes regular", "規則服用")
    ]


def test_a_word_whose_chinese_went_elsewhere_is_not_given_what_was_left():
    drafted = [("steroid", "類固醇", TERM), ("tapered", "逐漸減量", ENGINE)]
    found = fixes("steroid tapered", drafted, "逐漸減少類固醇劑量")
    assert "劑量" not in [fix[2] for fix in found]


def test_a_term_does_not_take_the_character_that_its_neighbour_gained():
    drafted = [("sputum", "痰", TERM), ("Gram stain", "革蘭氏染色", TERM)]
    found = fixes("sputum Gram stain", drafted, "痰液革蘭氏染色")
    assert "液革蘭氏染色" not in [fix[2] for fix in found]


def test_a_word_is_not_given_chinese_that_says_its_neighbour_too():
    drafted = [("fever", "發燒", TERM), ("subsided", "消退", ENGINE), ("soon", "很快", ENGINE)]
    assert "fever" not in [fix[1] for fix in fixes("fever subsided soon", drafted, "退燒很快")]


def test_a_term_does_not_take_part_of_its_neighbours_new_word():
    drafted = [("Heart sounds", "心音", TERM), ("distant", "遠端", ENGINE)]
    assert "心音遙" not in [fix[2] for fix in fixes("Heart sounds distant", drafted, "心音遙遠")]


def test_two_words_that_change_side_by_side_are_found_apart():
    drafted = [("improved gradually", "逐漸改善", ENGINE)]
    assert {fix[1:] for fix in fixes("improved gradually", drafted, "漸次轉好")} >= {
        ("gradually", "漸次"),
        ("improved", "轉好"),
    }


@pytest.mark.parametrize(
    ("english", "drafted", "released", "fix"),
    [
        ("was normal", "正常", "在正常範圍", ("normal", "在正常範圍")),
        ("was mild", "有輕度", "有些微", ("mild", "些微")),
        ("took pills regularly", "規則服藥", "規律服藥", ("regularly", "規律")),
        ("dyspnea", "呼吸困難", "喘", ("dyspnea", "喘")),
        ("stable", "穩定", "穩當下", ("stable", "穩當")),
    ],
)
def test_a_fix_is_cut_down_to_its_word(english, drafted, released, fix):
    assert fix in [each[1:] for each in fixes(english, [(english, drafted, ENGINE)], released)]


@pytest.mark.parametrize(
    ("english", "own", "word", "before", "is_redrafted"),
    [
        ("Hb fell to 8.", "降至", "fell", "跌倒", False),
        ("The pain started.", "開始", "started", "開始使用", False),
        ("The pain was mild.", "輕微", "mild", "輕度", True),
    ],
)
def test_a_word_is_forced_only_where_the_engine_took_it_in_the_same_sense(
    english, own, word, before, is_redrafted
):
    start = english.index(word)
    draft = Translation((Piece(own, ENGINE, (start, start + len(word))),))
    engine = Mock(**{"translate.return_value": [draft]})
    Wordings([Carried(1, word, "某某", (before,))]).apply(Request(tag(english)), draft, engine)
    assert engine.translate.called == is_redrafted


def test_a_fix_leaves_out_its_neighbours_unchanged_chinese():
    assert ("pattern", "mask", "面罩") in fixes(
        "wear a mask", [("mask", "戴口罩", ENGINE)], "戴面罩"
    )


def test_a_phrase_is_shortened_whole():
    drafted = [("Lasix", "Lasix", TERM), ("restarted", "重新開始使用", ENGINE)]
    assert fixes("Lasix restarted", drafted, "Lasix重新使用") == [
        ("pattern", "restarted", "重新使用")
    ]


def company(sentence, word):
    tagged = tag(sentence)
    at = tagged.keys.index(word)
    return company_of(tagged, at, at + 1)


@pytest.mark.parametrize(
    ("word", "before", "after", "sentences", "needed"),
    [
        ("denied", "否認", "自述沒有", ["He denied cough.", "She denied cough."], []),
        ("improved", "改善", "好轉", ["The cough improved.", "His cough improved."], []),
        ("showed", "顯示", "發現", ["CT showed a cyst.", "CT showed a cyst."], []),
        ("arranged", "安排", "排定", ["We arranged a visit.", "A visit was arranged."], []),
        ("positive", "陽性", "發現", ["Smear was positive.", "A positive smear."], ["smear"]),
        ("despite", "儘管", "儘管接受", ["Despite therapy.", "Despite therapy."], ["therapy"]),
        ("received", "接受", "接種", ["He received shots.", "She received shots."], ["shots"]),
        ("aspiration", "吸入", "抽吸", ["Aspiration gave pus.", "Aspiration gave air."], ["gave"]),
        ("mask", "面罩", "口罩", ["Wear a mask.", "Wear the mask."], ["wear"]),
        ("discharge", "出院", "分泌物", ["Some pink discharge.", "No pink discharge."], ["pink"]),
        ("afternoon", "下午", "下午起", ["Since this afternoon.", "Since afternoon."], None),
        (
            "intact",
            "完整",
            "正常",
            ["Reflexes were intact.", "The reflex is intact."],
            ["reflex", "reflexes"],
        ),
        ("performed", "施行", "進行", ["CT was performed.", "CT was performed."], []),
        ("feel", "感到", "觸摸", ["Feel the lump daily.", "Then feel a lump."], ["lump"]),
        ("level", "數值", "濃度", ["Sodium level fell.", "Calcium level rose."], ["TEST"]),
        ("femoral", "股", "股靜脈", ["A femoral port.", "The femoral lead."], ["lead", "port"]),
        ("femoral", "股", "股靜脈", ["It was femoral.", "Femoral, too."], None),
        (
            "often",
            "經常",
            "常因",
            ["He often fainted.", "She often faints."],
            ["fainted", "faints"],
        ),
    ],
)
def test_a_change_of_sense_needs_the_company_that_explains_it(
    word, before, after, sentences, needed
):
    seen = [company(each, word) for each in sentences]
    assert company_needed(word, before, after, seen, starter_tagger()) == needed


def test_a_fix_does_not_end_in_half_a_word():
    drafted = [("denied", "否認有", ENGINE), ("fever", "發燒", TERM)]
    assert {fix[1:] for fix in fixes("denied fever", drafted, "自述沒有發燒")} == {
        ("denied", "自述沒有")
    }


def test_a_reordering_becomes_a_class_pattern():
    drafted = [
        ("Fever", "發燒", TERM),
        ("after", "之後", ENGINE),
        ("appendectomy", "闌尾切除術", TERM),
    ]
    assert fixes("Fever after appendectomy", drafted, "闌尾切除術之後發燒") == [
        ("pattern", "DIAGNOSIS after SURGERY", "SURGERY之後DIAGNOSIS")
    ]


def test_an_unknown_word_becomes_a_term():
    drafted = [("felt", "覺得", ENGINE), ("woozy", "woozy", Origin.UNKNOWN)]
    assert fixes("felt woozy", drafted, "覺得昏沉") == [("term", "woozy", "昏沉")]


def test_a_sentence_keeps_its_part_of_the_split_as_more_come():
    pairs = [Pair(f"Sentence {number}.", "句") for number in range(4000)]
    few, many = split(pairs[:500]), split(pairs + pairs)
    assert 30 < len(few.judging) < 70
    assert len(many.judging) == len(many.tuning) == 300
    assert set(few.judging) <= set(many.judging)
    assert not set(many.training) & {*many.judging, *many.tuning}
