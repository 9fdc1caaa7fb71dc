import pytest

from language import rules
from language.rules.base import DIGITS, LONG_DIGITS
from language.starter import starter_pairs
from terminology.starter import starter_tagger


def slots(text, context=""):
    return [
        (slot.text, slot.slot_class, slot.chinese)
        for slot in starter_tagger().tag(text, context).slots
    ]


def marked(example):
    """An example is a sentence with its slot in square brackets."""
    start, end = example.index("["), example.index("]") - 1
    tagged = starter_tagger().tag(example.replace("[", "").replace("]", ""))
    slot = next((slot for slot in tagged.slots if (slot.start, slot.end) == (start, end)), None)
    assert slot, tagged.slots
    return slot, [flag for flag in tagged.flags if flag.source_span == (start, end)]


DATES = {
    "on [2014/1/21]": "2014年1月21日",
    "on [2014-01-21]": "2014年1月21日",
    "on [2014.1.21]": "2014年1月21日",
    "on [２０１４／１／２１]": "2014年1月21日",
    "on [20140121]": "2014年1月21日",
    "on [99/03/05]": "民國99年3月5日",
    "seen [104.3.5] here": "民國104年3月5日",
    "on [1040305]": "民國104年3月5日",
    "[ROC 20/3/5]": "民國20年3月5日",
    "[民國99年3月5日]": "民國99年3月5日",
    "on [12/25/2014]": "2014年12月25日",
    "on [25/12/2014]": "2014年12月25日",
    "on [05/05/2014]": "2014年5月5日",
    "on [03/05/2014] and 25/05/2014": "2014年5月3日",
    "on [Jan. 5, 2014]": "2014年1月5日",
    "on [5-Jan-2014]": "2014年1月5日",
    "the [5th of May]": "5月5日",
    "in [Mar 2014]": "2014年3月",
    "in [2014/03]": "2014年3月",
    "in [99/03]": "民國99年3月",
    "in [May]": "五月",
    "since [2008]": "2008年",
    "on [3/12]": "3月12日",
    "on [3-15].": "3月15日",
    "Muscle power was 4/5 on [3/5].": "3月5日",
    "Lymph node dissection was done [3/12].": "3月12日",
    "[1/5~1/8]": "1月5日至1月8日",
    "on [1/5-8]": "1月5日至8日",
    "[2014/01/05-2014/01/08]": "2014年1月5日至2014年1月8日",
    "at [14:05]": "14:05",
    "at [3 AM]": "凌晨3點",
    "at [10:30 pm]": "晚上10:30",
    "at [8 o'clock in the evening]": "晚上8點",
}


@pytest.mark.parametrize(("example", "chinese"), DATES.items())
def test_dates(example, chinese):
    slot, flags = marked(example)
    assert (slot.slot_class, slot.chinese, flags) == ("DATE", chinese, [])


@pytest.mark.parametrize(
    ("example", "slot_class", "mentioned"),
    [
        ("on [03/05/2014]", "DATE", "2014年5月3日"),
        ("on [10/03/05]", "DATE", "2010年3月5日"),
        ("cough for [3/7]", "NUMBER", "3月7日"),
        ("on [2014/2/30]", "DATE", "no such day"),
        ("Fever developed [3/4].", "DATE", "score"),
        ("The right arm was [3/5].", "NUMBER", "3月5日"),
        ("metastatic carcinoma ([5/27])", "NUMBER", "5月27日"),
    ],
)
def test_a_date_that_cannot_be_told_is_flagged(example, slot_class, mentioned):
    slot, (flag,) = marked(example)
    assert (slot.slot_class, flag.check) == (slot_class, "ambiguous_date")
    assert mentioned in flag.message


