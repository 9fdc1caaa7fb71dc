import pytest

from patterns.privacy import may_identify


@pytest.mark.parametrize(
    ("key", "chinese", "names"),
    [
        ("had received SURGERY", "曾接受SURGERY", False),
        ("high - dose DRUG", "高劑量DRUG", False),
        ("old DIAGNOSIS", "陳舊性DIAGNOSIS", False),
        ("had DIAGNOSIS before", "曾罹患DIAGNOSIS", False),
        ("saw the doctor", "看陳醫師", True),
        ("PRONOUN son", "高志豪", True),
        ("mrs. lin", "病人", True),
    ],
)
def test_a_word_that_starts_like_a_surname_is_no_name(key, chinese, names):
    assert may_identify(key, chinese) == names
