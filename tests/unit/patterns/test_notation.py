import pytest

from patterns import notation
from patterns.notation import NotationError, parse


@pytest.mark.parametrize(
    ("english", "chinese", "key", "stored"),
    [
        ("SURGERY was performed on DATE", "在 DATE 施行 SURGERY", None, "在DATE施行SURGERY"),
        ("was admitted for scheduled SURGERY", "住院預定接受 SURGERY", None, "住院預定接受SURGERY"),
        ("agreed to go on SURGERY", "同意進行　ＳＵＲＧＥＲＹ", None, "同意進行SURGERY"),
        ("SURGERY was performed on DATE", "在時間施行手術", None, "在DATE施行SURGERY"),
        (
            "部位 檢驗 on 時間 showed",
            "時間 部位 檢驗 顯示",
            "BODY TEST on DATE showed",
            "DATE BODY TEST顯示",
        ),
        ("BODY TEST on DATE", "DATEBODYTEST", None, "DATE BODY TEST"),
        (
            "was diagnosed as having 診斷",
            "被診斷罹患 診斷",
            "was diagnosed as having DIAGNOSIS",
            "被診斷罹患DIAGNOSIS",
        ),
        (
            "Under the impression of DIAGNOSIS",
            "在DIAGNOSIS的診斷下",
            "under the impression of DIAGNOSIS",
            "在DIAGNOSIS的診斷下",
        ),
        (
            "診斷2 due to 診斷1",
            "診斷1 引起的 診斷2",
            "DIAGNOSIS due to DIAGNOSIS",
            "DIAGNOSIS2引起的DIAGNOSIS1",
        ),
        ("PRONOUN received SURGERY", "接受SURGERY", None, "接受SURGERY"),
        ("two days after SURGERY", "SURGERY 2天後", None, "SURGERY 2天後"),
        ("for further management", "以 接受 進一步處置", None, "以接受進一步處置"),
    ],
)
def test_reads_patterns_as_people_write_them(english, chinese, key, stored):
    parsed = parse(english, chinese)

    assert (parsed.key, parsed.chinese) == (key or english, stored)
    assert parse(parsed.english, parsed.chinese) == parsed
    assert notation.parse_chinese(parsed.keys, parsed.chinese) == parsed.target


@pytest.mark.parametrize(
    ("english", "chinese", "reason"),
    [
        ("SURGERY on DATE", "在DATE施行手術", "lacks 手術"),
        ("SURGERY on DATE", "DATE的SURGERY及SURGERY", "used twice"),
        ("received SURGERY", "在DATE接受SURGERY", r"時間 \(DATE\) is not in the English"),
        ("DRUG1 and DRUG2", "DRUG1及DRUG3", "DRUG3.* is not in the English"),
        ("DRUG and DRUG", "DRUG及DRUG", "needs a number"),
        ("DRUG1 and DRUG1", "DRUG1", "has DRUG1 twice"),
        ("diagnosed with DIAGNOSIS", "被診斷為診斷", "not clear which"),
        ("was noted", "發現DIAGNOSIS", "not in the English"),
        ("was noted", " \u200b", "Chinese is empty"),
        ("", "發現", "English is empty"),
        ("DRUG", "DRUG", "class alone"),
        ("發現", "was noted", "no English word"),
        ("very " * 21, "很", "at most 20 words"),
        ("was noted", "很" * 301, "at most 300 characters"),
    ],
)
def test_refuses_with_the_reason(english, chinese, reason):
    with pytest.raises(NotationError, match=reason):
        parse(english, chinese)


def test_a_typed_class_name_is_text_in_the_stored_form():
    with pytest.raises(NotationError, match="lacks"):
        notation.parse_chinese(("received", "SURGERY"), "接受 手術")


def test_filling_keeps_latin_values_apart():
    target = parse("DRUG NUMBER was given", "給予DRUG NUMBER").target

    assert notation.fill(target, {0: "Lasix", 1: "20 mg"}) == "給予Lasix 20 mg"
