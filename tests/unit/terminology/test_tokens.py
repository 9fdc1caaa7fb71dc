import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from language.tokens import fold, token_texts, tokenize
from terminology.starter import starter_tagger

PIECES = (
    "0 1 2 5 12 31 99 104 2014 1.5 1,000 ５ ٣ ² ½ / - . : ~ # % + < = x ( ) , ' ° 、 。 年 月 民國 "
    "mg tab cm days old year y/o May Jan on of to stage IV Q H QW am C L4 POD one half every "
    "Hb PE fever no left s/p b.i.d. Dr. İ ß é 😀 \u200b"
)
CHART_TEXT = st.lists(
    st.sampled_from([*PIECES.split(), *[" "] * 25, "\n", "\u3000"]), max_size=14
).map("".join)
ANY_TEXT = CHART_TEXT | st.text(max_size=40)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("1.Hypertension", "1 . Hypertension"),
        ("1# q.d., s/p op.", "1 # q.d. , s/p op ."),
        ("Dr. Lin", "Dr. Lin"),
        ("Hb:10.3", "Hb : 10.3"),
        ("PT、PTT", "PT 、 PTT"),
        ("stable.He left", "stable . He left"),
        ("took中藥for HbA1c", "took 中藥 for HbA1c"),
        ("ＢＰ：１２０", "BP : 120"),
        ("can’t", "can't"),
        ("12,300, 4.5->3", "12,300 , 4.5 -> 3"),
    ],
)
def test_chart_text(text, tokens):
    assert [token.text for token in tokenize(text)] == tokens.split()


def assert_covers(text, spans):
    position = 0
    for start, end in spans:
        assert position <= start < end
        assert not text[position:start].strip()
        position = end
    assert not text[position:].strip()


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(ANY_TEXT)
def test_tokens_map_back_and_lose_nothing(text):
    tokens = tokenize(text)
    assert_covers(text, [(token.start, token.end) for token in tokens])
    assert [token.text for token in tokens] == token_texts(fold(text))
    assert all(token.text == fold(text[token.start : token.end]) for token in tokens)


@seed(2)
@settings(max_examples=800, deadline=None, database=None)
@given(ANY_TEXT)
def test_units_map_back_and_every_number_survives_in_a_slot(text):
    tagged = starter_tagger().tag(text)
    assert_covers(text, [(unit.start, unit.end) for unit in tagged.units])
    assert not any(re.search(r"\d", unit.key) for unit in tagged.units)
    assert tagged.keys == [unit.key for unit in tagged.units]
    for slot in tagged.slots:
        assert slot.text == text[slot.start : slot.end]
        assert slot.chinese
        if slot.slot_class == "NUMBER" and "cm" not in slot.text.lower():
            assert re.findall(r"\d+", slot.chinese) == re.findall(r"\d+", fold(slot.text))
