import pytest

from patterns.mining.algorithms.forms import forms
from patterns.mining.algorithms.sampling import MAX_SENTENCE_TOKENS
from patterns.mining.parser_choice import parsers
from terminology.starter import starter_tagger


@pytest.fixture(scope="module")
def spacy():
    if not parsers()["spacy"].model_version():
        pytest.skip("needs spaCy's model: medsum get_parser")
    return parsers()["spacy"]


def is_constituent(parser, sentence, pattern):
    tagged = starter_tagger().tag(sentence)
    (parse,) = parser.parse([[form.split("\t")[1] for form in forms(tagged)]])
    wanted = pattern.split()
    starts = [i for i in range(len(parse)) if tagged.keys[i : i + len(wanted)] == wanted]
    return bool(parse[starts[0]] >> len(wanted) & 1)


@pytest.mark.parametrize(
    ("sentence", "pattern", "expected"),
    [
        ("Tracheostomy was performed on 2010/1/11.", "SURGERY was performed on DATE", True),
        ("Tracheostomy was performed on 2010/1/11.", "SURGERY was performed on", False),
        ("Tracheostomy was performed on 2010/1/11.", "on DATE", True),
        ("Tracheostomy was performed.", "SURGERY was performed", True),
        ("He received appendectomy on 2010/1/2.", "received SURGERY on DATE", True),
        ("He received appendectomy on 2010/1/2.", "PRONOUN received", False),
        ("He was admitted for scheduled colectomy.", "was admitted for scheduled SURGERY", True),
        ("Under the impression of gout, he came.", "under the impression of DIAGNOSIS", True),
    ],
)
def test_the_papers_patterns(spacy, sentence, pattern, expected):
    assert is_constituent(spacy, sentence, pattern) == expected


def test_a_parse_has_a_byte_for_each_token_of_any_sentence(spacy):
    sentences = [["fever"], [], ["發燒", "(", "."], ["fever", ","] * MAX_SENTENCE_TOKENS]
    assert list(map(len, spacy.parse(sentences))) == list(map(len, sentences))
