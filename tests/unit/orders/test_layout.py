"""Tables, tick boxes and header fields."""

import pytest

from summaries.blocks import Block, Kind
from summaries.fields import field_block


def table_row(desk, cells, columns="", **more):
    return desk.row(cells, columns, Kind.TABLE_ROW, **more)


@pytest.mark.parametrize(
    ("cells", "chinese"),
    [
        ("Glucose | 312 H |  | mg/dL | 70-100", "葡萄糖 | 312 H |  | mg/dL | 70-100"),
        ("K | 2.9 L | 5.8 HH | mEq/L | 3.5~5.1", "鉀 | 2.9 L | 5.8 HH | mEq/L | 3.5~5.1"),
        ("Mg | 1.2↓ | - | mg/dL | >1.6", "鎂 | 1.2↓ | - | mg/dL | >1.6"),
        ("hs-CRP | 4 | 1/2 | 10^3/uL", "高敏感度C反應蛋白 | 4 | 1/2 | 10^3/uL"),
        ("Nitrite | Negative | 2+", "亞硝酸鹽 | 陰性 | 2+"),
        ("Ampicillin | R | S", "Ampicillin | R | S"),
        ("2025/7/4 | PM | Urology", "2025年7月4日 | 下午 | 泌尿科"),
    ],
)
def test_a_row_keeps_its_values_marks_and_empty_cells(desk, cells, chinese):
    block = table_row(desk, cells)
    assert (desk.chinese(block), desk.flags(block)) == (chinese, [])


def test_headings_are_translated_and_keep_their_units(desk):
    block = table_row(desk, "Date | 7/4 | Albumin (g/dL) | Ref. range", is_header=True)
    assert desk.chinese(block) == "日期 | 7月4日 | 白蛋白（g/dL） | 參考值"


@pytest.mark.parametrize(
    ("chinese", "is_wrong"),
    [
        ("血糖 | 312 偏高 |  | mg/dL", False),
        ("葡萄糖 | 321 H |  | mg/dL", True),
        ("葡萄糖 | 312 L |  | mg/dL", True),
        ("葡萄糖 |  | 312 H | mg/dL", True),
        ("葡萄糖 | 312 H | mg/dL", True),
    ],
)
def test_an_edit_may_not_change_or_move_a_value(desk, chinese, is_wrong):
    flags = desk.flags(table_row(desk, "Glucose | 312 H |  | mg/dL"), chinese)
    assert ("error" in dict(flags).values()) == is_wrong


@pytest.mark.parametrize(
    ("line", "chinese"),
    [
        ("☑ Gout ☐ Epilepsy", "☑痛風；☐癲癇（未勾選）"),
        ("Gout [x] Epilepsy [ ]", "☑痛風；☐癲癇（未勾選）"),
        ("Nausea(-), headache (+) chills(-)", "噁心（-）、頭痛（+）、畏寒（-）"),
        ("Family history of □ glaucoma ■ asthma", "家族史：☐青光眼（未勾選）；☑氣喘"),
        ("Swelling of the [x] left [ ] right ankle", "腫脹：☑左腳踝；☐右腳踝（未勾選）"),
    ],
)
def test_each_box_stays_with_its_item(desk, line, chinese):
    assert (desk.chinese(line), desk.flags(Block(line))) == (chinese, [])


def test_an_edit_may_drop_the_unticked_items_but_not_move_a_tick(desk):
    block = Block("☑ Gout ☐ Epilepsy")
    assert desk.flags(block, "痛風") == []
    assert desk.flags(block, "☐痛風；☑癲癇") == [("tick_box", "error")]


def test_an_unticked_item_is_no_order(desk):
    block = Block("Drink plenty of water.", Kind.BOX, ticked=False)
    assert (desk.chinese(block), desk.flags(block)) == ("（未勾選：多喝水）", [])
    assert desk.flags(block, "請多喝水。") == [("tick_box", "error")]


@pytest.mark.parametrize(
    ("field", "label", "value", "chinese"),
    [
        ("sex", "Sex", "M", "性別：男"),
        ("chart_number", "Chart No", "1/234", "病歷號：1/234"),
        ("name", "Name", "May Long", "姓名：May Long"),
        ("age_and_sex", "Age/Sex", "67/F", "年齡／性別：67歲/女"),
        ("born_on", "DOB", "045/12/03", "出生日期：民國45年12月3日"),
        ("department", "Service", "Nephrology", "科別：腎臟科"),
        ("allergies", "Allergy", "Zyxorin (rash), crab", "過敏史：Zyxorin（皮疹）、螃蟹"),
    ],
)
def test_a_field_is_not_drafted_as_prose(desk, field, label, value, chinese):
    block = field_block(field, label, value)
    assert (desk.chinese(block), desk.flags(block)) == (chinese, [])


def test_a_date_that_could_be_two_days_is_settled_by_the_others_or_flagged(desk):
    block = field_block("discharged_on", "Discharged", "03/04/2025")
    assert desk.chinese(block, "Admitted: 28/03/2025") == "出院日期：2025年4月3日"
    translation = desk.write(block).translation
    assert translation.text == "出院日期：03/04/2025"
    assert [flag.check for flag in translation.flags] == ["ambiguous_date"]


def test_an_allergen_may_not_be_edited_away(desk):
    block = field_block("allergies", "Allergy", "Keflex, Voltaren")
    assert "error" in dict(desk.flags(block, "過敏史：Keflex")).values()


def test_no_allergy_to_drugs_is_not_written_as_no_allergy(desk):
    assert desk.chinese(field_block("allergies", "Drug allergy", "none")) == "藥物過敏：無"


def test_an_engines_name_for_an_allergen_is_flagged(desk):
    def flags(value):
        written = desk.write(field_block("allergies", "Allergy", value))
        return [flag.check for flag in written.translation.flags]

    assert flags("whatever she was given") == ["order_guessed"]
    assert flags("egg white; Keflex -> rash") == []
