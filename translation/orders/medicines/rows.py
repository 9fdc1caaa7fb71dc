"""A medicine from a table's row, whatever the order of its columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from language.text import plain
from translation.orders.grammar.notation import FOLDER
from translation.orders.grammar.reading import Reading, finished
from translation.orders.medicine import Medicine
from translation.orders.medicines.assembling import assemble
from translation.orders.medicines.doses import Unclear
from translation.orders.medicines.lines import unclear
from translation.orders.medicines.parts import Part, Setting, part, parts_of

Read = Callable[[str], Reading]

_TIMES = {"morning": "in the morning", "noon": "at noon", "evening": "in the evening"}
_TIMES |= {"bedtime": "at bedtime"}
_ORDER = ("status", "drug", "strength", "form", "route", "dose", *_TIMES, "frequency", "days")
_EMPTY = re.compile(r"(?i)[-–—/. ]*|n/?a|nil|none|無").fullmatch
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:/\d)?|\.\d+").fullmatch
_YES = re.compile(r"(?i)y(?:es)?|v|prn|[☑✓✔是]").fullmatch
_NO = re.compile(r"(?i)no?|[☐否]").fullmatch
# A line under a row joins the drug's cell, where Chinese is otherwise the drug's name.
_IS_A_DIRECTION = re.compile(
    "勿|如果|停[用藥止]|暫停|開始|超過|[低高大小]於|以[上下]|需要|[時起前後]$|[時起前後][服使才再]"
).search
_CODE = re.compile(r"[A-Z]{1,6}\d[A-Z\d]*").fullmatch


def read_row(cells: Sequence[str], columns: Sequence[str], read: Read) -> Medicine:
    kinds = [column_kind(heading) for heading in columns] or _guessed_kinds(cells, read)
    filled = [
        (kind, plain(cell).strip(), heading)
        for kind, cell, heading in zip(kinds, cells, [*columns] or [""] * len(cells), strict=False)
        if not _EMPTY(cell)
    ]
    filled += [("", cell, "") for cell in cells[len(kinds) :] if not _EMPTY(cell)]
    by_kind = {kind: cell for kind, cell, _ in reversed(filled)}
    if "drug" not in by_kind and "code" in by_kind:
        filled.append(("drug", by_kind["code"], ""))
    filled.sort(key=lambda each: _ORDER.index(each[0]) if each[0] in _ORDER else len(_ORDER))
    parts: list[Part] = []
    for kind, cell, heading in filled:
        parts += _cell_parts(kind, cell, heading, by_kind, parts, read)
    try:
        if not any(each.has("name") for each in parts):
            raise Unclear
        medicine = assemble(parts)
    except Unclear:
        medicine = unclear(parts, " ".join(cell for _, cell, _ in filled))
    return replace(medicine, code=by_kind.get("code", ""))


@cache
def _headings() -> list[tuple[str, re.Pattern[str]]]:
    rows = (FOLDER / "medicine-columns.tsv").read_text("utf-8").splitlines()[1:]
    return [(kind, re.compile(words)) for kind, words in (row.split("\t") for row in rows)]


def column_kind(heading: str) -> str:
    text = " ".join(plain(heading).casefold().split()).strip("*:()")
    text = text if text.isascii() else text.replace(" ", "")
    return next((kind for kind, words in _headings() if words.match(text)), "")


def _guessed_kinds(cells: Sequence[str], read: Read) -> list[str]:
    """With no headings, each cell must say for itself what it is. The drug's is found first."""
    kinds = [""] * len(cells)
    for index, cell in enumerate(cells):
        parts = parts_of(read(cell), Setting(expects_name=True))
        if _CODE(cell) and index + 1 < len(cells):
            kinds[index] = "code" if any(each.has("name") for each in parts) else ""
        elif any(each.has("name") for each in parts[:2]):
            kinds[index] = "drug"
            break
    for index, cell in enumerate(cells):
        if not kinds[index] and "dose" not in kinds and read(cell).whole("AMOUNT"):
            amounts = [other for other in cells if read(other).whole("AMOUNT")]
            kinds[index] = "dose" if len(amounts) == 1 else ""
    return kinds


