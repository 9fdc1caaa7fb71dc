import pytest
from nltk import Tree

from patterns.mining.algorithms.boundaries import looks_like_phrase, may_be_phrase
from patterns.mining.algorithms.constituents import dependency_spans, pack_spans, tree_spans
from tests.unit.mining.random_corpora import pattern


def phrases(words, spans):
    return {
        " ".join(words[start : start + order])
        for start, bits in enumerate(pack_spans(words, spans))
        for order in range(8)
        if bits >> order & 1
    }


def from_dependencies(text):
    words, heads, labels = zip(*(item.split("/") for item in text.split()), strict=True)
    return phrases(words, dependency_spans([int(head) for head in heads], labels))


def test_a_clause_and_its_verb_phrases_are_constituents():
    assert from_dependencies(
        "surgery/2/nsubjpass was/2/auxpass performed/2/ROOT on/2/prep Monday/3/pobj ./2/punct"
    ) == {
        "surgery was performed on Monday",
        "was performed on Monday",
        "performed on Monday",
        "on Monday",
    }


def test_a_noun_phrase_is_one_with_and_without_what_follows_its_noun():
    assert from_dependencies(
        "under/0/ROOT the/2/det impression/0/pobj of/2/prep disease/3/pobj"
    ) == {
        "under the impression of disease",
        "the impression of disease",
        "the impression",
        "of disease",
    }


def test_conjuncts_and_subordinate_clauses():
    assert from_dependencies(
        "because/2/mark he/2/nsubj had/2/ROOT fever/2/dobj and/2/cc fell/2/conj"
    ) == {
        "because he had fever",
        "he had fever and fell",
        "he had fever",
        "had fever and fell",
        "had fever",
    }


def test_tree_spans_lose_their_edge_punctuation():
    class Node:
        def __init__(self, tree):
            self.children = [] if isinstance(tree, str) else [Node(child) for child in tree]

    tree = Tree.fromstring("(S (NP (JJ local) (NN finding)) (VP (VBD was) (VBN noted)) (. .))")
    assert phrases(tree.leaves(), tree_spans(Node(tree))) == {
        "local finding",
        "was noted",
        "local finding was noted",
    }


@pytest.mark.parametrize(
    ("text", "possible", "likely"),
    [
        ("SURGERY was performed on DATE", True, True),
        ("under the impression of DIAGNOSIS", True, True),
        ("DIAGNOSIS , DIAGNOSIS and DIAGNOSIS", True, True),
        ("was followed up", True, True),
        ("SURGERY was performed on", True, False),
        ("DATE , PRONOUN received", True, False),
        ("under the impression of", False, False),
        ("and DIAGNOSIS", False, False),
        ("was noted .", False, False),
        ("TEST ( NUMBER", False, False),
    ],
)
def test_boundary_words(text, possible, likely):
    assert (may_be_phrase(pattern(text)), looks_like_phrase(pattern(text))) == (possible, likely)
