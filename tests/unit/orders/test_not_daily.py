"""Orders that read as daily ones, though they are over or may be only for an occasion."""

from dataclasses import replace

import pytest

from summaries.blocks import Block, Kind
from tests.unit.orders.test_loose_lines import INSTRUCTIONS, TABLES, medicines
from tests.unit.orders.test_subheadings import ABOVE, ORDER
from translation.orders import write_medicine
from translation.orders.medicines.ending import ENDED
from translation.orders.rules import OCCASION

ASKED = (OCCASION, "error")


def is_ended(desk, rest, summary="Discharge date: 2024/01/04\n"):
    written = desk.write(Block(f"Keflex 500mg 1# QID {rest}", Kind.MEDICINE), summary)
    return ENDED in [flag.check for flag in written.translation.flags]


@pytest.mark.parametrize(
    "rest",
    [
        "until 1/3",
        "until 12/30",
        "through 2023/12/30",
        "until 112/12/30",
        "from 12/25 to 1/2",
        "x 5 days from 12/25",
        "x 5 days, completed in hospital",
        "(course completed)",
        "(已完成)",
        "x 7 days, finished on 1/4",
        "x 7 days, last dose 1/2",
    ],
)
def test_a_course_that_is_over_is_an_error(desk, rest):
    assert is_ended(desk, rest)


@pytest.mark.parametrize(
    "rest",
    [
        "until 1/4",
        "until 6/30",
        "until finished",
        "until the course is completed",
        "to complete 7 days",
        "x 14 days from 12/25",
        "from 12/25",
        "until 1/2 then BID until 1/20",
        "x 7 days, last dose 1/9",
        "x 7 days, last dose given on 1/3",
        "(completed 3 of 7 days)",
    ],
)
def test_a_course_that_goes_on_is_not(desk, rest):
    assert not is_ended(desk, rest)


def test_with_no_discharge_date_only_words_tell_that_a_course_is_over(desk):
    assert [is_ended(desk, rest, "") for rest in ("until 1/3", "(completed)")] == [False, True]


@pytest.mark.parametrize(
    "layout",
    [
        f"{ABOVE}\n\n{{}}:\n{ORDER}",
        f"{ABOVE}\n{{}}:\n{ORDER}",
        f"{ABOVE}\n\n{{}}\n{ORDER}",
        f"{ABOVE}\n{{}}\n{ORDER}",
        f"{ABOVE}\n[{{}}]\n{ORDER}",
        f"* Heart\n  - {ABOVE}\n* {{}}\n  - {ORDER}",
        *TABLES,
    ],
)
@pytest.mark.parametrize("title", ["Diarrhea", "For pain", "Fever", "Nausea or vomiting", "便秘"])
def test_a_daily_order_under_a_symptom_is_an_error(desk, layout, title):
    above, below = map(desk.flags, medicines(layout.format(title)))
    assert ASKED not in above
    assert ASKED in below or ("order_unplaced", "error") in below


@pytest.mark.parametrize("title", ["Diarrhea:", "For pain:", "Fever"])
def test_so_it_is_among_the_instructions(desk, title):
    [block] = medicines(f"Walk daily.\n\n{title}\n{ORDER}", INSTRUCTIONS)
    assert ASKED in desk.flags(block)


@pytest.mark.parametrize(
    "text",
    [
        f"Hypertension:\n{ORDER}",
        f"To prevent seizures:\n{ORDER}",
        f"If fever:\n{ORDER}",
        f"Pain:\n{ORDER} PRN",
        f"Pain:\n{ABOVE}\nHeart:\n{ORDER}",
        f"Pain\n{ABOVE}\n\nHeart\n{ORDER}",
    ],
)
def test_an_order_that_leaves_no_doubt_is_not_asked_about(desk, text):
    assert ASKED not in desk.flags(medicines(text)[-1])


def test_marking_it_as_needed_clears_the_error(desk):
    [block] = medicines(f"Diarrhea:\n{ORDER}")
    edited = replace(desk.medicine(block), as_needed=True)
    assert (desk.flags(block), desk.flags(block, write_medicine(edited), [edited])) == ([ASKED], [])
