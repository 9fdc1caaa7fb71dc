"""A line that names no medicine goes where the layout puts it, and is an error where it may not."""

import pytest

from summaries.blocks import Block, Kind
from summaries.layout import rewritten
from tests.unit.orders.test_subheadings import ABOVE, ORDER, STOPPED, TAKEN, blocks, orders
from translation.orders.rules import UNPLACED

DOUBT = (UNPLACED, "error")
INSTRUCTIONS = "Discharge Instructions"
TABLES = [
    "Drug | Dose | Frequency\nConcor 5mg | 1# | QD\n{} | |\nBokey 100mg | 1# | QD",
    "Drug\tDose\tFrequency\nConcor 5mg\t1#\tQD\n{}\nBokey 100mg\t1#\tQD",
    "No.  Drug         Dose  Freq\n1    Concor 5mg   1#    QD\n{}\n2    Bokey 100mg  1#    QD",
    "Concor 5mg    1#    QD    PO\n{}\nBokey 100mg   1#    QD    PO",
]


def medicines(text, heading="Discharge Medication"):
    return [block for block in blocks(text, heading) if block.kind is Kind.MEDICINE]


def doubted(desk, text, heading="Discharge Medication"):
    return [DOUBT in desk.flags(block) for block in medicines(text, heading)]


@pytest.mark.parametrize(
    "layout",
    [
        f"{ABOVE}\n{{}}\n{ORDER}",
        f"1. {ABOVE}\n{{}}\n2. {ORDER}",
        f"{ABOVE}\n{{}}\nDrug | Dose | Frequency\nBokey | 1# | QD",
        *TABLES,
    ],
)
@pytest.mark.parametrize(
    "line",
    [
        "Hold until OPD",
        "As needed",
        "Stop 5 days before surgery",
        "(Withheld)",
        "體溫超過38度時",
        "暫不服用",
    ],
)
def test_a_line_between_two_orders_is_an_error_on_both(desk, layout, line):
    assert doubted(desk, layout.format(line)) == [True, True]


def test_the_doubt_lasts_until_the_next_subheading(desk):
    text = f"{ABOVE}\n{ABOVE}\nStop\n{ORDER}\n{ORDER}\nHeart:\n{ABOVE}"
    assert doubted(desk, text) == [False, True, True, True, False]


@pytest.mark.parametrize(
    "text",
    [
        f"{ABOVE}\n\nAsk your doctor before restarting\n{ORDER}",
        f"{ABOVE}\n\nDay 2-3 after chemotherapy\n{ORDER}",
        f"Stop:\n{ABOVE}\nHeart\n{ORDER}",
    ],
)
def test_a_title_that_no_rule_knows_puts_the_orders_under_it_in_doubt(desk, text):
    first, *_, last = doubted(desk, text)
    assert (first, last) == (False, True)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Numbers 1 and 3 are not to be given while on Cipro.", [True, False, True]),
        ("Please stop items 2-3 after one week.", [False, True, True]),
        ("She should hold all of the above if she vomits.", [True, True, True]),
        ("The above were explained to her.", [False, False, False]),
    ],
)
def test_an_order_that_a_later_sentence_changes_is_in_doubt(desk, line, expected):
    assert doubted(desk, f"1. {ABOVE}\n2. {ORDER}\n3. MgO 1# TID\n{line}") == expected


def test_the_doubt_is_stored_and_outlasts_an_edit_but_not_mended_english(desk):
    block = medicines(f"{ABOVE}\nStop\n{ORDER}")[1]
    assert Block.from_stored(block.text, block.kind, True, block.layout()) == block
    assert DOUBT in desk.flags(block, TAKEN.replace("。", "，口服。"))
    assert desk.flags(rewritten(block, f"Stop {ORDER}", is_first=True)) == []


