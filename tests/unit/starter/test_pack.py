"""The starter pack trains the built-in engine, so a slip in it is a slip in every draft."""

import csv
import re
from collections import Counter
from itertools import groupby

import pytest

from language import DATA
from language.slots import SlotClass
from language.starter import STARTER_DIR, starter_pairs, starter_patterns, starter_terms
from language.taiwan_wording import find_simplified
from patterns import notation
from summaries.splitting import split_summary

PAIRS = list(starter_pairs())
TERMS = list(starter_terms())
PATTERNS = list(starter_patterns())
# Digits inside a name, as in HbA1c, SpO2 or 3VD, may be spelt out.
NUMBER = re.compile(r"(?<![A-Za-z\d.])(?<![A-Za-z]-)\d+(?:\.\d+)?(?!\d|VD)")
HEADERS = {
    "terms": ["english", "class", "chinese", "note"],
    "patterns": ["english", "chinese"],
    "misspellings": ["wrong", "right"],
}


def read_table(path):
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def lost_numbers(english, chinese):
    kept = Counter(map(float, re.findall(r"\d+(?:\.\d+)?", chinese)))
    return list(Counter(map(float, NUMBER.findall(english))) - kept)


def test_pairs_have_every_field_filled():
    assert len(PAIRS) > 9000
    assert [p for p in PAIRS if not all(field and field == field.strip() for field in p)] == []


def test_each_summary_is_one_run_of_lines():
    assert repeated(doc for doc, _ in groupby(pair.doc for pair in PAIRS)) == []


def test_sections_are_ones_that_the_splitter_knows():
    headings = {pair.section for pair in PAIRS}
    assert [h for h in headings if not split_summary(f"{h}:\nFever.")[0].key] == []


def test_no_sentence_is_repeated():
    assert repeated(pair.en.lower() for pair in PAIRS) == []


def test_chinese_is_traditional():
    texts = [pair.zh for pair in PAIRS] + [row["chinese"] for row in TERMS + PATTERNS]
    characters = "".join(set("".join(texts)))
    assert [found.found for found in find_simplified(characters)] == []


def test_a_changed_or_dropped_number_is_noticed():
    assert lost_numbers("from 2.5 mg to 5 mg on 03/05", "3月5日由25 mg改為5 mg") == [2.5]


def test_every_number_reaches_the_chinese():
    assert [(p.en, p.zh) for p in PAIRS if lost_numbers(p.en, p.zh)] == []


@pytest.mark.parametrize("path", sorted(STARTER_DIR.glob("*.tsv")), ids=lambda path: path.name)
def test_tables_have_their_columns_and_no_repeated_row(path):
    header, *rows = read_table(path)
    assert header == HEADERS[path.name.split("-")[0]]
    assert [row for row in rows if len(row) != len(header) or not row[0]] == []
    assert repeated(tuple(row[:3]) for row in rows) == []


def test_terms_have_a_class_and_only_drugs_lack_chinese():
    assert {row["class"] for row in TERMS} <= set(SlotClass)
    assert [row for row in TERMS if not row["chinese"] and row["class"] != SlotClass.DRUG] == []


def test_every_reading_that_has_context_cues_is_still_a_term():
    _, *rows = read_table(DATA / "abbreviation-cues.tsv")
    readings = {row["chinese"] or row["english"] for row in TERMS}
    assert [reading for reading, _cues in rows if reading not in readings] == []


def test_patterns_are_well_formed_and_distinct():
    keys = [notation.parse(row["english"], row["chinese"]).key for row in PATTERNS]
    assert keys
    assert repeated(keys) == []


def test_a_misspelling_is_no_term_and_is_never_mended_into_a_drug():
    _, *rows = read_table(STARTER_DIR / "misspellings-english.tsv")
    known = {row["english"].lower() for row in TERMS}
    drugs = {row["english"].lower() for row in TERMS if row["class"] == SlotClass.DRUG}
    assert [wrong for wrong, _ in rows if wrong in known] == []
    assert [right for _, right in rows if right in drugs] == []
