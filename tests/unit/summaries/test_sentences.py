import pytest

from summaries.sentences import split_sentences

CASES = [
    "1.Hypertension",
    "入院：1.Pneumonia, RLL",
    "HEENT: conj. not pale",
    "1. Hypertension.|2. Gout.",
    "1.Hypertension|2.Gout|3.Asthma",
    "1. Diabetes type 2.|He takes metformin.",
    "She has history of 1. gout, 2. asthma, 3. Old stroke.|She came to our ER.",
    "Aspirin 1# q.d. was given.",
    "Aspirin 1# q.d.|He felt better.",
    "Keflex 500 mg q.i.d.|Fever subsided.",
    "Take 1 tab. p.o. b.i.d. PC for 3 days.",
    "We gave i.v. Lasix twice.",
    "Dr. Wang and Dr.Lin saw her.|Prof. J. Chen agreed.",
    "Colon cancer s/p colectomy.|Hb:10.3, PT、PTT normal.",
    "Culture grew E. coli and S. Aureus.",
    "He has hepatitis B.|Entecavir was given.",
    "He came on Oct. 17.|CT was done.",
    "It began in 2010.|Then it recurred.",
    "Fever was noted.|he came back.",
    "Lt. MCA infarct vs. Todd paralysis.",
    "He has AS and MS.|Echo was arranged.",
    "Pneumonia? was the question (see film. Not clear).|No fever.",
    "Write to ward.Nine@example.org or see www.Example.org today.",
    "Ｆｅｖｅｒ　ｗａｓ　ｎｏｔｅｄ．|Ｈｅ　ｃａｍｅ．",
]


@pytest.mark.parametrize("case", CASES)
def test_sentences_end_where_a_reader_would_end_them(case):
    assert split_sentences(case.replace("|", " ")) == case.split("|")


@pytest.mark.parametrize(
    "case",
    [
        "Fever was noted.|He came to our ER.",
        "It was done on 2010/1/5.|The wound healed.",
        "EF was 35%.|CXR was clear.",
        "He took 中藥 for years。|No benefit was seen.",
        "Pain improved.|病人要求出院。|He left.",
    ],
)
def test_a_missing_space_after_a_full_stop_still_ends_the_sentence(case):
    assert split_sentences(case.replace("|", "")) == case.split("|")


def test_a_very_long_run_of_dots_is_one_word():
    first = f"See {'.' * 150_000} below."
    assert split_sentences(f"{first} He left.") == [first, "He left."]


def test_a_very_long_line_is_cut_at_every_sentence():
    assert split_sentences("He slept well. " * 1000) == ["He slept well."] * 1000