@pytest.mark.parametrize(
    "layout",
    [
        f"{ABOVE}\n\n{{}}\n{ORDER}",
        f"Heart\n  {ABOVE}\n{{}}\n  {ORDER}",
        f"1. {ABOVE}\n{{}}\n1. {ORDER}",
        f"* Heart\n  - {ABOVE}\n* {{}}\n  - {ORDER}",
    ],
)
@pytest.mark.parametrize(
    ("line", "said"), [("Hold until OPD", "暫停使用"), ("As needed", "需要時"), ("Stop", STOPPED)]
)
def test_a_subheading_needs_no_colon_where_the_layout_shows_it(desk, layout, line, said):
    text = layout.format(line)
    above, below = orders(desk, text)
    assert (above, said in below) == ("Concor 5 mg，每次1顆，每日一次。", True)
    assert doubted(desk, text) == [False, False]


@pytest.mark.parametrize(
    "line",
    [
        "Medications you were taking that we stopped",
        "He should not take the following.",
        "以下藥物停用",
        "[本次停用]",
    ],
)
def test_a_line_that_stops_several_medicines_is_of_those_below(desk, line):
    above, below = orders(desk, f"1. {ABOVE}\n{line}\n1. {ORDER}")
    assert ("停用" in above, below) == (False, STOPPED)


@pytest.mark.parametrize("line", ["收縮壓100以下暫停", "Take before other medications"])
def test_a_note_is_not_taken_to_point_at_the_medicines_below(desk, line):
    above, below = medicines(f"{ABOVE}\n{line}\n{ORDER}")
    assert (line in above.text, desk.chinese(below)) == (True, TAKEN)


def test_subheadings_in_capitals_are_told_by_the_first(desk):
    text = f"LEFT EYE\n1) Cravit 1 gtt QID\nRIGHT EYE\n2) Xalatan 1 gtt HS\nORAL\n3) {ORDER}"
    left, right, swallowed = orders(desk, text)
    assert ("點左眼" in left, "點右眼" in right, "口服" in right) == (True, True, False)
    assert swallowed == TAKEN


def test_an_instruction_with_its_own_object_heads_nothing(desk):
    assert orders(desk, f"Stop smoking\n{ORDER}", INSTRUCTIONS) == [TAKEN]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{ABOVE}\n   Hold until OPD\n{ORDER}", "暫停使用"),
        (f"- {ABOVE}\n    - DO NOT restart until 5/17\n- {ORDER}", "暫停使用"),
        (f"- {ABOVE}\n    - take with food\n    - stop if black stool\n- {ORDER}", "黑便"),
        (f"1. {ABOVE}\nHold for SBP < 100\n2. {ORDER}", "收縮壓低於100"),
        (f"1. {ABOVE}\nDuration: 5 Days\n2. {ORDER}", "共5天"),
        (f"1. {ABOVE} x 3 days\n   -> 0.5# QD x 3 days\n   -> DC\n2. {ORDER}", "之後停用"),
        (f"1. {ABOVE} until 3/14.\n   Starting 3/15, take 2# QD.\n2. {ORDER}", "每次2顆"),
        (f"Concor 5mg 1#\nAs needed\n{ORDER}", "需要時"),
    ],
)
def test_a_detail_stays_with_the_order_above(desk, text, said):
    listed = blocks(text)
    above, below = map(desk.chinese, listed)
    assert (said in above, below) == (True, TAKEN)
    assert [desk.flags(block) for block in listed] == [[], []]


@pytest.mark.parametrize(
    ("text", "is_doubted"),
    [
        (f"1. {ABOVE}\n   Hold if:\n   - SBP < 100\n   - HR < 55\n2. {ORDER}", False),
        (f"- {ABOVE}\n  - Hold if:\n    - SBP < 100\n    - HR < 55\n- {ORDER}", False),
        (f"{ABOVE}\nHold parameters:\n- SBP < 100, or\n- HR < 55\n{ORDER}", False),
        (f"{ABOVE} Hold if:\n- SBP < 100\n- HR < 55\n{ORDER}", False),
        (f"{ABOVE}\n\nHold if:\n- SBP < 100\n- HR < 55\n{ORDER}", True),
        (f"1. {ABOVE}\n2. Hold if SBP < 100 or HR < 55.\n3. {ORDER}", True),
        (TABLES[1].format("Hold if:\n- SBP < 100\n- HR < 55"), True),
    ],
)
def test_the_cases_for_holding_a_medicine_stay_with_it(desk, text, is_doubted):
    above, below = (block for block in blocks(text) if not block.is_header)
    assert desk.chinese(above).endswith("每日一次；若收縮壓低於100或心跳低於55，請暫停。")
    assert (desk.flags(above), desk.flags(below)) == ([DOUBT] * is_doubted, [])
    assert desk.chinese(below) == TAKEN


