import pytest

from language.cues import cue_values
from language.text import Language
from terminology.starter import starter_tagger


def analyse(text):
    return starter_tagger().tag(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He had fever, chills and cough.", ["statement: He had fever, chills and cough"]),
        (
            "CT was done and it showed a mass.",
            ["statement: CT was done", "statement: it showed a mass"],
        ),
        ("Never drive after a sedative.", ["order: Never drive after a sedative"]),
        ("He never smoked.", ["statement: He never smoked"]),
        ("No heavy lifting for a month.", ["order: No heavy lifting for a month"]),
        ("No bleeding was noted.", ["statement: No bleeding was noted"]),
        ("Lower limb edema was noted.", ["statement: Lower limb edema was noted"]),
        ("Follow up CT showed no tumor.", ["statement: Follow up CT showed no tumor"]),
        ("2. Wound: keep it dry.", ["order: 2. Wound: keep it dry"]),
        ("Call us if the wound is red.", ["order: Call us", "condition: if the wound is red"]),
        (
            "If fever, pus or pain occurs, come back and bring the drugs.",
            [
                "condition: If fever, pus or pain occurs",
                "order: come back",
                "order: bring the drugs",
            ],
        ),
        ("When dizzy, sit down.", ["condition: When dizzy", "order: sit down"]),
        ("He fell when he stood up.", ["statement: He fell when he stood up"]),
    ],
)
def test_clauses_and_their_moods(text, expected):
    analysis = analyse(text)
    assert [f"{each.mood}: {analysis.quote(each.span)}" for each in analysis.clauses] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No fever, chills or cough, but he vomited.", [("negation", "fever, chills or cough")]),
        ("Embolism was ruled out.", [("negation", "Embolism was")]),
        ("Sepsis cannot be excluded.", [("doubt", "Sepsis")]),
        ("Fever (-), cough (+)", [("negation", "Fever")]),
        ("It was negative for blood and positive for pus.", [("negation", "for blood")]),
        ("All were normal except the sodium.", [("exception", "the sodium")]),
        ("She no longer smokes.", [("negation", "longer smokes"), ("no_longer", "smokes")]),
    ],
)
def test_scopes(text, expected):
    analysis = analyse(text)
    assert [(scope.kind, analysis.quote(scope.sure)) for scope in analysis.scopes] == expected


def test_tagging_reads_nothing_that_was_not_asked_for():
    analysis = analyse("No fever for 3 days.")
    assert analysis.keys == ["no", "DIAGNOSIS", "for", "NUMBER", "."]
    assert not {"cues", "clauses", "plain"} & vars(analysis).keys()


def test_cues_leave_out_words_that_only_look_negative():
    english, chinese = "No fever, r/o left pneumonia", "無發燒，左腿無力，並非常不適，不排除中風"
    assert cue_values(english, Language.ENGLISH) == ["negation", "doubt", "left"]
    assert cue_values(chinese, Language.CHINESE) == ["negation", "left", "doubt"]
