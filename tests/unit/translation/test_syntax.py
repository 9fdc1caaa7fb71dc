from itertools import product

import numpy as np
import pytest

from language.syntax.dependencies import best_heads
from language.syntax.inflection import plain_verb, singular
from language.syntax.sentence import read_together
from language.syntax.stretches import LONGEST_STRETCH, stretches
from terminology.starter import starter_tagger


def syntax_of(sentence):
    return starter_tagger().tag(sentence).syntax


def is_uncrossed_tree(heads):
    def above(word):
        for _ in heads:
            yield (word := heads[word])

    roots = [at for at, head in enumerate(heads) if at == head]
    return len(roots) == 1 and all(
        roots[0] in above(at)
        and all(head in above(inner) for inner in range(min(at, head) + 1, max(at, head)))
        for at, head in enumerate(heads)
    )


def test_the_parse_is_the_best_tree_whose_branches_do_not_cross():
    trees = [heads for heads in product(range(5), repeat=5) if is_uncrossed_tree(heads)]
    for scores in np.random.default_rng(0).normal(size=(40, 5, 5)):
        best = max(trees, key=lambda heads, scores=scores: scores[range(5), heads].sum())
        assert best_heads(scores, scores.argmax(axis=1).tolist()) == list(best)


@pytest.mark.parametrize(
    ("sentence", "word", "kind"),
    [
        ("She was attending classes.", "attending", "gerund"),
        ("He was taught to lower the dose.", "lower", "verb"),
        ("A lower dose was given.", "lower", "adjective"),
        ("They will visit him on Sunday.", "visit", "verb"),
        ("The visit was short.", "visit", "noun"),
        ("We gave her a leaflet.", "@POSSESSIVE", "pronoun"),
        ("Her son came.", "@POSSESSIVE", "determiner"),
    ],
)
def test_a_words_kind_depends_on_its_sentence(sentence, word, kind):
    syntax = syntax_of(sentence)
    assert syntax.kinds[[each.token for each in syntax.words].index(word)] == kind


def test_sentences_read_together_are_read_as_they_are_alone():
    texts = ["He had fever.", "", "She felt well.", "The patient's son, a nurse, came. " * 12]
    together = [syntax_of(text) for text in texts]
    read_together(together)
    for text, syntax in zip(texts, together, strict=True):
        alone = syntax_of(text).reading
        assert (alone.tags, alone.heads) == (syntax.reading.tags, syntax.reading.heads)
        assert len(alone.states) == len(syntax.words)


@pytest.mark.parametrize(
    "forms",
    [
        "note notes noted noting",
        "stop stopped stopping",
        "deny denies denied",
        "take took taken",
        "add added",
        "feed fed feeding",
        "defervesce defervesced defervescing",
    ],
)
def test_all_forms_of_a_verb_are_one_word(forms):
    assert len({plain_verb(form) for form in forms.split()}) == 1


def test_only_a_plural_loses_its_ending():
    assert [*map(singular, ["doses", "children", "status", "news"])] == [
        "dose",
        "child",
        "status",
        "news",
    ]


def test_a_long_sentence_is_cut_at_its_pauses_and_never_in_a_glued_span():
    tokens = (["word"] * 24 + [";"] + ["word"] * 9 + [","]) * 6
    parts = list(stretches(tokens))
    assert [at for part in parts for at in part] == list(range(len(tokens)))
    assert all(len(part) <= LONGEST_STRETCH for part in parts)
    assert {tokens[part[-1]] for part in parts[:-1]} == {";"}
    assert next(stretches(tokens, glued=range(5, 80))) == range(80)


@pytest.mark.parametrize(
    "sentence",
    [
        "He had fever and pneumonia was excluded.",
        "She developed a rash and sepsis was suspected.",
    ],
)
def test_an_object_is_not_taken_into_the_next_clauses_subject(sentence):
    syntax = syntax_of(sentence)
    findings = [at for at, word in enumerate(syntax.words) if word.token == "@DIAGNOSIS"]
    assert [syntax.reading.roles[at] for at in findings] == ["dobj", "nsubjpass"]