@pytest.mark.parametrize("last", ["", " | Remarks"])
def test_every_row_has_a_cell_under_each_heading(desk, last):
    text = f"Drug | Dose | Frequency{last}\nConcor | 1# | QD\nPRN medications | |\nMgO | 1# | TID"
    header, *rows = blocks(text)
    assert len(header.cells) == 4
    assert {(row.columns, len(row.cells)) for row in rows} == {(header.cells, 4)}
    assert rows[-1].cells[-1] == "as needed"


def test_a_direction_under_a_row_is_not_the_drug_s_chinese_name(desk):
    row = desk.row("Lixiana 30mg/tab 3/12 起開始服用 | 1# | QD", "Drug | Dose | Frequency")
    assert desk.flags(row) == [("order_unread", "error")]


def test_a_bracketed_number_before_a_count_is_the_strength(desk):
    assert desk.medicine("Norvasc(5) 0.5# QD").strength == "5"
    assert desk.medicine("Lasix (2) QD").strength == ""


def test_a_date_in_a_table_may_be_settled_by_the_summary(desk):
    row = desk.row("07/01/2025 | 10:30", "Date | Time", Kind.TABLE_ROW)
    assert desk.flags(row, "2025年7月1日 | 10:30") == []
    assert desk.flags(row, "2025年7月2日 | 10:30") == [("table", "error")]


@pytest.mark.parametrize(
    "text", ["- Do not:\n- Drive\n- Swim\n- ", "1. Do not:\n2. Drive\n3. Swim\n4. "]
)
def test_a_ban_level_with_its_items_holds_for_each_and_is_in_doubt(desk, text):
    listed = blocks(text + "Walk daily.\nIf fever, go to ER.", INSTRUCTIONS)
    assert [(desk.chinese(block), DOUBT in desk.flags(block)) for block in listed] == [
        ("請勿：開車。", False),
        ("請勿：游泳。", True),
        ("請每日走路。", True),
        ("若出現發燒，請前往急診。", False),
    ]


def test_sentences_under_a_ban_are_banned_too(desk):
    last = blocks("Never:\nDrive.\nDouble a missed dose.", INSTRUCTIONS)[-1]
    assert (desk.chinese(last)[:3], DOUBT in desk.flags(last)) == ("禁止：", True)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("For the first month you should not\n1. Drive\n2. Swim", "第一個月內請勿：開車；游泳。"),
        ("* Avoid for 6 weeks\n    - Driving\n    - Swimming", "6週內請避免：開車；游泳。"),
        ("Do not\nDrive\nSwim", "請勿：開車；游泳。"),
        ("Return to ER if\n (1) fever or\n (2) syncope", "若出現發燒，或暈厥，請回急診。"),
        ("Return to ER if:\n a.Fever\n b.Syncope", "若出現發燒，或暈厥，請回急診。"),
        ("Call 119 for\n- Fever\n- Syncope", "若出現下列任一情形：發燒，或暈厥，請撥打119。"),
        (
            "Return for any of the following.\n1. Fever.\n2. Syncope.",
            "若出現下列任一情形：發燒，或暈厥，請回診。",
        ),
    ],
)
def test_a_lead_in_needs_no_colon(desk, text, said):
    [block] = blocks(text, INSTRUCTIONS)
    assert desk.chinese(block) == said


@pytest.mark.parametrize(
    "lead",
    [
        "It is not safe to",
        "He was told not to do the following.",
        "Until it heals you must not",
        "2.Things that are off limits",
        "Refrain from the activities below for 1 month",
    ],
)
def test_a_banned_item_drafted_as_an_order_is_an_error(desk, lead):
    [block] = blocks(f"{lead}\n(1) Drive\n(2) Swim", INSTRUCTIONS)
    assert ("order_ban", "error") in desk.flags(block, "不可；請開車；請游泳。")
    assert ("order_ban", "error") not in desk.flags(block, "請勿：開車；游泳。")
