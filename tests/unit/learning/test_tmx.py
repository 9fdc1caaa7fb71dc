import pytest

from core.errors import InputError
from core.files import File
from translation.learning.tmx import Unit, read_tmx, write_tmx

TMX = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="EN-US"/><body>
<tu creationid="lin">
  <tuv xml:lang="zh_TW">
  <seg>沒有<bpt i="1">&lt;b&gt;</bpt>發燒<ept i="1">&lt;/b&gt;</ept>。</seg></tuv>
  <tuv lang="EN-US"><seg>No <hi>fever</hi>.</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>Cough.</seg></tuv><tuv xml:lang="zh-CN"><seg>咳嗽。</seg></tuv></tu>
</body></tmx>"""


def test_another_tools_file_is_read_without_its_markup():
    reading = read_tmx(File("memory.tmx", TMX.encode("utf-16")))
    assert reading == ([Unit("No fever.", "沒有發燒。", "lin")], 1, 0)


def test_a_line_break_is_a_space_and_a_pair_with_another_placeholder_is_counted_out():
    pairs = [
        ("No<ph>&lt;br/&gt;</ph>fever.", '沒有<ph type="lb"/>發燒。'),
        ("Take <ph>{0}</ph> tablets", "服用<ph>{0}</ph>顆"),
    ]
    body = "".join(
        f'<tu><tuv lang="en"><seg>{en}</seg></tuv><tuv lang="zh-TW"><seg>{zh}</seg></tuv></tu>'
        for en, zh in pairs
    )
    reading = read_tmx(File("memory.tmx", f"<tmx><body>{body}</body></tmx>".encode()))
    assert reading == ([Unit("No fever.", "沒有發燒。")], 0, 1)


def test_what_is_written_is_read_back():
    units = [Unit("Hb <7 & falling.", "血紅素<7且下降。", "林醫師")]
    assert read_tmx(File("memory.tmx", write_tmx(units))).units == units


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html/>", "not a TMX file"),
        ("<tmx><body>", "not well formed"),
        ("<tmx><body/></tmx>", "no English sentence"),
        ('<!DOCTYPE tmx [<!ENTITY a "b">]><tmx>&a;</tmx>', "entities"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_cause(content, cause):
    with pytest.raises(InputError, match=rf"memory\.tmx.*{cause}"):
        read_tmx(File("memory.tmx", content.encode()))
