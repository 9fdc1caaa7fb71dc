"""Forms that are easily misread."""

import pytest

from terminology.starter import starter_tagger


def read(text, context=""):
    analysis = starter_tagger().tag(text, context)
    return [slot.chinese for slot in analysis.slots], [flag.check for flag in analysis.flags]


@pytest.mark.parametrize(
    ("text", "chinese"),
    [
        ("Concor 1,25 mg", ["Concor", "1.25 mg"]),
        ("Xanax .25 mg", ["Xanax", "0.25 mg"]),
        ("give 2 mg IN now", ["2 mg", "鼻內給藥"]),
        ("give 50 mg IT today", ["50 mg", "鞘內注射"]),
        ("give 2 mg in water", ["2 mg"]),
        ("4 units sub q 15 minutes later", ["4單位", "皮下注射", "15分鐘"]),
        ("Takepron OD 1# QD", ["Takepron OD", "1顆", "每日一次"]),
        ("Aricept OD 5 mg", ["Aricept OD", "5 mg"]),
        ("for 2/52", ["2週"]),
        ("scheduled for 4/7", ["4月7日"]),
        ("Gender: F", ["性別：女"]),
        ("Bed No. 12", ["床號", "12"]),
        ("Page 1/2", ["1/2"]),
        ("glucose 180 H", ["葡萄糖", "180 H"]),
        ("for 24 H", ["24小時"]),
        ("walked 150 feet", ["150英尺"]),
        ("a line was placed", []),
        ("stepped on a nail", []),
        ("RLL pneumonia", ["右下肺葉", "肺炎"]),
        ("BT > 38", ["體溫", ">38"]),
        ("at our pediatric ER", ["急診"]),
        ("Vit. K 10 mg", ["維生素K", "10 mg"]),
        ("RCA-d", ["右冠狀動脈遠段"]),
        ("seen by Dr. Wu Mei-Ling today", ["Wu Mei-Ling醫師"]),
        ("at Mrs. Ito's request", ["Ito女士的"]),
        ("on 11/23/98", ["1998年11月23日"]),
        ("on the twenty-first day", ["第二十一天"]),
        ("Send him to ER", ["急診"]),
        ("BT 37.1, PR 88", ["體溫", "37.1", "脈搏速率", "88"]),
    ],
)
def test_what_is_plain_is_read_with_no_flag(text, chinese):
    assert read(text) == (chinese, [])


@pytest.mark.parametrize(
    ("text", "check"),
    [
        ("Augmentin for 5/7", "ambiguous_date"),
        ("in week 1,5 mg", "ambiguous_number"),
        ("Norvasc 5 mg OD", "ambiguous_abbreviation"),
    ],
)
def test_what_could_be_read_two_ways_is_flagged(text, check):
    assert read(text)[1] == [check]


@pytest.mark.parametrize(
    ("context", "chinese", "flags"),
    [
        ("", "2024年4月5日", ["ambiguous_date"]),
        ("Admitted 28/04/2024.", "2024年5月4日", []),
        ("Admitted 03/28/24.", "2024年4月5日", []),
        ("Admitted 2024-06-10.", "2024年4月5日", ["ambiguous_date"]),
        ("Seen on 28/04/2024 and 04/29/2024.", "2024年4月5日", ["ambiguous_date"]),
    ],
)
def test_the_summary_s_dates_settle_the_order_of_day_and_month(context, chinese, flags):
    assert read("Return on 04/05/2024.", context) == ([chinese], flags)


def test_a_date_is_settled_by_lying_near_the_stay():
    assert read("Return on 03/11/2024.", "出院日期：113/10/28") == (["2024年11月3日"], [])


def test_a_date_with_no_year_follows_the_summary_s_order():
    assert read("Return on 04/05.", "Admitted 28/04/2024.")[0] == ["5月4日"]
