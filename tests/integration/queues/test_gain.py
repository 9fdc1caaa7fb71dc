"""What the queues ask for first, and what extension offers."""

import pytest

from annotate.queues.doubt import doubts_of
from patterns import notation
from patterns.derivation import Derived
from patterns.extension import soundness
from patterns.mining.selectors import queue
from patterns.mining.services import mine_and_wait
from summaries.models import Summary
from summaries.services import add_summary

pytestmark = pytest.mark.usefixtures("drafting_model")


def test_doubt_is_for_what_the_engine_was_not_taught_and_a_doctor_can_translate():
    keys = [notation.split_key(key) for key in ("was uneventful", "at a loose end", "who had")]
    taught, new, bare = map(doubts_of(keys, lambda: None).get, keys)
    assert new > 5 * taught > bare == 0


@pytest.mark.parametrize("read, seldom", [("course", "examination"), ("examination", "course")])
def test_a_pattern_of_a_section_that_families_read_comes_before_a_commoner_one(read, seldom):
    texts = {"course": "Wobbly knots.", "examination": "Bouncy ridges."}
    for number in range(3):
        text = (
            f"Course and Treatment:\n{texts[read]}\n\n"
            f"Physical Examination:\n{texts[seldom]} {texts[seldom]} Seen {number} times."
        )
        add_summary(text=text, purpose=Summary.Purpose.CORPUS, user=None)
    first = queue(mine_and_wait(min_count=3, parser="none"), is_class=False).first()
    assert f"{first.key}." == texts[read].lower()


@pytest.mark.parametrize(
    ("english", "chinese", "own", "is_sound"),
    [
        ("sent to the PLACE", "送至PLACE", "送到PLACE", True),
        ("taken to the PLACE", "服用PLACE", "送到PLACE", False),
        ("was brought", "帶至", "", False),
        ("to the PLACE", "至PLACE", "", False),
    ],
)
def test_a_derived_pattern_must_stand_alone_in_the_sense_that_the_engine_sees(
    english, chinese, own, is_sound
):
    parent = notation.parse("brought to the PLACE", "帶至PLACE")
    new = Derived(*notation.parse(english, chinese), parent.keys, "cluster")
    assert soundness({parent.keys: parent.target}, lambda keys: own)(new) == is_sound
