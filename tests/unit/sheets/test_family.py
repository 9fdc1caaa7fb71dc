from dataclasses import replace
from datetime import date

import pytest

from annotate.sheets.dates import Calendar, Era
from annotate.sheets.explaining import Explainer
from annotate.sheets.family import FamilySheet
from annotate.sheets.writers.pdf import as_pdf
from terminology.starter import starter_tagger
from tests.unit.sheets.papers import (
    REVIEW,
    copy_of,
    docx_text,
    dose,
    grid_of,
    line,
    order,
    parts_of,
    pdf_pages,
    told,
)
from translation.orders import Action, Meal, Period, Time, Unit, Wording

TO_DO, COME_BACK, VISITS = "回家後請注意", "有這些情況，請立即處理或就醫", "回診與追蹤"


def said(content):
    return [text.chinese for text in content]


@pytest.mark.parametrize(
    ("doses", "cells"),
    [
        ([dose()], ["1顆", "—", "—", "—"]),
        ([dose("0.5", 2)], ["半顆", "—", "半顆", "—"]),
        ([dose("2", 3)], ["2顆", "2顆", "2顆", "—"]),
        ([dose(at=(Time.BEDTIME,))], ["—", "—", "—", "1顆"]),
        (
            [
                dose("8", None, unit=Unit.UNIT, at=(Time.EVENING,), meal=Meal.BEFORE),
                dose("14", None, unit=Unit.UNIT, at=(Time.MORNING,), meal=Meal.BEFORE),
            ],
            ["14單位", "—", "8單位", "—"],
        ),
    ],
)
def test_each_dose_is_in_the_column_of_its_time(doses, cells):
    [row] = grid_of(order(*doses))
    assert said(row[1:5]) == cells


def test_what_the_cells_do_not_say_is_beside_them():
    taken = dose(times=3, meal=Meal.AFTER, days=5, until=Wording("", "1月9日"))
    [row] = grid_of(order(taken, note=Wording("", "不可磨粉"), purpose="止咳"))
    assert [word for word in ("飯後", "不可磨粉", "1月9日") if word not in row[5].chinese] == []
    assert said(row[6:]) == ["5天", "止咳"]


@pytest.mark.parametrize(
    "doses",
    [
        [dose(times=None, every="8", period=Period.HOUR)],
        [dose("6", 3, divided=True)],
        [dose(at=(Time.AFTERNOON,))],
        [dose(times=3, at=(Time.BEDTIME,))],
        [dose(at=(Time.MORNING,), days=3), dose(at=(Time.EVENING,), days=7)],
    ],
)
def test_what_four_columns_cannot_say_is_written_across_them(doses):
    [[_name, directions]] = grid_of(order(*doses))
    assert directions.span == 6


@pytest.mark.parametrize(
    ("medicine", "heading"),
    [
        (order(dose(times=4), as_needed=True), "需要時才用的藥"),
        (order(dose("2", days=3), dose(days=3, then=True)), "劑量會改變的藥"),
        (order(dose(period=Period.WEEK)), "其他用藥"),
        (order(dose(), note=Wording("", "但週日不使用")), "其他用藥"),
        (order(dose(), note=Wording("", "之後於1月1日停用")), "其他用藥"),
        (order(dose(until=Wording("12/31", "12月31日"))), "其他用藥"),
        (order(dose(), note=Wording("completed in hospital", "在醫院用完")), "其他用藥"),
        (order(dose(weekdays=(1, 3))), "其他用藥"),
        (order(dose(times=None, every="2", period=Period.DAY)), "其他用藥"),
        (order(dose(), action=Action.STOP), "不要再用或暫停的藥"),
        (order(dose(), action=Action.HOLD), "不要再用或暫停的藥"),
        (told("Drugol每天早上一顆。", section="discharge_medication"), "其他用藥"),
    ],
)
def test_a_medicine_that_is_not_for_every_day_stays_out_of_the_grid(medicine, heading):
    assert grid_of(medicine) == []
    assert said(parts_of(medicine)[heading]) == [medicine.target]


def test_a_withheld_medicine_is_gone_and_the_list_says_that_it_is_not_whole():
    parts = parts_of(order(dose()), order(dose(), name="Secretol", withheld=True))
    assert "Secretol" not in repr(parts)
    assert "未列出全部" in parts["其他用藥"][0].chinese


@pytest.mark.parametrize(("title", "printed"), [("以下藥物停用", []), ("腹瀉", ["腹瀉"])])
def test_a_title_across_a_table_is_printed_without_its_cells_or_not_at_all(title, printed):
    text, layout = f"{title} |  | ", {"cells": [title, "", ""]}
    row = told(text, text, "discharge_medication", layout=layout)
    parts = parts_of(row, order(dose(), action=Action.STOP))
    assert said(parts.get("其他用藥", [])) == printed


def test_medicines_listed_among_the_instructions_go_in_the_grid():
    medicine = order(dose())
    medicine.section_key = "discharge_instructions"
    lines = told("用藥："), medicine, told("請多休息。")
    assert (len(grid_of(*lines)), said(parts_of(*lines)[TO_DO])) == (1, ["請多休息。"])


@pytest.mark.parametrize(
    ("kind", "chinese", "printed"),
    [
        ("field", "過敏史：☐無（未勾選）；☑有：Ketorolac", "Ketorolac"),
        ("field", "過敏史：☑無；☐有（未勾選）", "無"),
        ("field", "藥物過敏：無", "藥物過敏：無"),
        ("table_row", "Codeine | 噁心", "Codeine（噁心）"),
    ],
)
def test_the_allergy_box_says_only_the_allergy(kind, chinese, printed):
    assert said(parts_of(line("", chinese, "allergies", kind=kind))["過敏"]) == [printed]