NUMBERS = {
    "[1/2 tab]": "1/2顆",
    "on [1/2#] HS": "1/2顆",
    "on [1/2] NS": "1/2",
    "BP [120/80]": "120/80",
    "muscle power [4/5]": "4/5",
    "[3/12] lymph nodes": "3/12",
    "[3/12] LN": "3/12",
    "lymph nodes ([2/15])": "2/15",
    "AST/ALT [11/12]": "11/12",
    "lower [1/3] of the esophagus": "1/3",
    "T/P/R [36.5/80/18]": "36.5/80/18",
    "ANA [1:40]": "1:40",
    "WBC of [2000]": "2000",
    "in [2000 ml]": "2000 ml",
    "he may [5]": "5",
    "[3] of 24 nodes": "3",
    "[1#]QD": "1顆",
    "[1 1/2 tabs]": "1 1/2顆",
    "[half a tablet]": "半顆",
    "[two and a half years]": "兩年半",
    "[twenty-one days]": "二十一天",
    "[one hundred and five days]": "一百零五天",
    "Ca [9.0] Mg 2.1": "9.0",
    "BP [146/52] HR = 113": "146/52",
    "[two] #2-0 sutures": "兩",
    "[2 puffs]": "2噴",
    "[1 tab/day]": "每日1顆",
    "[5 mg/kg/day]": "5 mg/kg/day",
    "Lasix[40mg]": "40mg",
    "[.5 mg]": "0.5 mg",
    "[5mg-10mg]": "5mg-10mg",
    "[<0.01 ng/mL]": "<0.01 ng/mL",
    "[>=5 cm]": "≥5公分",
    "BE [-3.2]": "-3.2",
    "Hb:[10.3]": "10.3",
    "Hb[10.3]": "10.3",
    "HbA1c[7.2%]": "7.2%",
    "[12.3 x 10^3/uL]": "12.3 x 10^3/uL",
    "[12,300/mm3]": "12,300/mm3",
    "[2x3x4cm]": "2x3x4公分",
    "[70 kg]": "70公斤",
    "[25 kg/m2]": "25 kg/m2",
    "birth weight [2900 g]": "2900公克",
    "Cefazolin [2 g]": "2 g",
    "[38.5'C]": "38.5°C",
    "HR [110/min]": "每分鐘110次",
    "for [3 to 5 days]": "3至5天",
    "rose from [4] to 11 ng/mL": "4",
    "[70-year-old]": "70歲",
    "[70y/o]": "70歲",
    "[3-month-old]": "3個月大",
    "[1-year-8-month-old]": "1歲8個月",
    "[74M], ESRD": "74歲男性",
    "[POD#3]": "術後第3天",
    "the [third postoperative day]": "術後第三天",
    "[1.]Hypertension 2.DM": "1.",
    "[stage IIIA]": "第IIIA期",
    "[grade 2-3]": "第2-3級",
    "NYHA [IV]": "IV",
    "[ypT2N1aM0]": "ypT2N1aM0",
    "[E3VTM5]": "E3VTM5",
    "[T2]-weighted image of the spine": "T2",
}


@pytest.mark.parametrize(("example", "chinese"), NUMBERS.items())
def test_numbers(example, chinese):
    slot, flags = marked(example)
    assert (slot.slot_class, slot.chinese, flags) == ("NUMBER", chinese, [])


@pytest.mark.parametrize(
    ("example", "slot_class", "chinese"),
    [
        ("[QW135]", "FREQUENCY", "每週一、三、五"),
        ("[QW(2,4,7)]", "FREQUENCY", "每週二、四、日"),
        ("[Q8H]", "FREQUENCY", "每8小時一次"),
        ("[q 18 hours]", "FREQUENCY", "每18小時一次"),
        ("[q10hprn]", "FREQUENCY", "需要時每10小時一次"),
        ("[b.i.d.]", "FREQUENCY", "每日兩次"),
        ("[t.i.d]", "FREQUENCY", "每日三次"),
        ("[prn]", "FREQUENCY", "需要時"),
        ("[5-6 times per day]", "FREQUENCY", "每日5-6次"),
        ("[po]", "ROUTE", "口服"),
        ("[IV] Lasix", "ROUTE", "靜脈注射"),
        ("[She] left", "PRONOUN", "她"),
        ("[L4-5] fusion", "BODY", "第4-5腰椎"),
        ("[UTIs]", "DIAGNOSIS", "泌尿道感染"),
        ("[ALL] relapsed", "DIAGNOSIS", "急性淋巴性白血病"),
        ("[type 2 diabetes] for years", "DIAGNOSIS", "第2型糖尿病"),
        ("[Fever] subsided", "DIAGNOSIS", "發燒"),
        ("[hepatitis] a year ago", "DIAGNOSIS", "肝炎"),
        ("[LASIX]", "DRUG", "LASIX"),
    ],
)
def test_orders_pronouns_and_terms(example, slot_class, chinese):
    slot, _flags = marked(example)
    assert (slot.slot_class, slot.chinese) == (slot_class, chinese)


