import random

import numpy as np
import pytest

from language.syntax.clauses import parse
from language.syntax.kinds import listed_kinds
from terminology.starter import starter_tagger
from translation.smt.masked.order_features import TABLE_SIZE
from translation.smt.masked.word_order import MARK, WordOrder
from translation.smt.masked.words import source_words

# Swaps whatever the parse lets it swap.
RESTLESS = WordOrder(np.ones(TABLE_SIZE, np.float32))


def arranged(order, sentence):
    words = source_words(starter_tagger().tag(sentence))
    placed = order.arrange([word.token for word in words])
    return " ".join(sentence[words[at].start : words[at].end] for at, _token in placed)


@pytest.mark.parametrize(
    ("sentence", "together"),
    [
        (
            "TPN was used because of oral ulcers and diarrhea.",
            "because of oral ulcers and diarrhea",
        ),
        ("He had pain over the left knee on 2020/1/2.", "over left knee"),
        ("Aspirin 100 mg QD was given for stroke.", "Aspirin 100 mg QD"),
        ("Hb dropped from 11.2 to 7.4 after surgery.", "from 11.2 to 7.4"),
        ("No fever or cough was noted during admission.", "No was noted fever or cough"),
        ("She could not stand up after the fall.", "could not stand up"),
        ("Her son was in hospital for asthma.", "was in hospital"),
        ("He was told not to drive.", "not to drive"),
        ("It hurt when he stood or coughed.", "or coughed when"),
        ("He had fever 10 days before admission.", "admission before 10 days"),
        ("He was unable to sit or walk.", "was unable to sit"),
        ("A pump was used to avoid overdose.", "to avoid overdose"),
        ("Fever up to 39°C was noted.", "Fever up to 39°C"),
    ],
)
def test_no_model_can_part_what_belongs_together(sentence, together):
    assert together in arranged(RESTLESS, sentence)


def test_nothing_crosses_from_one_clause_to_another():
    first, second = arranged(RESTLESS, "CT was done today and aspirin was held on 1/2.").split(
        "and"
    )
    assert sorted(first.split()) == ["CT", "done", "today", "was"]
    assert "1/2" in second


def test_a_second_command_keeps_its_own_time():
    assert (
        "15" in arranged(RESTLESS, "Take sugar and check again after 15 minutes.").split("and")[1]
    )


def test_the_and_of_a_list_is_told_from_the_and_of_two_clauses():
    tokens = ["had", "rash", "and", "itch", ",", "and", "was", "admitted"]
    ands = [token for _at, token in RESTLESS.arrange(tokens) if token.startswith("and")]
    assert ands == [f"and{MARK}", "and"]


def test_the_order_is_learned_from_alignments():
    tokens = ["@SURGERY", "was", "performed", "on", "@DATE_day"]
    order = WordOrder.learn([parse(tokens)] * 20, [((0, 4), (2, 2), (2, 3), (3, 0), (4, 1))] * 20)
    moved = [word.token for word in order.arrange(tokens)]
    assert moved == [f"on{MARK}", "@DATE_day", "was", "performed", "@SURGERY"]


def test_any_string_of_words_is_parsed_without_losing_one():
    vocabulary = [word for listed in listed_kinds() for word in listed.split("_")]
    frequent = ["@DRUG", "@NUMBER_duration", "@DATE_day", "@PRONOUN", "of", "no", "was", "to"]
    vocabulary += [*frequent, *",()-/;", "and", "after", "from", "noted"] * 25
    draw = random.Random(0)
    for _ in range(3000):
        tokens = draw.choices(vocabulary, k=draw.randint(0, 14))
        blocks = [range(2, 4)] if len(tokens) > 4 and draw.random() < 0.3 else []
        positions = [at for leaf in parse(tokens, blocks).leaves() for at in leaf.positions]
        assert sorted(positions) == list(range(len(tokens))), tokens
        assert len(RESTLESS.arrange(tokens, blocks)) == len(tokens)
