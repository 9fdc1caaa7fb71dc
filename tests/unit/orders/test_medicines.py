import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest

from summaries.blocks import Block, Kind
from summaries.samples import sample_summaries
from summaries.splitting import split_summary
from translation.orders import (
    Action,
    Ceiling,
    Dose,
    Meal,
    Medicine,
    Period,
    Route,
    Time,
    Unit,
    write_medicine,
)

EXPECTED = Path(__file__).parents[1] / "summaries" / "expected"
FIELDS = ("name", "strength", "amount", "per_day", "as_needed", "route", "days")


def listed(text, **more):
    return Block(text, Kind.MEDICINE, **more)


def summary_of(medicine):
    return tuple(medicine.public()[field] for field in FIELDS)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Zestril 10mg/tab 1# QD PO x 28 days", ("Zestril", "10mg", "1", 1, False, "PO", 28)),
        ("Zestril 10 mg half tab BIDPC for 2 wks", ("Zestril", "10mg", "0.5", 2, False, None, 14)),
        ("Zestril 10mg QD 1#", ("Zestril", "10mg", "1", 1, False, None, None)),
        ("Zestril 10mg 1# QD 28#", ("Zestril", "10mg", "1", 1, False, None, None)),
        ("Keflex 500 mg p.o. q.6 h. for 7/7", ("Keflex", None, "500", 4, False, "PO", 7)),
        ("Concor 1,25 mg QD", ("Concor", None, "1.25", 1, False, None, None)),
        ("Lanoxin .25 mg QOD", ("Lanoxin", None, "0.25", None, False, None, None)),
        ("Fentanyl 50 mcg IN q2h prn", ("Fentanyl", None, "50", None, True, "IN", None)),
        ("Cytarabine 40 mg IT once", ("Cytarabine", None, "40", None, False, "IT", None)),
        ("Apidra 4 U sub q TIDAC", ("Apidra", None, "4", 3, False, "SC", None)),
        ("Gaster OD 20 mg 1# HS", ("Gaster OD", "20mg", "1", 1, False, None, None)),
        ("Timoptol 0.5% 1 gtt OD BID", ("Timoptol", "0.5%", "1", 2, False, "OD", None)),
        ("Humalog Mix 25 14 U SC BID", ("Humalog Mix 25", None, "14", 2, False, "SC", None)),
        ("Vit. B12 500 mcg 1# QD", ("Vit. B12", "500mcg", "1", 1, False, None, None)),
        ("Zyxorin 5/160 mg 1# QAM", ("Zyxorin", "5/160mg", "1", 1, False, None, None)),
        (
            "Mopik 7.5mg (meloxicam) 1# QD",
            ("Mopik (meloxicam)", "7.5mg", "1", 1, False, None, None),
        ),
        ("普拿疼 500mg 每次1顆 每日四次 口服 3天", ("普拿疼", "500mg", "1", 4, False, "PO", 3)),
        ("Ｌａｓｉｘ　４０ｍｇ　１＃　ＢＩＤ", ("Ｌａｓｉｘ", "40mg", "1", 2, False, None, None)),
        ("LASIX 40 MG 1 TAB PO BID", ("LASIX", "40mg", "1", 2, False, "PO", None)),
        ("Medrol 24 mg/day in 3 divided doses", ("Medrol", None, None, 3, False, None, None)),
        ("Medrol 4# QD x 3d, 2# x 4d", ("Medrol", None, "4", 1, False, None, 7)),
        ("Apidra 4-6-4 U SC TIDAC", ("Apidra", None, "4", 3, False, "SC", None)),
        (
            "Medrol 3# after breakfast and 1# after dinner",
            ("Medrol", None, "3", 2, False, None, None),
        ),
        ("Stilnox 1# 2 hrs before bedtime", ("Stilnox", None, "1", 1, False, None, None)),
        ("Imodium A-D 1 tab BID prn", ("Imodium A-D", None, "1", None, True, None, None)),
        ("Vitamin D drops 400 IU daily", ("Vitamin D", None, "400", 1, False, None, None)),
        ("Advair 1 puff INH BID, gargle after use", ("Advair", None, "1", 2, False, "INH", None)),
        ("Lasix 2# AM, 1# noon", ("Lasix", None, "2", 2, False, None, None)),
    ],
)
def test_a_line_is_read_into_fields(desk, line, expected):
    medicine = desk.medicine(line)
    assert (summary_of(medicine), medicine.unread) == (expected, "")
    assert Medicine.from_stored(json.loads(json.dumps(medicine.stored()))) == medicine


