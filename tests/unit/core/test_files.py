import gzip
import io
import zipfile

import pytest

from core.errors import InputError
from core.files import File, decode, json_lines, open_zip, parse_xml, read_path, read_stream

TEXT = "Fever for 3 days.\n接受CT檢查，體溫正常。\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp950"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_usual_way_of_saving_gives_the_same_text(encoding, line_end):
    assert decode(File("a.txt", TEXT.replace("\n", line_end).encode(encoding))) == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Fentanyl 25 µg at 38°C", "cp1252"),
        ("He was well. " * 900 + "Fentanyl 25 µg.", "cp1252"),
        ("Ménière’s – ½ tab", "cp1252"),
        ("Fentanyl 25 μg at 38℃", "cp950"),
        ("Sex: 男", "cp950"),
        ("┌──┬──┐\n│ 藥名 │ 用量 │\n└──┴──┘", "cp950"),
        ("english,chinese\ngout,痛风\nrhinitis,鼻炎", "gb18030"),
        ("Fever.", "utf-16-le"),
        ("Dose 25 µg, 禤翾翀", "utf-8"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_few_characters_are_enough_to_tell_the_encoding(text, encoding):
    assert decode(File("a.txt", text.encode(encoding))) == text


def test_a_named_encoding_is_used_or_the_file_refused():
    def named(content, encoding):
        return decode(read_stream(io.BytesIO(content), "a.txt", encoding=encoding))

    assert named(b"25 \xb5g", "Big5") == "25 痢"
    assert named(b"25 \xb5g", "windows-1252") == "25 µg"
    with pytest.raises(InputError, match="not text in UTF-8"):
        named(b"25 \xb5g", "utf8")
    with pytest.raises(InputError, match="must be one of"):
        named(b"a", "rot13")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \r\n\t", "empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not text"),
        (bytes(range(256)) * 4, "not text"),
        (TEXT.encode()[:-3], "not text"),
    ],
)
def test_what_is_not_text_is_refused_by_name(content, cause):
    with pytest.raises(InputError, match=f"notes.txt: .*{cause}"):
        decode(File("notes.txt", content))


def test_gzip_is_unpacked_and_loses_its_suffix():
    assert read_stream(io.BytesIO(gzip.compress(b"abc")), "a.tsv.GZ") == File("a.tsv", b"abc")


@pytest.mark.parametrize("content", [b"x" * 2001, gzip.compress(b"x" * 100_000)])
def test_the_size_limit_holds_before_and_after_unpacking(content):
    with pytest.raises(InputError, match="larger than the limit"):
        read_stream(io.BytesIO(content), "a", limit=2000)


def test_damaged_gzip_and_missing_files_are_named(tmp_path):
    with pytest.raises(InputError, match="damaged"):
        read_stream(io.BytesIO(gzip.compress(b"x" * 1000)[:-9]), "a.gz")
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        read_path(tmp_path / "absent.txt")


def test_a_zip_that_unpacks_past_the_limit_is_refused():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", "x" * 5000)
    with pytest.raises(InputError, match="larger than the limit"):
        open_zip(File("a.zip", packed.getvalue()), limit=1000)


def test_json_lines_skips_blank_lines_and_names_a_bad_one():
    rows = json_lines(File("a.jsonl", b'{"EN": "a"}\n\n[1]\n'))
    assert next(rows) == (1, {"en": "a"})
    with pytest.raises(InputError, match="row 3"):
        next(rows)


@pytest.mark.parametrize("escape", [rb"\u0000", rb"\ud800"])
def test_json_lines_refuses_characters_that_cannot_be_stored(escape):
    with pytest.raises(InputError, match="row 1: It holds binary data"):
        list(json_lines(File("a.jsonl", b'{"en": "a%s"}' % escape)))


def test_xml_is_read_in_big5():
    content = '<?xml version="1.0" encoding="Big5"?><a>主訴</a>'.encode("cp950")
    assert parse_xml(File("a.xml", content)).text == "主訴"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        ("<a>" * 101 + "</a>" * 101, "nested deeper"),
        ("<a>\n<b></a>", "row 2"),
    ],
)
def test_bad_xml_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_xml(File("a.xml", text.encode()))
