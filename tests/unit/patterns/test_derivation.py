import pytest

from patterns import notation
from patterns.derivation import derive
from patterns.variants import find_variants
from patterns.word_senses import WordSenses

WORDS = WordSenses(
    [
        ("received", "接受"),
        ("underwent", "接受"),
        ("refused", "拒絕"),
        ("noted", "發現"),
        ("showed", "顯示"),
        ("elevated", "升高"),
        ("left", "左側"),
        ("right", "右側"),
        ("no", "無"),
        ("local finding", "局部檢查"),
        ("discharge", "出院"),
        ("discharge", "分泌物"),
        ("admission", "住院"),
    ]
)


def derived(english, chinese, *mined, closed=()):
    parsed = notation.parse(english, chinese)
    found = derive(
        {parsed.keys: parsed.target},
        [notation.split_key(key) for key in mined],
        WORDS,
        closed=[notation.split_key(key) for key in closed],
    )
    return {" ".join(new.keys): notation.write_chinese(new.keys, new.target) for new in found}


@pytest.mark.parametrize(
    ("english", "chinese", "parts"),
    [
        (
            "SURGERY was performed on DATE",
            "在DATE施行SURGERY",
            {"SURGERY was performed": "施行SURGERY", "on DATE": "在DATE"},
        ),
        (
            "BODY SURGERY on DATE",
            "於DATE的BODY SURGERY",
            {"BODY SURGERY": "BODY SURGERY", "on DATE": "於DATE"},
        ),
        (
            "local finding showed left DIAGNOSIS",
            "局部檢查顯示左側DIAGNOSIS",
            {"local finding": "局部檢查", "showed left DIAGNOSIS": "顯示左側DIAGNOSIS"},
        ),
        (
            "elevated TEST level was noted",
            "發現TEST數值升高",
            {"elevated TEST level": "TEST數值升高", "was noted": "發現"},
        ),
        (
            "DIAGNOSIS1 with DIAGNOSIS2",
            "DIAGNOSIS1併DIAGNOSIS2",
            {"with DIAGNOSIS": "併DIAGNOSIS"},
        ),
    ],
)
def test_coverage_gives_the_parts_of_the_papers_examples(english, chinese, parts):
    assert derived(english, chinese, *parts) == parts


def test_a_part_keeps_no_half_of_its_prepositions_chinese():
    assert derived("in a large cohort", "在大型世代中", "a large cohort") == {}
    assert derived("in a large cohort", "在大型世代", "a large cohort") != {}


def test_a_word_is_not_swapped_out_from_under_chinese_that_belongs_to_it():
    sibling = "was refused on DATE"
    assert sibling in derived("was noted on DATE", "於DATE發現", sibling)
    assert sibling not in derived("was noted on DATE", "於DATE偶然發現", sibling)


def test_a_part_never_loses_or_gains_a_negation():
    parts = derived("TEST did not show", "TEST未顯示", "TEST did", "not show", "did not show")

    assert parts == {"did not show": "未顯示"}
    assert derived("DIAGNOSIS was excluded", "無DIAGNOSIS", "was excluded") == {}


def test_a_cluster_follows_from_one_member():
    siblings = {
        "PRONOUN received TEST": "PRONOUN接受TEST",
        "PRONOUN underwent SURGERY": "PRONOUN接受SURGERY",
        "PRONOUN underwent TEST": "PRONOUN接受TEST",
        "PRONOUN refused TEST": "PRONOUN拒絕TEST",
    }

    assert derived("PRONOUN received SURGERY", "PRONOUN接受SURGERY", *siblings) == siblings


@pytest.mark.parametrize("chinese", ["左側DIAGNOSIS", "左DIAGNOSIS"])
def test_a_side_is_swapped_with_its_word(chinese):
    assert derived("left DIAGNOSIS", chinese, "right DIAGNOSIS") == {
        "right DIAGNOSIS": "右側DIAGNOSIS"
    }


@pytest.mark.parametrize(
    ("english", "chinese", "sibling"),
    [
        ("received SURGERY", "做了SURGERY", "refused SURGERY"),
        ("received SURGERY", "接受SURGERY", "postponed SURGERY"),
        ("received SURGERY", "接受SURGERY", "no SURGERY"),
        ("DRUG at admission", "住院時DRUG", "DRUG at discharge"),
        ("before SURGERY", "SURGERY前", "after SURGERY"),
        ("with DIAGNOSIS", "併DIAGNOSIS", "with DRUG"),
    ],
)
def test_a_sibling_is_not_guessed(english, chinese, sibling):
    assert derived(english, chinese, sibling) == {}


def test_nothing_is_derived_for_or_through_a_closed_pattern():
    mined = ("received TEST", "refused TEST")

    assert derived("received SURGERY", "接受SURGERY", *mined, closed=mined[:1]) == {}


def test_typos_and_slips_of_grammar_are_found_but_not_other_words():
    def keys(*patterns):
        return [notation.split_key(pattern) for pattern in patterns]

    variants = find_variants(
        keys("impression of DIAGNOSIS", "DRUG and DRUG were given", "mild DIAGNOSIS"),
        keys("impresison of DIAGNOSIS", "DRUG and DRUG was given", "milk DIAGNOSIS"),
        is_word={"milk"}.__contains__,
    )

    assert [(variant.keys[0], variant.is_typo) for variant in variants] == [
        ("impresison", True),
        ("DRUG", False),
    ]
