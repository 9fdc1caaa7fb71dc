"""A sentence shared with the scoring text would flatter the scores; a corpus's is not ours."""

import gzip
import json
import re

import pytest

from language.starter import starter_pairs
from tests.support import shared_data

SENTENCE_END = re.compile(r"(?<!Dr\.)(?<!Mr\.)(?<!Ms\.)(?<=[.?!])\s+|\n|(?<=[A-Z]):")


def wording(sentence):
    """Case, punctuation and the values of numbers make no new sentence."""
    return tuple(re.findall(r"[a-z]+|0", re.sub(r"\d+(\.\d+)?", "0", sentence.lower())))


@pytest.fixture(scope="module")
def pack():
    return {wording(pair.en): pair.en for pair in starter_pairs()}


def test_a_copy_is_known_through_small_changes():
    assert wording("Fever up to 38.5, for 3 days.") == wording("fever up to 39 for 2 days")
    assert wording("Fever for 3 days.") != wording("Cough for 3 days.")


@pytest.mark.parametrize("name", ["dev", "real-dev", "safety", "orders"])
def test_no_scoring_sentence_is_in_the_pack(pack, name):
    lines = shared_data(f"eval/{name}.jsonl").read_text("utf-8").splitlines()
    scored = {wording(json.loads(line)["en"]) for line in lines}
    assert [pack[each] for each in scored & pack.keys()] == []


def test_no_sentence_of_a_real_summary_is_in_the_pack(pack):
    with gzip.open(shared_data("corpora/mtsamples.jsonl.gz"), "rt", encoding="utf-8") as lines:
        texts = [row["text"] for row in map(json.loads, lines) if "discharge" in row["kind"]]
    real = {wording(sentence) for text in texts for sentence in SENTENCE_END.split(text)}
    assert real
    assert [pack[each] for each in real & pack.keys()] == []
