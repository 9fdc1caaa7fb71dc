import pytest

from summaries.identifiers import find_identifiers, mask_identifiers


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Mr. Wang came.", "Mr. [name] came."),
        ("Seen by Dr.Lin and 陳大文醫師.", "Seen by Dr.[name] and [name]醫師."),
        ("Her son Chen Chih-Ming agreed.", "Her son [name] agreed."),
        ("Mei-Ling Huang signed.", "[name] signed."),
        ("Her son (林志強) signed.", "Her son ([name]) signed."),
        ("姓名：歐陽美玲", "姓名：[name]"),
        ("ID A123456789, ARC FA12345678", "ID [id], ARC [id]"),
        ("Ａ１２３４５６７８９", "[id]"),
        ("Chart No. 00123, also 7654321.", "Chart No. [chart], also [chart]."),
        ("Call 0912-345-678 or (02)2345-6789#12.", "Call [phone] or [phone]."),
        ("Call 0987.654.329 by 08/15/2007.", "Call [phone] by [date]."),
        ("Mail kin@example.org.", "Mail [email]."),
        ("Lives at 臺北市中正區仁愛路1段5號.", "Lives at [address]."),
        ("On 2010/1/11, 99/03/05 and 3/5/2010.", "On [date], [date] and [date]."),
        ("From 1/22 to Oct. 17, 2019.", "From [date] to [date]."),
        ("Since 民國99年3月5日 and 5 March 2010.", "Since [date] and [date]."),
    ],
)
def test_identifiers_are_masked(text, masked):
    assert mask_identifiers(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "BP 120/80, muscle power 4/5, 3/12 lymph nodes, 1/2 tab.",
        "HBV DNA 1234567 IU/mL, PLT 150000, Hb 10.3.",
        "He has 高血壓 and Parkinson disease; MR angiography was done.",
        "pT3N1bM0, E4V4M6, L4-5, 5-FU.",
        "已會診新陳代謝科醫師。",
    ],
)
def test_clinical_content_is_left_alone(text):
    assert find_identifiers(text) == []


def test_a_known_name_is_masked_in_part_and_without_a_title():
    text = "SMITH said that John, of bed 12, and 小明 saw file X-4471."
    known = ["John Smith", "王小明", "X-4471", "12", ""]
    assert mask_identifiers(text, known) == (
        "[name] said that [name], of bed 12, and [name] saw file [chart]."
    )