@pytest.mark.parametrize(
    ("cells", "columns", "expected"),
    [
        (
            "7 | PO | TID/PC | 1.5 tab | Mopride 5mg/tab",
            "Days | Route | Frequency | Dose | Drug",
            ("Mopride", "5mg", "1.5", 3, False, "PO", 7),
        ),
        (
            "Amlodipine | Norvasc | 5 mg | 1 | 顆 | 每日一次 | 口服 | 28 | 28",
            "學名 | 商品名 | 含量 | 次量 | 單位 | 用法 | 途徑 | 天數 | 總量",
            ("Amlodipine (Norvasc)", "5mg", "1", 1, False, "PO", 28),
        ),
        (
            "Lasix 40mg | 1 | 0.5 | 0 | - | tab | 14",
            "Drug | 早 | 中 | 晚 | 睡前 | 單位 | Days",
            ("Lasix", "40mg", "1", 2, False, None, 14),
        ),
        (
            "Prednisolone 5mg | 10 mg | BID | PO | 1 week",
            "Medication | Dose | Freq | Route | Duration",
            ("Prednisolone", "5mg", "10", 2, False, "PO", 7),
        ),
        (
            "Lantus SoloStar 100U/mL 3mL/pen | 16 IU | HS | SC | 28",
            "Drug | Dose | Freq | Route | Days",
            ("Lantus SoloStar", "100U/mL", "16", 1, False, "SC", 28),
        ),
        (
            "Aspirin 100mg | 1 tab | OD | PO",
            "Drug | Dose | Frequency | Route",
            ("Aspirin", "100mg", "1", 1, False, "PO", None),
        ),
        (
            "Stilnox 10mg | 1 | HS | Y | insomnia",
            "Drug | Dose (tab) | Freq | PRN | Indication",
            ("Stilnox", "10mg", "1", None, True, None, None),
        ),
        (
            "Cravit | 500 mg QD for 3 days, then 250 mg QD for 4 days | max 750 mg per day",
            "Drug | Frequency | Note",
            ("Cravit", None, "500", 1, False, None, 7),
        ),
        (
            "Mycomb cream 5g/tube | 適量 | BID | TOPI | 7",
            "藥名 | 劑量 | 頻次 | 途徑 | 天數",
            ("Mycomb", None, None, 2, False, "TOP", 7),
        ),
        (
            "Medrol |  | PO | 8 mg QD for 3 days, then 4 mg QD for 3 days",
            "Drug | Dose | Route | Frequency",
            ("Medrol", None, "8", 1, False, "PO", 6),
        ),
        ("BID | Gascon 40mg | PO | 2 tab | 5 days", "", ("Gascon", "40mg", "2", 2, False, "PO", 5)),
    ],
)
def test_a_row_is_read_in_any_order_of_columns(desk, cells, columns, expected):
    block = desk.row(cells, columns)
    medicine = desk.medicine(block)
    assert (summary_of(medicine), medicine.unread) == (expected, "")
    assert desk.flags(block) == []


