import pytest

from core.errors import InputError
from core.files import File
from translation.pipeline.parallel import read_pairs


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '\n{"en": "Fever, mild.", "zh": "輕微發燒。", "doc": 1}\n'),
        ("-", '{"EN": "Fever, mild.", "ZH": "輕微發燒。"}'),
        ("a.tsv", "Fever, mild.\t輕微發燒。\r\n\r\n"),
        ("a.csv", "en;zh\nFever, mild.;輕微發燒。\n"),
        ("a.csv", "Fever, mild.;輕微發燒。\n"),
        ("a.csv", 'Our pairs\n中文,English\n輕微發燒。,"Fever, mild."\n'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp950"])
def test_each_form_gives_the_same_pair(name, text, encoding):
    assert read_pairs(File(name, text.encode(encoding))) == [("Fever, mild.", "輕微發燒。")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"en": "Fever."}', "row 1: Both"),
        ("Fever.\t發燒。\nCough.\n", "row 2: Each row needs two cells"),
        ("發燒。\tFever.\n", "no English sentence"),
        ("a" * 5001 + "\t發燒\n", "row 1: The sentence is longer"),
    ],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_pairs(File("a", text.encode()))
