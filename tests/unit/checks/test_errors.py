"""The tables are model-written: a sentence, correct translations, and harmful ones.

‖ parts the translations in a cell. A row's `check` is the one that stops its first harmful one.
"""

import csv
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from language.starter import starter_pairs
from terminology.starter import starter_tagger
from translation.checks import CHECKS, check_translation

KNOWN_GAP = pytest.mark.xfail(strict=True, reason="a known gap")
CASES = [
    row
    for path in sorted(Path(__file__).parent.glob("*.tsv"))
    for row in csv.DictReader(
        path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
    )
]


def errors(english, chinese):
    flags = check_translation(starter_tagger().tag(english), chinese)
    return [flag for flag in flags if flag.severity == "error"]


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, marks=[KNOWN_GAP] * (case["check"] == "known gap")) for case in CASES],
    ids=lambda case: case["english"][:50],
)
def test_harmful_translations_are_errors_and_correct_ones_are_not(case):
    good, bad = (list(filter(None, case[column].split(" ‖ "))) for column in ("good", "bad"))
    assert [flag for chinese in good for flag in errors(case["english"], chinese)] == []
    found = [[flag.check for flag in errors(case["english"], chinese)] for chinese in bad]
    assert all(found)
    assert case["check"] in ("known gap", *found[0]) if found else good


def test_every_error_check_has_a_case():
    checks = {check.id for check in CHECKS if check.severity == "error"}
    assert checks - {case["check"] for case in CASES} == {"empty"}


@pytest.mark.parametrize("chinese", ["", "  ", "。"])
def test_an_empty_translation_is_one_error(chinese):
    assert [flag.check for flag in errors("No fever for 3 days.", chinese)] == ["empty"]


def test_a_flag_quotes_and_points_at_both_sides():
    english, chinese = "Lasix 40 mg was given.", "給予Lasix ４００ mg。"
    [flag] = errors(english, chinese)
    assert flag.message == "The English says “40 mg”, but the Chinese says “４００ mg”."
    assert english[slice(*flag.source_span)] == "40 mg"
    assert chinese[slice(*flag.target_span)] == "４００ mg"


def test_few_correct_starter_pairs_raise_an_error():
    sample = list(starter_pairs())[::25]
    assert sum(bool(errors(pair.en, pair.zh)) for pair in sample) <= 0.02 * len(sample)


_FRAGMENTS = (
    "no|not|r/o|left|hold|0|1/0|3/4|2#|mg|/|QD|Q0H|every |half|allergic to |from|to|(-)|%|İ|\0|²|٣"
    "| |,|."
    "|無|不|每|零|十|萬|點|分之|半|月|日|民國|年|左|排除|顆|次|，|。|第|-|Lasix|fever|發燒"
)
_TEXT = st.lists(st.sampled_from(_FRAGMENTS.split("|")), max_size=14).map("".join)


@seed(7)
@settings(max_examples=300, deadline=None, database=None)
@given(_TEXT, _TEXT)
def test_any_text_is_checked_and_spans_lie_inside_it(english, chinese):
    for flag in check_translation(starter_tagger().tag(english), chinese):
        assert flag.message
        for span, text in ((flag.source_span, english), (flag.target_span, chinese)):
            assert span is None or 0 <= span[0] <= span[1] <= len(text)