@pytest.mark.parametrize(
    "text",
    [
        "all as tips",
        "IT WAS ALL DONE AS PLANNED",
        "on the other hand",
        "they came back home",
        "foster care",
        "asprin and warfarine",
        "no one",
    ],
)
def test_ordinary_words_and_misspelt_drugs_are_no_slots(text):
    assert slots(text) == []


def test_a_gene_is_not_the_kidney_test_that_differs_in_case():
    assert not any("過濾" in chinese for _, _, chinese in slots("EGFR was tested"))


@pytest.mark.parametrize(
    ("example", "chinese", "other"),
    [
        ("[PE] showed tenderness.", "身體檢查", "肺栓塞"),
        ("CTA showed [PE].", "肺栓塞", "身體檢查"),
        ("lung [Ca]", "癌", "鈣"),
        ("[Ca] 9.1 mg/dL", "鈣", "癌"),
        ("sent to our [ER]", "急診", "雌激素受體"),
        ("[ER](+), HER2(-)", "雌激素受體", "急診"),
        ("[PD] with tremor, on Madopar", "巴金森氏症", "腹膜透析"),
        ("under [GA]", "全身麻醉", "懷孕週數"),
        ("CAG showed [LAD] 90% stenosis", "左前降支", "淋巴結腫大"),
        ("CT showed cervical [LAD]", "淋巴結腫大", "左前降支"),
    ],
)
def test_an_abbreviation_is_read_from_its_sentence_and_nobody_is_asked(example, chinese, other):
    slot, flags = marked(example)
    assert (slot.chinese, slot.by_context, flags) == (chinese, True, [])
    assert other in [reading.chinese for reading in slot.other_readings]


def test_the_summary_decides_what_the_sentence_leaves_open():
    alone = starter_tagger().tag("MS since 2010.").slots[0]
    assert (alone.chinese, alone.by_context) == ("二尖瓣狹窄", False)
    context = "Optic neuritis relapsed, with demyelinating lesions."
    assert slots("MS since 2010.", context)[0][2] == "多發性硬化症"


def test_dictionary_words_take_the_reading_that_the_flag_names():
    tagger, text = starter_tagger(), "SpO2 was 95% on RA at follow-up"
    tagged = tagger.tag(text)
    words = {word.text: word.chinese for word in tagger.lexicon.words(tagged.units, text)}
    assert words["RA"] == tagged.flags[0].params["reading"] == "室內空氣"
    assert words["follow-up"] == "追蹤"


def test_skipping_rules_by_the_next_token_changes_nothing(monkeypatch):
    examples = [text.replace("[", "").replace("]", "") for text in (*DATES, *NUMBERS)]
    texts = examples + [pair.en for pair in starter_pairs()][::3]
    quick = list(map(slots, texts))
    every = {
        trigger: [each for each in rules._IN_ORDER if trigger in each.triggers]
        for trigger in rules._TRIGGERS
    }
    every[DIGITS] = every[LONG_DIGITS] = [
        each for each in rules._IN_ORDER if {DIGITS, LONG_DIGITS} & set(each.triggers)
    ]
    monkeypatch.setattr(rules, "_rules_for", lambda trigger, following: every[trigger])
    assert list(map(slots, texts)) == quick
