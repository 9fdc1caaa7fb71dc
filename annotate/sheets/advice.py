"""Sorting released instructions: what to do, when to get help, and the appointments."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotate.sheets.copy import Line, chinese_of, run_on
from summaries.blocks import CELL_SEPARATOR, Kind
from translation.drafts.scope import Part, part_of

TO_DO, COME_BACK, APPOINTMENTS = "to_do", "come_back", "appointments"

_CONDITION = re.compile("若|如果|如有|如出現|一旦|萬一|假如|下列|以下|時[，請]")
_GET_HELP = re.compile("回診|就醫|就診|返院|回院|來院|回來|送醫|醫院|聯絡|連絡|通知|致電|電話|撥打")
_EMERGENCY = re.compile(
    r"急診|救護車|(?:撥打?|叫|打)(?:119|911)|(?:立即|立刻|儘速|盡快)(?:回|就醫|送|來)"
)
_VISIT = re.compile("門診|回診|訪視|家訪")
_AROUND_A_VISIT = re.compile("(?:回診|門診)(?:時|前|後)|直到|至下次")
_WHEN = re.compile(r"\d+月\d+日|[天日週月年][後內]|下[週個]|星期")
_CALLED_OFF = re.compile("取消|不需|不必|無須|不用|勿")
# These mean nothing apart from the sentence before.
_REFERS_BACK = re.compile(
    "否則|此時|之後|然後|但|[若如]果?(?:是|此|如此|有上述|有這些|有此|仍|未|無效|沒有)"
)


class Advice(NamedTuple):
    heading: str
    chinese: str
    lines: list[Line]

    @property
    def is_visit(self) -> bool:
        return bool(_VISIT.search(self.chinese)) and not _CALLED_OFF.search(self.chinese)


def sort_advice(lines: Sequence[Line]) -> Iterator[Advice]:
    """Each stays whole, in the order written. A table's headings go into its rows."""
    headings: list[str] = []
    for item in _items(lines):
        first = item[0]
        if first.block.is_header:
            headings = chinese_of(first).split(CELL_SEPARATOR)
            continue
        chinese = _row(first, headings) if first.kind == Kind.TABLE_ROW else _chinese(item)
        yield Advice(_heading(chinese, first), chinese, item)


def _items(lines: Sequence[Line]) -> list[list[Line]]:
    items: list[list[Line]] = []
    for line in lines:
        if items and _belongs(line, items[-1]):
            items[-1].append(line)
        else:
            items.append([line])
    return items


def _belongs(line: Line, item: list[Line]) -> bool:
    first, last = item[0], item[-1]
    if line.section_number != first.section_number or Kind.TABLE_ROW in (line.kind, first.kind):
        return False
    if _leads_in(last):
        return True
    if not line.starts_line and line.block.ticked is None:
        return bool(first.block.marker or _REFERS_BACK.match(line.target))
    lead = next((at for at, each in enumerate(item) if _leads_in(each)), None)
    if lead is None:
        return bool(not line.block.marker and _REFERS_BACK.match(line.target))
    is_listed_alike = _shape(line) == _shape(item[lead + 1]) and not _leads_in(line)
    is_set_apart = _shape(line) not in (_shape(first), ("", False))
    return is_listed_alike and (is_set_apart or not re.search("請|可以", line.target))


def _leads_in(line: Line) -> bool:
    return line.target.rstrip().endswith(("：", ":"))


def _shape(line: Line) -> tuple[str, bool]:
    block = line.block
    return re.sub("[a-z]", "a", re.sub(r"\d+", "0", block.marker)), bool(block.ticked)


def _chinese(item: list[Line]) -> str:
    sentences = [chinese_of(line) for line in item]
    if any(map(_leads_in, item[:-1])):
        ended = [
            each if _leads_in(line) else each.rstrip("。；，") + "；"
            for each, line in zip(sentences, item, strict=True)
        ]
        return "".join(ended).removesuffix("；") + "。"
    # Under a heading of its own, such as "Diet", a short answer says nothing alone.
    is_whole = item[0].section_key or re.search("請|勿|不可|^\\w{2,4}：", sentences[0])
    title = "" if is_whole else item[0].chinese_title
    return f"{title}：{run_on(sentences)}" if title else run_on(sentences)


def _row(line: Line, headings: list[str]) -> str:
    cells = chinese_of(line).split(CELL_SEPARATOR)
    if len(cells) == len(headings):
        pairs = zip(headings, cells, strict=True)
        cells = [f"{name}：{cell}".lstrip("：") for name, cell in pairs if cell.strip()]
    return "，".join(filter(None, map(str.strip, cells)))


def _heading(chinese: str, line: Line) -> str:
    is_conditional = _CONDITION.search(_AROUND_A_VISIT.sub("", chinese))
    is_dated = _VISIT.search(chinese) and _WHEN.search(chinese.split("若")[0].split("如")[0])
    if _EMERGENCY.search(chinese) or (
        is_conditional and _GET_HELP.search(chinese) and not is_dated
    ):
        return COME_BACK
    is_visit = is_dated and not _AROUND_A_VISIT.search(chinese)
    is_follow_up = part_of(line.section_key, line.block) == Part.FOLLOW_UP
    return APPOINTMENTS if is_follow_up or is_visit else TO_DO
