import random
from itertools import combinations, permutations

import numpy as np
import pytest

from language.syntax.kinds import listed_kinds
from terminology.starter import starter_tagger
from translation.smt.masked.marks import LINK, SILENT, marked_tokens
from translation.smt.masked.permutations import best_order
from translation.smt.masked.senses import Senses
from translation.smt.masked.word_order import ORDER_FILE, WordOrder, word_order

# Swaps whatever the rules let it swap.
RESTLESS = WordOrder({**np.load(ORDER_FILE), "swap_bias": np.array([500.0])})


def arranged(order, sentence):
    analysis = starter_tagger().tag(sentence)
    words = analysis.syntax.words
    tokens = marked_tokens(analysis)
    found = order.order(tokens, analysis)
    joints = {at: " 的" if joint == LINK else " ," for at, joint in found.joints.items()}
    return " ".join(
        sentence[words[at].start : words[at].end] + joints.get(at, "")
        for at in found.positions
        if tokens[at]
    )


@pytest.mark.parametrize(
    ("sentence", "together"),
    [
        ("TPN was used because of oral ulcers and diarrhea.", "oral ulcers and diarrhea"),
        ("He had pain over the left knee on 2020/1/2.", "left knee"),
        ("No fever or cough was noted during admission.", "fever or cough"),
        ("She could not stand up after the fall.", "stand up"),
        ("She had a loss of appetite at home.", "loss of appetite"),
        ("See the Q&A sheet for details.", "Q & A"),
    ],
)
def test_no_model_can_part_what_belongs_together(sentence, together):
    assert together in arranged(RESTLESS, sentence)


@pytest.mark.parametrize(
    ("sentence", "first", "second"),
    [
        ("No fever or cough was noted during admission.", "No", "fever"),
        ("He was told not to drive.", "not", "drive"),
        ("Cisplatin was changed to carboplatin.", "Cisplatin", "carboplatin"),
        ("He had fever without cough.", "fever", "without"),
        ("CT was done today and aspirin was held on 1/2.", "today", "aspirin"),
        ("Take sugar and check again after 15 minutes.", "sugar", "15"),
        ("We got an X-ray of the chest, which showed pneumonia.", "X-ray", "showed"),
    ],
)
def test_no_model_can_swap_words_whose_order_is_their_meaning(sentence, first, second):
    found = arranged(RESTLESS, sentence)
    assert found.index(first) < found.index(second)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Cholecystectomy was performed on 2020/1/2.", "on 2020/1/2 performed Cholecystectomy ."),
        ("He had fever before the trip.", "He trip before had fever ."),
        (
            "It was positive for protein and negative for blood.",
            "It was for protein positive and for blood negative .",
        ),
        ("No fever was noted.", "No noted fever ."),
        ("She is a teacher who came to us with fever.", "She is teacher , with fever came to us ."),
    ],
)
def test_the_model_gives_chinese_order(sentence, expected):
    assert arranged(word_order(), sentence) == expected


def tokens_of(sentence):
    return [token for token in marked_tokens(starter_tagger().tag(sentence)) if token != SILENT]


@pytest.mark.parametrize(
    ("sentence", "token"),
    [
        ("We will discharge him tomorrow.", "discharge^"),
        ("He was discharged today.", "discharge^"),
        ("The wound had yellow discharge.", "discharge"),
        ("Do not lift heavy things.", "not!"),
        ("He did not lift heavy things.", "not"),
        ("Pneumonia was ruled out.", "ruled^"),
        ("He had a rash and an itch.", "and~"),
        ("He had a rash and was admitted.", "and"),
    ],
)
def test_a_word_is_marked_by_its_use(sentence, token):
    assert token in tokens_of(sentence)


def test_words_without_chinese_are_silent():
    assert tokens_of("It was felt that a ramp was needed.") == ["feel^", "ramp", "need^", "."]


def test_the_best_order_is_that_of_exhaustive_search():
    draw = random.Random(0)
    for _ in range(200):
        gains = [[draw.uniform(-1, 1) for _ in range(3)] for _ in range(3)]

        def worth(order, gains=gains):
            return sum(
                gains[later][first] for first, later in combinations(order, 2) if later < first
            )

        assert worth(best_order(gains)) == pytest.approx(max(map(worth, permutations(range(3)))))


def test_any_string_of_words_is_arranged_without_losing_one():
    frequent = ["aspirin", "3 days", "1/22", "he", "of", "no", "was", "to", "which", "fever"]
    vocabulary = [*listed_kinds(), *[*frequent, *",()-/;", "and", "after", "from", "noted"] * 15]
    draw = random.Random(0)
    for _ in range(300):
        analysis = starter_tagger().tag(" ".join(draw.choices(vocabulary, k=draw.randint(0, 14))))
        tokens = marked_tokens(analysis)
        whole = [range(2, 4)] if len(tokens) > 4 and draw.random() < 0.3 else []
        positions = RESTLESS.order(tokens, analysis, whole).positions
        heard = {at for at, token in enumerate(tokens) if token}.union(*whole)
        assert heard <= {*positions}, analysis.text
        assert len({*positions}) == len(positions)


def test_a_sense_is_learned_from_the_context_and_stored(tmp_path):
    states = np.array([[1, 0], [0, 1]] * 20, np.float32)
    seen = [("clear", row, set() if row % 2 else {"清"}) for row in range(40)]
    Senses.learn(seen, states).save(tmp_path / "senses.npz")
    senses = Senses.load(tmp_path / "senses.npz")
    assert (
        senses.leanings("clear", states[0])["清"]
        > 1
        > -1
        > senses.leanings("clear", states[1])["清"]
    )
    assert senses.chance_of_nothing("clear", states[1]) > 0.7
    assert senses.leanings("other", states[0]) == {}


@pytest.mark.parametrize(
    ("sentence", "is_reason"),
    [
        ("He was admitted for pneumonia.", True),
        ("She was transferred to the ICU for sepsis.", True),
        ("He was admitted for chemotherapy.", False),
    ],
)
def test_an_illness_is_the_reason_for_coming_and_stands_before_the_verb(sentence, is_reason):
    assert (arranged(word_order(), sentence).split()[1] == "for") == is_reason


@pytest.mark.parametrize(
    "illness", ["Left renal stone", "Bilateral cataract", "Left breast cancer"]
)
def test_an_operations_date_is_not_given_to_the_illness(illness):
    assert arranged(word_order(), f"{illness} s/p ORIF on 12/19").startswith(illness)