def _cell_parts(
    kind: str, cell: str, heading: str, row: dict[str, str], before: list[Part], read: Read
) -> list[Part]:
    if kind in ("code", "number") or (kind == "unit" and _takes_unit(row)):
        return []
    if kind == "drug":
        return _drug_parts(cell, row, before, read)
    if kind == "supply":
        total = read(cell).whole("TOTAL")
        if total or _NUMBER(cell):
            return [part(cell, supply=total.text if total else cell)]
    if kind == "purpose" and not cell.isascii():
        return [part(cell, reason=cell)]
    if kind == "purpose" and (purpose := read(cell).whole("SIGN", "NP")):
        return [part(cell, reason=finished(purpose.text))]
    if kind == "prn" and (_YES(cell) or _NO(cell)):
        return [part(cell, prn="1")] * bool(_YES(cell))
    if kind == "refills" and cell.isdecimal():
        return [part(f"{heading} {cell}", note=f"可續領{cell}次")] * (int(cell) > 0)
    if kind in _TIMES and cell == "0":
        return []
    parts = _parts(_spelt_out(kind, cell, heading, row), read)
    if kind == "strength":
        return [_as_strength(each) for each in parts]
    if kind in ("dose", *_TIMES):
        return parts
    # A bare number is a dose only in the dose's column.
    return [
        part(each.english, unread="1") if _NUMBER(each.english) and kind != "frequency" else each
        for each in parts
    ]


def _parts(text: str, read: Read) -> list[Part]:
    attempts = (Setting(False, False, has_later_verbs) for has_later_verbs in (False, True))
    found = [parts_of(read(text), setting) for setting in attempts]
    return next((parts for parts in found[::-1] if any(p.has("then") for p in parts)), found[0])


def _takes_unit(row: dict[str, str]) -> bool:
    return any(_NUMBER(row.get(kind, "")) for kind in ("dose", *_TIMES))


def _spelt_out(kind: str, cell: str, heading: str, row: dict[str, str]) -> str:
    """The cell with what its heading says, as a line would have it."""
    if kind in ("dose", *_TIMES) and _NUMBER(cell):
        in_heading = re.search(r"\((.+)\)", plain(heading))
        cell = f"{cell} {row.get('unit') or (in_heading[1] if in_heading else '')}".strip()
    if kind in _TIMES:
        return f", {cell} {_TIMES[kind]}"
    if kind == "daily":
        return f"{cell}/day" if "dose" not in row else f"{heading} {cell}"
    if kind == "days":
        return f"for {cell} days" if _NUMBER(cell) else cell
    if kind in ("since", "until"):
        return f"{kind} {cell}"
    return re.sub(r"^OD\b", "QD", cell) if kind == "frequency" and "route" in row else cell


def _drug_parts(cell: str, row: dict[str, str], before: list[Part], read: Read) -> list[Part]:
    parts = parts_of(read(cell), Setting(expects_name=True))
    if not any(each.has("name") for each in parts) and cell.isalnum():
        parts = [part(cell, name="1")]
    is_named = any(each.has("name") for each in before)
    has_dose = not row.keys().isdisjoint({"dose", *_TIMES})
    settled = []
    for each in parts:
        if each.has("name") and is_named:
            each = part(f"({each.english})", alias="1")
        elif each.has("chinese") and _IS_A_DIRECTION(each.english):
            each = part(each.english, unread="1")
        elif each.has("chinese"):
            each = part(each.english, term=each.english)
        elif has_dose and each.has("amount"):
            each = _as_strength(each)
        is_named |= each.has("name")
        settled.append(each)
    has_chinese_name = any(each.has("term") and not each.has("name") for each in settled)
    return [part(p.english, name="1") if has_chinese_name and p.has("name") else p for p in settled]


def _as_strength(each: Part) -> Part:
    if not each.has("amount"):
        return each
    if each("unit") == "mL":
        return part(each.english, size=each.english)
    if each.has("counted"):
        return part(each.english, unread="1")
    return part(each.english, strength=each("amount") + each("unit"))