@pytest.mark.parametrize("name", sample_summaries())
def test_the_medicines_of_a_whole_summary_are_read(desk, name):
    wanted = json.loads((EXPECTED / f"{name}.json").read_text("utf-8"))
    sections = split_summary(sample_summaries()[name])
    blocks = [block for each in sections for block in each.blocks if block.kind == Kind.MEDICINE]
    medicines = [medicine for block in blocks for medicine in desk.write(block).medicines]
    assert [each.name for each in medicines if not each.is_taken] == wanted["stopped"]
    taken = [each.public() for each in medicines if each.is_taken]
    for found, expected in zip(taken, wanted["medicines"], strict=True):
        expected["strength"] = expected["strength"] and expected["strength"].replace(" ", "")
        expected["per_day"] = None if expected["as_needed"] else expected["per_day"]
        assert found["name"].startswith(expected.pop("name"))
        assert {field: found[field] for field in expected} == expected
        assert not found["unread"]


@pytest.mark.parametrize(
    "line",
    [
        "Zestril 10 mg OD",  # Once daily, or the right eye?
        "Zestril 10mg 1# QD PO 14",  # Days, or tablets?
        "Zestril 10mg 1# QD except whenever zorbing",
        "Zestril 10mg 1# QD, 2# on Sunday",
        "Zestril 10mg 1# BID in the morning",
        "Zestril 10mg 1# QD BID",
        "Zestril 10mg 1# QD PO IV",
        "Zestril 10mg 1# QW8",
        "Zestril 10mg 1# QD 隔週停用",
        "Zestril 10mg 2# BID, from 9/28, 1# BID",
        "Zestril 10mg 1# QD x 3 days, then BID if no dizziness",
        "Zestril 10mg BID -> QD",  # When, or has it changed already?
        "Zestril 10mg QD, 0.5# if dizzy",
        "Zestril 10mg 1# QD 備用",
        "Humulin N 20U/10U BID",
        "Increase Lantus 2 units HS",  # By, or to?
        "Zestril 10mg 1# QD " + "and more " * 40,
    ],
)
def test_an_order_that_is_not_wholly_understood_is_an_error(desk, line):
    assert ("order_unread", "error") in desk.flags(listed(line))


def test_a_bare_number_with_no_heading_is_not_taken_for_days(desk):
    medicine = desk.medicine(desk.row("Gascon 40mg | 2 tab | BID | PO | 5"))
    assert (medicine.days, medicine.unread) == (None, "5")


def test_a_number_with_no_unit_gets_none(desk):
    assert desk.chinese(listed("Lasix 40 QD")) == "Lasix，每次40，每日一次。"
    assert desk.flags(listed("Lasix 40 QD")) == [("order_incomplete", "warning")]


def test_each_amount_keeps_its_own_time(desk):
    medicine = desk.medicine("Mixtard 20 U before breakfast and 10 before dinner")
    assert medicine.doses == (
        Dose("20", Unit.UNIT, at=(Time.MORNING,), meal=Meal.BEFORE),
        Dose("10", Unit.UNIT, at=(Time.EVENING,), meal=Meal.BEFORE),
    )


def test_a_later_step_keeps_what_it_does_not_change(desk):
    steps = desk.medicine("Medrol 8 mg BID x 3 days, then 4 mg x 2 days, then QD").steps
    assert [(dose.amount, dose.times, dose.days) for [dose] in steps] == [
        ("8", 2, 3),
        ("4", 2, 2),
        ("4", 1, None),
    ]


@pytest.mark.parametrize(
    "ending", [", if diarrhea, hold", " if diarrhea, hold", " hold if diarrhea"]
)
def test_a_reason_to_hold_is_no_reason_to_take(desk, ending):
    medicine = desk.medicine("Gascon 2# TID" + ending)
    assert (medicine.as_needed, medicine.action) == (False, Action.TAKE)
    assert medicine.note.chinese == "若出現腹瀉，請暫停"


@pytest.mark.parametrize(
    "block",
    [
        listed("Hold Plavix 75 mg"),
        listed("Plavix 75 mg 1# QD, hold now and resume on 3/12"),
        listed("Plavix 75 mg 1# QD", action="stop"),
        listed("Plavix was discontinued."),
    ],
)
def test_a_stopped_medicine_is_not_one_to_take(desk, block):
    assert not desk.medicine(block).is_taken


