import pytest

from summaries.erasure.traces import Record, Traces, words_of

STAYING = "Mr. Lin Chih-Ming of Hualien and Ms. Wu Shu-Fen saw Dr. Ravensworth for 20240101."


def traces_of(*records):
    return Traces(records, lambda words: set(words) <= set(words_of(STAYING)))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Lin Shu-Fen", "mrs . lin shu - fen was"),
        ("Lin Shu-Fen", "Shu-Fen LIN"),
        ("Lin Shu-Fen", "LinShuFen_2024.docx"),
        ("Lin Shu-Fen", "Shufen Lin"),
        ("LIN, SHU-FEN", "ｌｉｎ ｓｈｕｆｅｎ"),
        ("Ottoline Quibell", "quibell had DIAGNOSIS"),
        ("歐陽禤翾", "禤翾否認胸痛"),
        ("王翀", "病人王翀出院"),
        ("", "chart_A77012.txt"),
    ],
)
def test_a_name_is_known_however_it_is_written(name, text):
    assert traces_of(Record("a", name, ["A-77012"], "Fever.")).names(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Lin Shu-Fen", "mr . lin was"),
        ("Mary Stone", "renal stone"),
        ("陳治療", "接受治療"),
        ("", "20240101 and 12 mg"),
    ],
)
def test_a_word_that_others_use_is_not_the_patients(name, text):
    traces = traces_of(Record("a", name, ["20240101", "12"], f"{name} had fever."))
    assert not traces.outlives(text)


def test_a_word_is_one_patients_own_only_if_nobody_else_has_it():
    traces = traces_of(
        Record("a", "", [], "A zorbing fall at Hualien, with fever. Call 0911-222-333. Xylorimba."),
        Record("a", "", [], "Zorbing again."),
        Record("b", "", [], "Xylorimba player.", chinese="由Brontwell陪同"),
    )
    for own in ["after zorbing", "0911 222 333", "brontwell"]:
        assert (traces.quotes(own), traces.names(own)) == (True, False)
    assert (traces.outlives("xylorimba"), traces.quotes("xylorimba")) == (True, False)
    assert not traces.outlives("fever at hualien")
