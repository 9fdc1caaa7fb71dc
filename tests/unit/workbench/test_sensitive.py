import pytest

from terminology.starter import starter_tagger
from translation.drafts.sensitive import topics_of


@pytest.mark.parametrize(
    ("english", "topics"),
    [
        ("HIV infection, on Biktarvy", ["hiv"]),
        ("Anti-HIV was negative.", ["hiv"]),
        ("Secondary syphilis", ["hiv"]),
        ("She wears hearing aids.", []),
        ("Schizophrenia, stable", ["psychiatric"]),
        ("History of depression and a suicide attempt", ["psychiatric"]),
        ("Bipolar I disorder", ["psychiatric"]),
        ("Psychiatry OPD on 3/4", ["psychiatric"]),
        ("He denied suicidal ideation.", []),
        ("ECG showed ST depression in V4.", []),
        ("Respiratory depression was noted.", []),
        ("Left bipolar hemiarthroplasty", []),
        ("G2P1, pregnancy at 9 weeks", ["pregnancy"]),
        ("s/p artificial abortion", ["pregnancy"]),
        ("Avoid pregnancy for 6 months.", []),
        ("She is not pregnant.", []),
        ("Adenocarcinoma of the lung, cT2N1M0", ["cancer"]),
        ("Liver tumor, r/o HCC", ["cancer"]),
        ("Biopsy showed no malignancy.", []),
        ("No fever, but CT showed liver metastases.", ["cancer"]),
        ("Her mother died of breast cancer.", []),
        ("Malignant hypertension", []),
        ("Rib fracture due to domestic violence", ["abuse"]),
        ("Heroin addiction with HIV", ["hiv", "abuse"]),
        ("Community-acquired pneumonia", []),
    ],
)
def test_what_a_family_may_not_know(english, topics):
    assert topics_of(starter_tagger().tag(english), "") == topics


@pytest.mark.parametrize(("chinese", "topics"), [("肝癌", ["cancer"]), ("慢性病追蹤", [])])
def test_the_chinese_may_say_what_the_english_does_not(chinese, topics):
    assert topics_of(starter_tagger().tag("Liver mass"), chinese) == topics
