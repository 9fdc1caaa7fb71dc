"""Files with a summary a row: CSV, TSV, xlsx, JSON Lines and JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from core.errors import InputError
from core.files import File, decode, refuse
from core.tables import header_key, read_table
from language.i18n import gettext as _
from summaries.dates import read_date
from summaries.documents import Document
from summaries.readers.fhir import read_fhir
from summaries.sections import KINDS

MAX_JSON_DEPTH = 100

_COLUMNS = {
    "text": "summary|discharge summary|summary text|note|note text|content|section text|"
    "內容|全文|病摘|病歷摘要|出院病摘|出院病歷摘要|出院摘要",
    "id": "external id|summary id|doc|doc id|document id|note id|encounter id|編號|序號|住院序號",
    "patient_name": "patient|name|姓名|病人姓名|病患姓名",
    "chart_number": "chart|chart no|mrn|medical record number|病歷號|病歷號碼",
    "admitted_on": "admitted|admission date|date of admission|入院日期|住院日期",
    "discharged_on": "discharged|discharge date|date of discharge|出院日期",
}
# A record system may export a column for each section instead of one for the whole text.
_SECTION_COLUMNS = {
    kind.key: "|".join([kind.english, kind.chinese, kind.aliases, kind.labels]) for kind in KINDS
}
_ALIASES = {
    name: [alias for alias in aliases.split("|") if alias]
    for name, aliases in (_SECTION_COLUMNS | _COLUMNS).items()
}
_NAMES = {header_key(alias): name for name, more in _ALIASES.items() for alias in (name, *more)}
_ENGLISH_TITLES = {kind.key: kind.english for kind in KINDS}


def starts_with_header(file: File) -> bool:
    """For a table under another name, such as the .txt that Excel gives to Unicode text."""
    start = file.content[:400].decode("ascii", "ignore").replace("\0", "").lstrip()
    cells = re.split("[\t,;]", start.partition("\n")[0])
    names = {_NAMES.get(header_key(cell)) for cell in cells}
    return "text" in names and len(names - {None}) > 1


def read_rows(file: File) -> Iterator[Document | InputError]:
    for row in read_table(file, _ALIASES, required=[_required_column(file)]):
        if row.surplus:
            cause = _("It has more cells than the header. Put quotation marks around the text.")
            yield refuse(file.name, cause, row.number)
        else:
            yield _document(row.cells, file, row.number)


def _required_column(file: File) -> str:
    for column in ("text", "course", "history"):
        try:
            next(read_table(file, _ALIASES, required=[column]), None)
        except InputError:
            continue
        return column
    return "text"


def read_json(file: File) -> Iterator[Document | InputError]:
    text = decode(file)
    first_line = re.match(r"\s*(.*)", text)
    if first_line and not isinstance(_parse(first_line[1]), dict):
        whole = _parse(text)
        if isinstance(whole, dict | list):
            for number, record in enumerate(whole if isinstance(whole, list) else [whole], 1):
                yield _record(record, file, number, b"" if record is not whole else file.content)
            return
    for number, line in enumerate(re.finditer(r"^.*$", text, re.MULTILINE), start=1):
        if line[0].strip():
            yield _record(_parse(line[0]), file, number, line[0].encode())


def _parse(text: str) -> Any:
    try:
        # As text, 1.50 and an id of 20 digits stay as they were written.
        return json.loads(text, parse_float=str, parse_int=str, strict=False)
    except (ValueError, RecursionError):
        return None


def _record(record: Any, file: File, number: int, original: bytes) -> Document | InputError:
    if not isinstance(record, dict):
        return refuse(file.name, _("It is not a complete JSON object."), number)
    if "resourceType" in record:
        if _is_too_deep(record):
            cause = _("Its JSON is nested deeper than the limit of %(depth)d levels.")
            return refuse(file.name, cause % {"depth": MAX_JSON_DEPTH})
        try:
            return replace(read_fhir(record, file.name), original=original)
        except InputError as fault:
            return fault
    fields: dict[str, str] = {}
    # The documented keys win over their aliases.
    for key, value in sorted(record.items(), key=lambda item: header_key(item[0]) not in _COLUMNS):
        if isinstance(value, str) and (name := _NAMES.get(header_key(key))):
            fields.setdefault(name, value)
    if "text" not in fields and fields.keys().isdisjoint(_SECTION_COLUMNS):
        return refuse(file.name, _('It has no "text" that is a string.'), number)
    return _document(fields, file, number)


def _is_too_deep(record: dict[str, Any]) -> bool:
    level: list[Any] = [record]
    for _depth in range(MAX_JSON_DEPTH):
        level = [
            child
            for node in level
            for child in (node.values() if isinstance(node, dict) else node)
            if isinstance(child, dict | list)
        ]
    return bool(level)


def _document(fields: Mapping[str, str], file: File, number: int) -> Document | InputError:
    days: dict[str, date | None] = {}
    for name in ("admitted_on", "discharged_on"):
        written = fields.get(name, "").strip()
        days[name] = read_date(written)
        if written and days[name] is None:
            cause = _(
                "The date %(date)s is unclear. Write the year first: 2024-03-05 or 113/03/05."
            )
            return refuse(file.name, cause % {"date": written[:30]}, number)
    sections = (
        f"{title}:\n{fields[key]}" for key, title in _ENGLISH_TITLES.items() if fields.get(key)
    )
    return Document(
        text=fields.get("text") or "\n\n".join(sections),
        external_id=fields.get("id", ""),
        patient_name=fields.get("patient_name", ""),
        chart_number=fields.get("chart_number", ""),
        admitted_on=days["admitted_on"],
        discharged_on=days["discharged_on"],
        source=file.name,
        row=number,
    )
