import textwrap
from itertools import groupby, islice

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from core.text import clean_text
from language.starter import starter_pairs
from summaries.sections import BY_TITLE, KINDS, fold_title
from summaries.splitting import split_summary


def sentences(text):
    return [block.written for section in split_summary(text) for block in section.blocks]


def keys(text):
    return [section.key for section in split_summary(text)]


@pytest.mark.parametrize(
    "heading",
    [
        "Brief History",
        "BRIEF  HISTORY:",
        "3. Brief history :",
        "IV. History of Present Illness",
        "(14)病  史",
        "（１４）病　史：",
        "五、病史",
        "【病史】",
        "病史 (Brief History):",
        "[Present Illness]",
        "## Brief History",
        "**Brief History:**",
        "==== Brief History ====",
    ],
)
def test_a_heading_is_known_however_it_is_numbered_or_spaced(heading):
    _, section = split_summary(f"Chief Complaint:\nCough.\n\n{heading}\nHe has gout.")
    assert (section.key, section.heading, section.chinese_title) == ("history", heading, "病史")
    assert [sentence.text for sentence in section.sentences] == ["He has gout."]


def test_no_title_belongs_to_two_sections():
    for kind in KINDS:
        titles = [kind.english, kind.chinese, *kind.aliases.split("|"), *kind.labels.split("|")]
        assert {BY_TITLE[fold_title(title)] for title in titles if title} == {kind}


def test_text_may_follow_its_heading_on_the_line():
    text = "主訴：Cough for 2 days.\nHospital course: It settled."
    assert keys(text) == ["chief_complaint", "course"]
    assert sentences(text) == ["Cough for 2 days.", "It settled."]


def test_unknown_sections_and_the_letterhead_are_kept():
    text = "Ward 7A\n(1)主訴\nCough.\n(2)安寧照護:\nDiscussed.\n\nNursing Notes:\nSlept well."
    assert [(s.key, s.english_title, s.chinese_title) for s in split_summary(text)] == [
        ("", "", ""),
        ("chief_complaint", "Chief Complaint", "主訴"),
        ("", "", "安寧照護"),
        ("", "Nursing Notes", ""),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "Biopsy was done.\nPathology: benign.",
        "She recovered without\ncomplications.",
        "She recovered with no further\ncomplications\nand went home.",
        "Results follow.\n\nWBC: 9800",
        "Problems:\n1. Gout\n2. Surgery",
        "CHEST PAIN",
        "Two problems arose.\n\nPE: treated with heparin.",
    ],
)
def test_lines_that_only_resemble_headings_stay_text(body):
    assert keys(f"Course and Treatment:\n{body}") == ["course"]


@pytest.mark.parametrize(
    ("wrapped", "mended"),
    [
        ("There was no\nPneumocystis infection.", ["There was no Pneumocystis infection."]),
        ("He was given Lasix 40\nmg daily.", ["He was given Lasix 40 mg daily."]),
        ("She saw Dr.\nWang today.", ["She saw Dr. Wang today."]),
        ("It grew E.\ncoli again.", ["It grew E. coli again."]),
        ("Regular follow-\nup was advised.", ["Regular follow-up was advised."]),
        ("Call if glucose >\n300 mg/dL.", ["Call if glucose > 300 mg/dL."]),
        ("Call if glucose\n> 300 mg/dL.", ["Call if glucose > 300 mg/dL."]),
        ("The scan showed no\n\f\nMetastasis.", ["The scan showed no Metastasis."]),
        ("She had no\n\nPage 1 of 2\n\nfever.", ["She had no fever."]),
        ("There was no sign of\n\nbleeding.", ["There was no sign of bleeding."]),
        ("See page 2 for the list.", ["See page 2 for the list."]),
        ("Fever fell to\n37. He went home.", ["Fever fell to 37.", "He went home."]),
        ("1. Gout with\r\n   tophi\r\n2. Asthma", ["1. Gout with tophi", "2. Asthma"]),
    ],
)
def test_lines_wrapped_mid_sentence_are_mended(wrapped, mended):
    assert sentences(wrapped) == mended


@pytest.mark.parametrize(
    "lines",
    [
        "aspirin 100 mg qd\nmetformin 500 mg bid\nsenna 2# hs",
        "WBC 9800, Hb:10.3, PLT 150k\nNa 135, K 4.1\npH 7.35",
        "Hypertension\nGout\nOld stroke",
        "- gout\n- asthma",
        "Smoking: no\nAlcohol: no",
        "Hydronephrosis, left\nRenal stone, right",
    ],
)
def test_lists_and_laboratory_runs_stay_lines(lines):
    assert sentences(lines) == lines.split("\n")


def test_a_sentence_knows_whether_it_starts_a_line():
    (section,) = split_summary("He came. He left.\nShe stayed.")
    assert [sentence.starts_line for sentence in section.sentences] == [True, False, True]


def test_starter_prose_survives_being_run_together_and_wrapped():
    wanted = found = 0
    sections = groupby(starter_pairs(), lambda pair: (pair.doc, pair.section))
    for (_, section), pairs in islice(sections, 0, None, 5):
        prose = [pair.en for pair in pairs]
        if all(text.endswith(".") and not text[0].isdigit() for text in prose):
            page = textwrap.fill(" ".join(prose), 72, break_on_hyphens=False)
            wanted += len(prose)
            found += len(set(prose) & set(sentences(f"{section}:\n{page}")))
    assert found / wanted > 0.99


FRAGMENTS = st.sampled_from(
    [*"\n\n\n  .:()。，：\t\x0c\u3000-#?", "Chief Complaint", "(14)病  史",
     "1.", "2.", "q.d.", "Dr.", "s/p", "Hb:10.3", "PT、PTT", "He was", "of", "中藥", "Ｆｅｖｅｒ．",
     "【其他】", "NOTES", "follow-", "5 mg", "...", '"', "|", "☐", "☑",
     "出院用藥", "Instructions:", "Lasix"]
)  # fmt: skip
TEXTS = st.lists(FRAGMENTS | st.text(max_size=4).map(clean_text), max_size=40).map("".join)


def ink(text):
    return "".join(filter(str.isalnum, text))


@seed(3)
@settings(max_examples=400, deadline=None, database=None)
@given(TEXTS)
def test_no_letter_or_digit_is_lost(text):
    kept = ""
    for section in split_summary(text):
        kept += section.heading + "".join(block.written for block in section.blocks)
    assert ink(kept) == ink(text)