@pytest.mark.parametrize("denial", ["過敏史：無", "藥物過敏：無已知藥物過敏", "食物過敏：否認"])
def test_a_denial_never_stands_beside_an_allergen(denial):
    rows = [line("", each, "allergies", kind="field") for each in (denial, "過敏史：無花果")]
    assert said(parts_of(*rows)["過敏"]) == ["無花果"]


def test_allergies_come_first_and_silence_is_not_read_as_none():
    with_allergy = parts_of(order(dose()), line("", "Penicillin（皮疹）", "allergies"))
    assert said(next(iter(with_allergy.values()))) == ["Penicillin（皮疹）"]
    assert "沒有記載" in parts_of(order(dose()))["過敏"][0].chinese


@pytest.mark.parametrize(
    ("chinese", "heading"),
    [
        ("請保持傷口乾燥。", TO_DO),
        ("若收縮壓低於90，請暫停Drugol。", TO_DO),
        ("下次回診時請帶來紀錄。", TO_DO),
        ("若傷口紅腫，請回診。", COME_BACK),
        ("有黑便請至急診。", COME_BACK),
        ("請於兩週後回外科門診。", VISITS),
        ("請於兩週後回診，若已痊癒可以取消。", VISITS),
    ],
)
def test_instructions_are_sorted_by_what_they_ask(chinese, heading):
    assert said(parts_of(told(chinese))[heading]) == [chinese]


def test_a_sentence_stays_with_the_one_that_it_depends_on():
    lines = (
        told("請每天量體溫。"),
        told("若仍發燒，請回診。", starts_line=False),
        told("請多休息。"),
    )
    parts = parts_of(*lines)
    assert said(parts[COME_BACK]) == ["請每天量體溫。若仍發燒，請回診。"]
    assert said(parts[TO_DO]) == ["請多休息。"]


def test_a_list_stays_with_its_lead_in():
    items = [told(each, marker="-") for each in ("發燒", "傷口流膿。")]
    parts = parts_of(
        told("若有下列情況請回診：", marker="1."), *items, told("請多休息。", marker="2.")
    )
    assert said(parts[COME_BACK]) == ["若有下列情況請回診：發燒；傷口流膿。"]


@pytest.mark.parametrize(
    ("era", "written", "printed"),
    [
        (Era.ROC, "2026年1月9日回診", "民國115年1月9日（星期五）回診"),
        (Era.WESTERN, "民國115年1月9日回診", "2026年1月9日（星期五）回診"),
        (Era.WESTERN, "115年1月9日", "2026年1月9日（星期五）"),
        (Era.ROC, "1月9日回診", "1月9日（星期五）回診"),
        (Era.ROC, "1月9日（五）回診", "1月9日（五）回診"),
        (Era.ROC, "已於12月20日停藥", "已於12月20日停藥"),
        (Era.ROC, "明年1月9日", "明年1月9日"),
        (Era.ROC, "2026年2月30日", "民國115年2月30日"),
        (Era.ROC, "已抽菸20年，共2000 mL", "已抽菸20年，共2000 mL"),
    ],
)
def test_dates_are_in_one_era_and_a_weekday_is_never_guessed(era, written, printed):
    assert Calendar(era, date(2025, 12, 30)).with_weekdays(written) == printed


@pytest.mark.parametrize(
    ("english", "chinese", "is_explained"),
    [
        ("Hypertension, treated", "高血壓，已治療", True),
        ("Pulmonary hypertension", "肺動脈高血壓", False),
        ("No hypertension", "無高血壓", False),
        ("r/o hypertension", "疑似高血壓", False),
        ("Hypertension", "低血壓", False),
    ],
)
def test_plain_words_explain_only_what_the_patient_has(english, chinese, is_explained):
    explainer = Explainer([("hypertension", "血壓偏高。")], starter_tagger())
    explained = explainer.explain([line(english, chinese, position=3)])
    assert explained == ({"3": "高血壓：血壓偏高。"} if is_explained else {})


def test_a_usual_sheet_is_one_page_with_its_font_and_its_text_as_text():
    awkward = '#panic("x") *a* $b$ <c> @d'
    medicines = [order(dose(days=7), name=f"Drugol{number}") for number in range(8)]
    advice = [told(f"請保持傷口清潔乾燥，第{number}項。") for number in range(8)]
    content = as_pdf([FamilySheet(copy_of(*medicines, *advice, told(awkward))).paper()])
    [page] = pdf_pages(content)
    assert b"/FontFile3" in content
    wanted = ["測試醫院", "02-0000-0000", "王小明", "民國115年1月2日", "Drugol7", "李醫師", awkward]
    assert [word for word in wanted if word not in page] == []
    assert "草稿" not in page


@pytest.mark.parametrize(
    ("review", "mark"),
    [
        (None, "草稿"),
        (REVIEW._replace(is_withdrawn=True), "已撤回"),
        (REVIEW._replace(is_withdrawn=True, replaced_by=2), "已被第2版取代"),
    ],
)
def test_every_page_of_a_long_sheet_is_marked_and_nothing_is_cut(review, mark):
    medicines = [order(dose(), name=f"Drugol{number}") for number in range(45)]
    paper = FamilySheet(replace(copy_of(*medicines), review=review)).paper()
    pages = pdf_pages(as_pdf([paper]))
    assert [mark in page and "王小明" in page for page in pages] == [True, True]
    assert "Drugol44" in pages[1]
    assert "Drugol44" in docx_text([paper])
