"""A line above a list holds for each of its items, wherever they are printed."""

import pytest

from summaries.blocks import Kind
from summaries.splitting import split_summary

ABOVE, ORDER = "Concor 5mg 1# QD", "Bokey 100mg 1# QD"
TAKEN = "Bokey 100 mg，每次1顆，每日一次。"
STOPPED = "Bokey 100 mg，停用，1顆，每日一次。"


def blocks(text, heading="Discharge Medication"):
    sections = split_summary(f"{heading}:\n{text}")
    return [block for section in sections for block in section.blocks]


def orders(desk, text, heading="Discharge Medication"):
    listed = [block for block in blocks(text, heading) if block.kind is Kind.MEDICINE]
    return [desk.chinese(block) for block in listed if block.action != "past"]


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("Hold until OPD:", "暫停使用"),
        ("Stop 5 days before surgery:", "每次1顆，每日一次；請於手術前5天停用"),
        ("Start after 1/10:", "1月10日"),
        ("If fever:", "需要時才使用（發燒時）"),
        ("發燒時使用：", "需要時才使用（發燒時）"),
        ("Medications to take only when dizzy:", "需要時才使用（頭暈時）"),
        ("On dialysis days only:", "只在透析日"),
        ("Do not take any more:", STOPPED),
        ("Avoid:", STOPPED),
        ("The following medicines were stopped.", STOPPED),
        ("Do not stop these medications:", "繼續使用"),
        ("New medications started this admission:", "開始使用"),
        ("Resume home medications:", "每次1顆"),
        ("D. Temporarily withheld", "暫停使用"),
        ("B. Short-term (until 1/6):", "直到1月6日"),
        ("Heart:", TAKEN),
        ("She was discharged on 3/9 on the following medications:", TAKEN),
        ("He was given prescriptions for:", TAKEN),
        ("At the time of leaving, his medications were as follows:", TAKEN),
        ("He will remain on the following:", TAKEN),
    ],
)
def test_a_subheading_is_of_the_medicine_below_it(desk, gap, title, said):
    above, below = orders(desk, f"{ABOVE}\n{gap}{title}\n{ORDER}")
    assert above == "Concor 5 mg，每次1顆，每日一次。"
    assert said in below


@pytest.mark.parametrize("title", ["Only on days the nurse picks:", "Start at the nurse's whim:"])
def test_a_subheading_that_is_not_understood_is_an_error_on_each_medicine(desk, title):
    listed = blocks(f"{title}\n{ABOVE}\n{ORDER}")
    assert [desk.flags(block) for block in listed] == [[("order_unread", "error")]] * 2


def test_each_subheading_ends_the_one_before(desk):
    text = f"Left eye:\nCravit 1 gtt QID\nRight eye:\nXalatan 1 gtt HS\nOral:\n{ORDER}"
    left, right, swallowed = orders(desk, text)
    assert ("點左眼" in left, "點右眼" in right, swallowed) == (True, True, TAKEN)


@pytest.mark.parametrize("title", ["Take as usual:", "Others:", "As needed:"])
def test_a_list_of_stopped_medicines_ends_at_those_to_take(desk, title):
    stopped, taken = orders(desk, f"{ORDER}\n{title}\nScanol 1# Q6H", "STOP taking")
    assert (stopped, "停用" in taken) == (STOPPED, False)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("As needed:\nScanol 500mg   1#   Q6H   PO\nMgO 250mg   1#   TID   PO", "需要時"),
        ("Hold until OPD:\nDrug | Dose | Frequency\nBokey | 1# | QD\nPlavix | 1# | QD", "暫停使用"),
        ("Drug | Dose | Frequency\nBokey | 1# | QD\nPRN medications | |\nMgO | 1# | TID", "需要時"),
    ],
)
def test_a_subheading_holds_for_the_rows_of_a_table(desk, text, said):
    assert said in orders(desk, text)[-1]


def test_medicines_stopped_within_a_sentence_are_stopped_on_that_line_alone(desk):
    text = f"The patient is to stop the following medications: Actos 30 mg daily, {ORDER}.\n{ABOVE}"
    assert ["停用" in each for each in orders(desk, text)] == [True, True, False]


def test_a_lead_in_among_instructions_ends_with_its_list(desk):
    text = f"1. Stop the following 5 days before surgery:\n- {ABOVE}\n2. {ORDER}"
    first, second = orders(desk, text, "Discharge Instructions")
    assert ("手術前5天停用" in first, second) == (True, TAKEN)


def test_a_condition_holds_for_a_medicine_and_an_instruction_alike(desk):
    listed = blocks("If you have fever:\n- Scanol 1# Q6H\n- Call us", "Discharge Instructions")
    assert ["發燒" in desk.chinese(block) for block in listed] == [True, True]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Prednisolone 5mg, taper as follows:\n4# QD x 3 days\n2# QD x 3 days", "之後每次2顆"),
        ("Lasix 40mg:\n1# QD", "每次1顆"),
        ("Coumadin:\nMon, Wed, Fri: 5 mg\nOther days: 2.5 mg", "2.5 mg"),
    ],
)
def test_the_steps_under_a_drug_s_name_stay_with_it(desk, text, said):
    first, second = orders(desk, f"{text}\n{ORDER}")
    assert (first.startswith(text[:5]), said in first, second) == (True, True, TAKEN)


@pytest.mark.parametrize(
    "text",
    [
        "Do not:\n   Drive.\n   Swim.\n",
        "- Do not:\n  - Drive\n  - Swim\n- ",
        "- Do not:\n- drive\n- swim\n- ",
        "For 6 weeks, do not:\na) drive\nb) swim\n",
        "Prohibited:\n- Drive\n- Swim\n",
        "Things you must not do\n- Drive\n- Swim\n",
        "Avoid the following for 2 weeks:\n- driving\n- swimming\n",
    ],
)
def test_no_item_under_a_ban_becomes_an_order(desk, text):
    banned, after = map(desk.chinese, blocks(text + "Walk daily.", "Discharge Instructions"))
    assert banned.endswith(("請勿：開車；游泳。", "禁止：開車；游泳。", "請避免：開車；游泳。"))
    assert after == "請每日走路。"
