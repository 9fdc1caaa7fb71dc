import pytest

from terminology.starter import starter_tagger
from translation.checks.answers import check_answer, disagreements

ENGLISH = "He had fever, and Keflex 500 mg was given."


def found(english, chinese):
    flags = check_answer(starter_tagger().tag(english), chinese)
    return [(flag.check, flag.severity) for flag in flags]


@pytest.mark.parametrize(
    "chinese", ["他發燒，給予Keflex 500 mg。", "因病人發熱，故投予Keflex五百毫克。"]
)
def test_a_right_answer_is_clean_however_it_is_worded(chinese):
    assert found(ENGLISH, chinese) == []


@pytest.mark.parametrize(
    "chinese",
    [
        "他發燒併肺炎，給予Keflex 500 mg。",
        "他發燒，給予Keflex 500 mg。建議多休息並多喝水。",
        "翻譯：他發燒，給予Keflex 500 mg。",
        "他發燒，給予Keflex 500 mg，",
        "他發燒，給予Keflex 500 mg。Hope this helps",
    ],
)
def test_what_a_model_adds_or_leaves_open_is_refused(chinese):
    assert ("engine_answer", "error") in found(ENGLISH, chinese)


def test_a_word_of_an_order_that_no_dictionary_accounts_for_is_a_warning():
    assert found("Keep the ward door closed.", "請保持病房窗簾關閉。") == [("reworded", "warning")]


def test_two_drafts_disagree_only_on_a_fact():
    tagged = starter_tagger().tag("Pain in the left knee.")
    assert disagreements(tagged, "左膝疼痛。", "左側膝蓋痛。") == []
    [flag] = disagreements(tagged, "左膝疼痛。", "右膝疼痛。")
    assert (flag.severity, flag.params) == ("warning", {"english": "left", "other": "右膝疼痛。"})


def test_two_drafts_may_disagree_where_the_english_is_unclear():
    tagged = starter_tagger().tag("No fever, cough.")
    [flag] = disagreements(tagged, "無發燒、咳嗽。", "無發燒，有咳嗽。")
    assert flag.params["english"] == "cough"
