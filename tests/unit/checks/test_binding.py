"""Exchanging any two bound values in a correct translation is an error."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from language.chinese import ChineseAnalysis
from language.facts import Kind
from terminology.starter import starter_tagger
from translation.checks import check_translation

VALUES = {
    "drug": [(name, name) for name in ("aspirin", "Lasix", "metformin", "Norvasc", "digoxin")],
    "dose": [("5 mg", "5 mg"), ("20 mg", "20毫克"), ("0.5 g", "500 mg"), ("12 units", "12單位")],
    "hour": [("in the morning", "早上"), ("at noon", "中午"), ("at bedtime", "睡前")],
    "often": [("twice a day", "每日兩次"), ("TID", "一天三次"), ("every 6 hours", "每6小時")],
    "long": [("for 3 days", "共3天"), ("for 2 weeks", "持續兩週"), ("for 5 days", "連續五天")],
    "day": [("on Monday", "週一"), ("on Friday", "星期五"), ("on weekends", "週末")],
    "act": [("stop", "停用"), ("continue", "繼續服用"), ("hold", "暫停")],
    "side": [("left", "左"), ("right", "右")],
    "part": [("knee", "膝"), ("shoulder", "肩"), ("hip", "髖")],
    "finding": [("fracture", "骨折"), ("abscess", "膿瘍"), ("hematoma", "血腫")],
    "test": [("Hb", "血紅素"), ("creatinine", "肌酸酐"), ("albumin", "白蛋白")],
    "level": [("8.2", "8.2"), ("3.1", "3.1"), ("11", "11")],
    "result": [("positive", "陽性"), ("negative", "陰性")],
    "date": [("on 3/14", "3月14日"), ("on 3/20", "3月20日"), ("on 4/15", "4月15日")],
}
# One fact in English, and ways to write it in Chinese.
SHAPES = [
    ("take {drug} {dose}", ["服用{drug} {dose}", "{dose}的{drug}"]),
    ("{drug} {dose} {often}", ["{drug} {dose}{often}", "{often}服用{drug} {dose}"]),
    ("{dose} {hour}", ["{hour}{dose}", "{dose}於{hour}服用"]),
    ("{dose} {day}", ["{day}服用{dose}", "{day}{dose}"]),
    ("{drug} {long}", ["{drug}{long}"]),
    ("{dose} {long}", ["{dose}{long}"]),
    ("{act} {drug}", ["{act}{drug}", "{drug}請{act}"]),
    ("a {finding} of the {side} {part}", ["{side}{part}{finding}"]),
    ("{test} was {level}", ["{test}為{level}", "{test}{level}"]),
    ("{test} was {result}", ["{test}呈{result}"]),
    ("{test} was {level} {date}", ["{date}{test}為{level}"]),
]


def errors(english, chinese):
    flags = check_translation(starter_tagger().tag(english), chinese)
    return [flag for flag in flags if flag.severity == "error"]


@seed(13)
@settings(max_examples=250, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_exchanging_two_bound_values_is_an_error(chance):
    shape, wordings = chance.choice(SHAPES)
    kinds = [kind for kind in VALUES if f"{{{kind}}}" in shape]
    drawn = {kind: chance.sample(VALUES[kind], 2) for kind in kinds}
    wording, joint = chance.choice(wordings), chance.choice("，；、")
    order = chance.choice([(0, 1), (1, 0)]) if "long" not in kinds else (0, 1)

    def chinese(exchanged):
        facts = (
            wording.format(**{kind: drawn[kind][n ^ (kind == exchanged)][1] for kind in kinds})
            for n in order
        )
        return joint.join(facts) + "。"

    facts = (shape.format(**{kind: drawn[kind][n][0] for kind in kinds}) for n in (0, 1))
    english = chance.choice([" and ", ", ", "; "]).join(facts) + "."
    assert errors(english, chinese(None)) == [], (english, chinese(None))
    for kind in kinds:
        assert errors(english, chinese(kind)), (english, chinese(kind))


def test_both_languages_give_the_same_facts():
    english = starter_tagger().tag("Lasix 40 mg in the morning and 20 mg at noon.")
    chinese = ChineseAnalysis("Lasix早上40毫克，中午0.02公克。", english)
    for sentence in (english, chinese):
        assert [
            (
                fact.thing.value,
                fact.of_kind(Kind.DOSE)[0].value * 1000,
                fact.of_kind(Kind.HOUR)[0].value,
            )
            for fact in sentence.facts
        ] == [("lasix", 40, "morning"), ("lasix", 20, "noon")]


@pytest.mark.parametrize(
    ("english", "chinese", "message"),
    [
        (
            "Give 14 units at noon and 6 units at bedtime.",
            "中午給6單位，睡前給14單位。",
            "The English has “14 units” with “at noon”; the Chinese has “6單位” there.",
        ),
        (
            "Medrol 8 mg for 4 days, then 4 mg for 4 days.",
            "Medrol 4 mg共4天，再8 mg共4天。",
            "The English has “8 mg” first and then “4 mg”; the Chinese turns them round.",
        ),
    ],
)
def test_the_message_names_the_binding(english, chinese, message):
    assert errors(english, chinese)[0].message == message
