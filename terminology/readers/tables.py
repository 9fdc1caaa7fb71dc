"""Terms in CSV, TSV and xlsx: a hospital's own, and those of the NHI, the TFDA and the Academy."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import islice

from core.files import File, decode, refuse
from core.tables import HEADER_SEARCH_ROWS, Grid, grids, header_key, read_table, unread_parts
from language.i18n import gettext as _
from language.slots import SlotClass
from terminology.classes import class_named
from terminology.readers import formulary, taiwan
from terminology.readers.rows import (
    DEPRECATED,
    NO_CLASS,
    NO_ENGLISH,
    TOO_MANY_CELLS,
    UNKNOWN_CLASS,
    Item,
    ReadOptions,
    has_chinese,
    make_row,
    reject,
)

Rows = Iterator[Item]

PLAIN_COLUMNS = {
    "english": ("en", "eng", "term", "english term", "english name", "英文", "英文名稱", "英文術語",
                "英文名", "英語", "原文", "英文詞彙"),
    "class": ("category", "type", "term class", "類別", "分類", "種類", "類型", "術語類別"),
    "chinese": ("zh", "zh-tw", "chinese term", "chinese name", "translation", "中文", "中文名稱",
                "中文術語", "中文名", "中譯", "譯名", "翻譯", "中文翻譯", "繁體中文", "中文詞彙"),
    "source": ("來源", "出處"),
    "code": ("代碼", "編碼"),
    "note": ("notes", "comment", "comments", "remark", "remarks", "memo", "usage note", "備註",
             "附註", "說明", "註", "註解", "備考", "注釋", "註釋"),
    "standing": ("status", "term status", "usage", "狀態"),
    "forbidden": ("deprecated", "禁用"),
}  # fmt: skip
_ENGLISH_HEADERS = {header_key(name) for name in ("english", *PLAIN_COLUMNS["english"])}
_CLASS_HEADERS = {header_key(name) for name in ("class", *PLAIN_COLUMNS["class"])}
_IS_BARRED = re.compile(
    r"(?i)deprecated|forbidden|obsolete|superseded|do not use|[禁停棄勿]用|作廢"
)
_ICD_ENGLISH = re.compile(r"(?:\d{4}年?版?)?icd(9|10)(cm|pcs)?(?:english|英文(?:名稱)?)")
_ICD_CHINESE = re.compile(r"(?:\d{4}年?版?)?icd(9|10)(cm|pcs)?(?:chinese|中文(?:名稱)?)")
_MESH_BRANCHES = (
    (re.compile(r"C(?!22)|F03"), SlotClass.DIAGNOSIS),
    (re.compile(r"E0[2346]"), SlotClass.SURGERY),
    (re.compile(r"E01"), SlotClass.TEST),
    (re.compile(r"A(?:0\d|1[02457])"), SlotClass.BODY),
    (re.compile(r"D0[234]|D27\.505"), SlotClass.DRUG),
)


def read_table_terms(file: File, options: ReadOptions) -> Rows:
    file = _without_line_quotes(file)
    for grid in grids(file):
        for _number, header in islice(grid, HEADER_SEARCH_ROWS):
            keys = [header_key(cell) for cell in header]
            if reader := _published_reader(keys):
                return reader(file.name, keys, grid)
            is_plain = "class" in keys and "english" in keys
            if not is_plain and (column := formulary.name_column(keys)):
                return formulary.read_formulary(file, column)
            if _ENGLISH_HEADERS.intersection(keys) and len(keys) > 1:
                return _plain(file, options, has_class=bool(_CLASS_HEADERS.intersection(keys)))
    cause = _("No header row has the columns english, class and chinese (or 英文, 類別 and 中文).")
    raise refuse(file.name, cause)


def _without_line_quotes(file: File) -> File:
    """The Academy publishes some lists with each whole line as one quoted cell."""
    if file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return file
    text = decode(file)
    if not re.search(r'(?m)^"英文名稱,[^"\n]+"', text[:20_000]):
        return file
    lines = (",".join(cells).rstrip(",") for cells in csv.reader(text.split("\n")))
    return File(file.name, "\n".join(lines).encode(), "utf-8")


def _published_reader(keys: list[str]) -> Callable[[str, list[str], Grid], Rows] | None:
    if {"診療項目代碼", "英文項目名稱", "中文項目名稱"} <= set(keys):
        return _fee_schedule
    if {"許可證字號", "英文品名", "中文品名"} <= set(keys):
        return _products
    if {"meshid", "meshname", "meshtreenumber"} <= set(keys):
        return _mesh
    if any(map(_ICD_ENGLISH.fullmatch, keys)) and any(map(_ICD_CHINESE.fullmatch, keys)):
        return _icd
    return None


def _cells(keys: list[str], cells: list[str], *wanted: str) -> list[str]:
    by_key = dict(zip(keys, cells, strict=False))
    return [by_key.get(key, "") for key in wanted]


def _plain(file: File, options: ReadOptions, *, has_class: bool) -> Rows:
    required = ("english", "class") if has_class else ("english", "chinese")
    if options.default_class:
        required = required[:1]  # type: ignore[assignment]
    left_out = unread_parts(file, PLAIN_COLUMNS, required)
    for number, cells, surplus in read_table(file, PLAIN_COLUMNS, required, left_out):
        english, chinese = cells["english"], cells["chinese"]
        slot_class = class_named(cells["class"]) if cells["class"] else options.default_class
        details = cells["source"], cells["code"], cells["note"]
        fault = ""
        if surplus:
            fault = TOO_MANY_CELLS
        elif not english:
            fault = NO_ENGLISH
        elif has_class and not slot_class:
            fault = UNKNOWN_CLASS if cells["class"] else NO_CLASS
        if fault:
            yield reject(file.name, number, english, chinese, fault, malformed=has_class)
        elif (
            _IS_BARRED.match(cells["standing"])
            or _IS_BARRED.fullmatch(cells["note"])
            or (cells["forbidden"].lower() in ("true", "yes", "y", "1", "v", "是"))
        ):
            yield reject(file.name, number, english, chinese, DEPRECATED)
        elif cells["standing"].lower() in ("rejected", "submitted"):
            continue  # An export's record of what was not accepted.
        elif has_class and slot_class:
            yield make_row(file.name, number, english, slot_class, chinese, *details)
        else:
            pairs = list(taiwan.academy_translations(english, chinese)) or [(english, chinese)]
            for english, chinese in pairs:
                yield make_row(
                    file.name, number, english, slot_class or SlotClass.WORD, chinese, *details
                )
    yield from left_out


def _fee_schedule(name: str, keys: list[str], grid: Grid) -> Rows:
    while not keys[-1]:
        keys = keys[:-1]
    is_as_published = keys[-3:-1] == ["英文項目名稱", "中文項目名稱"]
    for number, cells in grid:
        code, english, chinese = _cells(keys, cells, "診療項目代碼", "英文項目名稱", "中文項目名稱")
        while len(cells) > len(keys) and not any(cells[-2:]):
            cells = cells[:-1]
        if len(cells) > len(keys) and is_as_published:
            english, chinese = _mend_commas(cells[len(keys) - 3 :])
        elif len(cells) > len(keys):
            yield reject(name, number, english, chinese, TOO_MANY_CELLS)
            continue
        yield taiwan.payment_row(name, number, code, english, chinese)


def _mend_commas(cells: list[str]) -> tuple[str, str]:
    """English, Chinese and a note, with unquoted commas in any. The Chinese is "" if in doubt."""
    first = next((at for at, cell in enumerate(cells) if at and has_chinese(cell)), None)
    if first is None:
        return "", ""
    english = ", ".join(filter(None, cells[:first]))
    rest = cells[first:]
    # After the Chinese name comes a note, which is empty, numbered or a sentence.
    if not rest[-1]:
        return english, "，".join(rest[:-1])
    return english, rest[0] if len(rest) <= 2 or re.match(r"\d\.|註", rest[1]) else ""


def _products(name: str, keys: list[str], grid: Grid) -> Rows:
    for number, cells in grid:
        yield taiwan.product_row(
            name, number, *_cells(keys, cells, "許可證字號", "英文品名", "中文品名")
        )


def _mesh(name: str, keys: list[str], grid: Grid) -> Rows:
    for number, cells in grid:
        code, heading, tree = _cells(keys, cells, "meshid", "meshname", "meshtreenumber")
        if slot_class := next(
            (each for branch, each in _MESH_BRANCHES if branch.match(tree)), None
        ):
            english = " ".join(reversed(heading.split(", ")))  # "Anesthesia, General"
            yield make_row(name, number, english, slot_class, "", "mesh", code)


def _icd(name: str, keys: list[str], grid: Grid) -> Rows:
    """One or more sets of code, English and Chinese columns."""
    chinese_at = {
        m.groups(): at for at, key in enumerate(keys) if (m := _ICD_CHINESE.fullmatch(key))
    }
    systems = [
        (match[1], match[2] or "cm", at, chinese_at[match.groups()])
        for at, key in enumerate(keys)
        if (match := _ICD_ENGLISH.fullmatch(key)) and match.groups() in chinese_at
    ]
    for number, cells in grid:
        cells = cells + [""] * len(keys)
        for version, kind, english, chinese in systems:
            code = cells[min(english, chinese) - 1] if min(english, chinese) else ""
            source = f"icd{version}{kind}-tw"
            if kind == "pcs":
                yield make_row(
                    name, number, cells[english], SlotClass.SURGERY, cells[chinese], source, code
                )
            else:
                yield from taiwan.diagnosis_rows(
                    name, number, source, code, cells[english], cells[chinese]
                )