@pytest.mark.parametrize(
    "block",
    [
        listed("Plavix 75 mg 1# QD", action="past"),
        listed("Avoid NSAIDs"),
        listed("Hold Norvasc on dialysis days"),
        listed("Zocor: do not take for 2 weeks"),
        listed("Plavix 75 mg 1# QD", ticked=False),
    ],
)
def test_what_is_no_order_to_take_gives_no_medicine(desk, block):
    assert desk.write(block).medicines == ()


def test_several_drugs_on_one_line(desk):
    medicines = desk.write(listed("Stop Motrin and Aleve; start Tylenol 500 mg Q6H")).medicines
    assert [(each.name, each.action) for each in medicines] == [
        ("Motrin", Action.STOP),
        ("Aleve", Action.STOP),
        ("Tylenol", Action.START),
    ]


def test_the_story_of_a_stay_holds_no_orders(desk):
    assert desk.write("Keep Lasix 20 mg IV Q12H.", section="course") is None


def test_changed_days_replace_the_weeks_that_were_written(desk):
    medicine = desk.medicine("Nexium 40 mg QD for 2 weeks")
    assert write_medicine(medicine).endswith("共2週。")
    edited = replace(medicine, doses=(replace(medicine.doses[0], days=10),))
    assert write_medicine(edited).endswith("共10天。")


class TestEdits:
    BLOCK = listed("Ultracet 1# Q6H PO prn, max 4#/day")

    def flags(self, desk, **changes):
        medicine = replace(desk.medicine(self.BLOCK), **changes)
        return desk.flags(self.BLOCK, write_medicine(medicine), [medicine])

    @pytest.mark.parametrize(
        "changes",
        [
            {"doses": (Dose("2", Unit.TABLET, every="6", period=Period.HOUR),)},
            {"doses": (Dose("1", Unit.TABLET, every="8", period=Period.HOUR),)},
            {"as_needed": False},
            {"route": Route.VEIN},
            {"ceiling": Ceiling("8", Unit.TABLET)},
            {"action": Action.STOP},
            {"name": "Ultram"},
        ],
    )
    def test_a_field_that_contradicts_the_order_is_an_error(self, desk, changes):
        assert set(self.flags(desk, **changes)) == {("order_changed", "error")}

    def test_what_the_order_left_out_may_be_filled_in(self, desk):
        dose = Dose("1", Unit.TABLET, every="6", period=Period.HOUR, meal=Meal.AFTER, days=3)
        assert self.flags(desk, doses=(dose,), purpose="止痛") == []

    def test_chinese_that_leaves_its_fields_is_checked(self, desk):
        chinese = desk.chinese(self.BLOCK).replace("每6小時", "每2小時")
        assert "error" in dict(desk.flags(self.BLOCK, chinese)).values()

    def test_the_error_goes_when_the_unread_words_are_dealt_with(self, desk):
        block = listed("Zestril 10 mg OD")
        dose = Dose("10", Unit.MG, times=1, period=Period.DAY)
        medicine = replace(desk.medicine(block), unread="", doses=(dose,))
        assert desk.flags(block, write_medicine(medicine), [medicine]) == []


class Product(NamedTuple):
    code: str
    names: tuple[str, ...]
    chinese: str
    purpose: str
    is_approved: bool


@pytest.mark.parametrize("is_approved", [True, False])
def test_the_formulary_gives_the_chinese_name_and_the_use(desk_with, is_approved):
    product = Product("ONOR5", ("Norvasc", "amlodipine"), "脈優", "降血壓", is_approved)
    desk = desk_with({"ONOR5": product, "Norvasc": product}.get)
    for block in (listed("Norvasc 1# QD"), desk.row("ONOR5 | 1# | QD", "Code | Dose | Freq")):
        translation = desk.write(block).translation
        assert translation.text == "Norvasc（脈優），每次1顆，每日一次；用途：降血壓。"
        assert [flag.check for flag in translation.flags] == ["formulary"] * (not is_approved)
        assert desk.flags(block) == []
