"""Orders as they stand in a summary's list of medicines or of instructions."""

from pathlib import Path

import pytest

from summaries.blocks import Block, Kind
from summaries.splitting import split_summary
from translation.orders import Action

ROWS = (Path(__file__).parent / "charted.tsv").read_text("utf-8").splitlines()


@pytest.mark.parametrize(("kind", "english", "chinese"), [row.split("\t") for row in ROWS])
def test_it_is_written_by_rule_alone(desk, kind, english, chinese):
    translation = desk.write(Block(english, Kind(kind))).translation
    assert (translation.text, translation.flags) == (chinese, ())


@pytest.mark.parametrize(
    "line",
    [
        "Inderal 10mg 1# QD if HR > 70",
        "Inderal 10mg 1# QD except on the day of dialysis",
        "Inderal 10mg 1#/0.5# QOD",
        "Inderal 10mg 1# Q8H 心悸或頭痛時使用",
    ],
)
def test_a_dose_that_depends_on_the_day_has_no_daily_count(desk, line):
    assert desk.medicine(line).per_day is None


def test_a_medicine_to_be_resumed_later_is_on_hold(desk):
    assert desk.medicine("Bokey 100mg 1# QD, restart on 3/9").action == Action.HOLD
    assert desk.medicine("Bokey 100mg 1# QD (hold from today)").action == Action.HOLD


@pytest.mark.parametrize(
    "said", ["restart today", "resumed on 3/9", "resume on discharge", "resume"]
)
def test_a_medicine_that_is_resumed_by_now_is_taken(desk, said):
    assert desk.medicine(f"Bokey 100mg 1# QD, {said}").is_taken


def test_a_small_bare_number_does_not_take_the_weight_before_it(desk):
    def units(later):
        order = desk.medicine(f"Medrol 16 mg BID for 2 days, then {later} daily")
        return [dose.unit for dose in order.doses]

    assert (units("one"), units("8")) == (["mg", None], ["mg", "mg"])


@pytest.mark.parametrize(
    ("english", "wrong"),
    [
        ("Wash the wound with saline, then Betadine at night.", "清洗優碘"),
        ("Take Bokey for 7 days and Plavix for 5 days before surgery.", "Bokey 7天，並"),
    ],
)
def test_a_verb_is_not_carried_over_where_it_may_not_belong(desk, english, wrong):
    written = desk.write(Block(english, Kind.INSTRUCTION))
    assert written is None or written.translation.flags or wrong not in written.translation.text


def test_prose_after_the_last_medicine_is_no_part_of_it():
    [section] = split_summary("Discharge Medication:\nBokey 100 mg daily. The patient may shower.")
    assert [block.text for block in section.blocks] == [
        "Bokey 100 mg daily.",
        "The patient may shower.",
    ]
