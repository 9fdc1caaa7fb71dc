import io

import openpyxl
import pytest

from core.errors import InputError
from core.files import File
from core.tables import read_table, write_table

COLUMNS = {"english": ["英文"], "chinese": ["中文"]}


def rows(content):
    content = content.encode() if isinstance(content, str) else content
    return [tuple(row.cells.values()) for row in read_table(File("t", content), COLUMNS, COLUMNS)]


@pytest.mark.parametrize(
    "text",
    [
        "english\tchinese\nfever, high\t高燒\n",
        'english,chinese\r\n"fever, high",高燒\r\n',
        "Our terms, 2026\n\n English ;CHINESE\n;\nfever, high; 高燒\n",
        "編號|中文|英文\n1|高燒|fever, high",
        'english\tchinese\n"fever, high"\t"高燒"\nenglish\tchinese\n',
    ],
)
def test_ordinary_variants_give_the_same_rows(text):
    assert rows(text) == [("fever, high", "高燒")]


def test_a_leading_quote_in_plain_tsv_is_text():
    text = 'english\tchinese\n"Acme" tablets\t錠\n"open\t開\n5"\t吋\n'
    assert rows(text) == [('"Acme" tablets', "錠"), ('"open', "開"), ('5"', "吋")]


def test_a_quote_left_open_in_csv_names_its_row():
    with pytest.raises(InputError, match="row 2: A quotation mark"):
        rows('english,chinese\n"fever,發燒\ncough,咳嗽\n')


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="english, chinese"):
        rows("english,notes\nfever,x\n")


@pytest.mark.parametrize("table_format", ["csv", "tsv", "xlsx"])
def test_what_is_written_reads_back_whole(table_format):
    written = [("=1+1", "-5"), ('say "a"', "兩\n行"), ("a,b;c|d", "@x")]
    assert rows(write_table(list(COLUMNS), written, table_format)) == written


def test_formulas_stay_text_in_a_spreadsheet():
    assert b"\n'=1+1" in write_table(["a"], [["=1+1"]], "csv")
    sheet = openpyxl.load_workbook(io.BytesIO(write_table(["a"], [["=1+1"]], "xlsx"))).active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1", "s")
