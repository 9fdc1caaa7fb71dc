import re
from pathlib import Path

import pytest

from language import phrases
from language.cues import Cues, _lists, may_open_cue, topics
from language.text import Language

FIELDS = {"means", "direction", "also", "or"} | {
    language + ending for language in Language for ending in ("", "_maybe")
}
ROWS = [(topic, row) for topic, rows in topics().items() if topic != "lists" for row in rows]


def test_every_row_has_known_fields_and_phrases_that_can_be_read():
    known = {*re.findall("<[a-z]+>", "".join(phrases._SPECIAL))}
    for topic, row in ROWS:
        assert row.keys() <= FIELDS, topic
        for column in row.keys() - {"means", "direction", "also", "or"}:
            for phrase in phrases.read_phrases(row[column], _lists()):
                parts = phrase.words, *phrase.before, *phrase.after
                assert {*re.findall("<[a-z ]+>", "".join(parts))} <= known, (topic, parts)
                for beside in parts[1:]:
                    assert beside.count("(") == beside.count(")"), (topic, beside)


def test_the_code_asks_only_for_topics_that_exist():
    root = Path(__file__).parents[3]
    asking = re.compile(
        r'cues\.(?:firm|loose|all|inside|between|after|before|starting|ending|stretch)\(\s*"(\w+)"'
        r'|"(\w+)" (?:not )?in [\w.]*cues\b'
    )
    paths = [*root.glob("language/**/*.py"), *root.glob("translation/checks/*.py")]
    asked = {"".join(found) for path in paths for found in asking.findall(path.read_text("utf-8"))}
    assert len(asked) > 30
    assert asked - topics().keys() == set()


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("the left leg and Rt arm", ["left", "right"]),
        ("left and right", ["bilateral"]),
        ("He left the ward.", []),
        ("cleft lip, RT, os", []),
        ("RUL and rul", ["right"]),
    ],
)
def test_the_longest_cue_wins_and_capitals_match_only_capitals(text, sides):
    assert [cue.value for cue in Cues(text, Language.ENGLISH).firm("side")] == sides


def test_a_reader_may_ask_for_a_few_topics():
    only = frozenset({"side"})
    assert Cues("no left leg", Language.ENGLISH, only).stated(["negation", "side"]) == ["side"]
    assert may_open_cue("左腿", Language.CHINESE, only)
    assert not may_open_cue("no", Language.ENGLISH, only)
