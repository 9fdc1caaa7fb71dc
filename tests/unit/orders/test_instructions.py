import csv
import random
import re
from pathlib import Path

import pytest

from summaries.blocks import Block, Kind
from translation.orders.grammar.joining import ACTIONS
from translation.orders.grammar.notation import grammar

with (Path(__file__).parent / "orders.tsv").open(encoding="utf-8", newline="") as lines:
    CASES = list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))

GIVEN = {"NUM", "DATE", "NAME", "NOUN", "CHINESE", "CODE", "AGE", "GUESSED", "GUESSEDCASE"}


def told(text):
    return Block(text, Kind.INSTRUCTION)


def all_rules():
    nodes = [grammar().root]
    while nodes:
        node = nodes.pop()
        nodes += [*node.words.values(), *node.phrases.values()]
        yield from node.rules


def test_orders_are_written_by_rule_alone(desk):
    drafts = {english: desk.write(english) for english, _ in CASES}
    assert {english: each.translation.text for english, each in drafts.items()} == dict(CASES)
    assert [english for english, each in drafts.items() if each.translation.flags] == []


def test_no_rule_drops_a_phrase_that_has_words():
    """Such a rule would lose a dose or a negation, and still count the sentence as understood."""
    silent = {"PER", "BEEN"}  # The "per tablet" of a strength, and "has been".
    dropping = set()
    for rule in all_rules():
        templates = [rule.template, *(template or () for _, template in rule.roles)]
        used = {each[0] for template in templates for each in template if isinstance(each, tuple)}
        for part in rule.parts:
            is_used = part.is_inherited or part.place in used or part.symbol.category in silent
            is_used = is_used or rule.category in silent or "daily" in part.symbol.needs
            if not is_used and not (rule.template and rule.template[0] in ACTIONS):
                dropping.add((rule.category, part.symbol.category, rule.template))
    assert dropping == set()


def test_every_category_that_a_rule_asks_for_can_be_found():
    rules = list(all_rules())
    asked = {part.symbol.category for rule in rules for part in rule.parts}
    assert asked - {rule.category for rule in rules} - GIVEN == set()


@pytest.mark.parametrize(
    ("english", "ordered"),
    [
        ("Do not drive, swim, climb.", "請游泳"),
        ("Do not smoke and drink coffee.", "請喝咖啡"),
        ("She is on no account to swim alone, climb ladders or drive.", "請攀爬"),
    ],
)
def test_a_verb_after_a_ban_never_becomes_an_order(desk, english, ordered):
    written = desk.write(told(english))
    assert written is None or ordered not in written.translation.text


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("Do not wax the floor for 2 weeks.", "2週內請勿<wax the floor>。"),
        ("Call us if the stoma retracts.", "若<the stoma retracts>，請打電話給我們。"),
        (
            "Rest today; the bandage is meant to be snug.",
            "請於今天休息；<the bandage is meant to be snug>。",
        ),
    ],
)
def test_the_engine_gets_only_what_the_grammar_cannot_do(desk, english, chinese):
    translation = desk.write(told(english)).translation
    assert translation.text == chinese
    [flag] = translation.flags
    assert chinese[slice(*flag.target_span)] == f"<{english[slice(*flag.source_span)]}>"


@pytest.mark.parametrize(
    "english",
    [
        "No fever or cough.",
        "He smokes and has diabetes.",
        "Aspirin 100 mg QD was given at the local clinic.",
        "The wound was clean and dry.",
        "No history of asthma.",
    ],
)
def test_a_finding_is_not_taken_for_an_order(desk, english):
    written = desk.write(english)
    assert written is None or (written.kind, written.medicines) == (Kind.SENTENCE, ())
    assert written is None or "請" not in written.translation.text


def test_an_engine_s_draft_of_an_instruction_is_doubted(desk):
    def doubts(block, section=""):
        return len(desk.rules.doubts(block, desk.tagger.tag(block.text), section))

    assert doubts(told("Whatever happens, 2 tablets is plenty.")) == 1
    assert doubts(told("Whatever happens, stay calm.")) == 1
    assert doubts(Block("Whatever happens, 2 tablets is plenty."), "course") == 0


@pytest.mark.parametrize("kind", Kind)
def test_shuffled_words_give_no_crash_and_no_placeholder(desk, kind):
    chance = random.Random(kind.value)
    words = [word for english, _ in CASES for word in english.split()]
    words += ["☐", "☑", "(", ")", "|", "0", "1/0", "#", "-", "每", "9" * 30]
    for _ in range(40):
        block = Block(" ".join(chance.choices(words, k=chance.randint(1, 8))), kind)
        if written := desk.write(block):
            assert not re.search("[\x00-\x08⁀⁎⁂]", written.translation.text)
            desk.flags(block)
