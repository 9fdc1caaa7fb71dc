"""Files with a summary a row: CSV, TSV, xlsx, JSON Lines and JSON."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import cache
from typing import Any

from core.errors import InputError
from core.files import File, decode, refuse
from core.left_out import LeftOut
from core.tables import header_key, is_error_value, read_table, unread_parts
from language.i18n import gettext as _
from summaries.dates import is_day_first, read_date
from summaries.documents import Document
from summaries.readers.attachments import cell_text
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
    "born_on": "date of birth|birth date|birthday|dob|出生日期|生日",
    "sex": "gender|性別",
    "department": "dept|service|科別",
    "doctor": "attending|attending physician|physician|主治醫師",
}
_DATES = ("admitted_on", "discharged_on", "born_on")
_SEXES = {"m": "M", "male": "M", "男": "M", "f": "F", "female": "F", "女": "F"}
_MAIN_COLUMNS = ("text", "course", "history", "discharge_medication", "discharge_instructions")

DateOrder = Callable[[], bool | None]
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
    required, unread_sheets = _survey(file)

    @cache
    def day_first() -> bool | None:
        rows = read_table(file, _ALIASES, required)
        return is_day_first(" ".join(row.cells[name] for row in rows for name in _DATES))

    left_out: list[LeftOut] = []
    for row in read_table(file, _ALIASES, required, left_out):
        if row.surplus:
            cause = _("It has more cells than the header. Put quotation marks around the text.")
            yield refuse(file.name, cause, row.number)
        else:
            yield _document(row.cells, file, row.number, [*left_out, *unread_sheets], day_first)
        left_out.clear()  # It may quote this patient's words.


def _survey(file: File) -> tuple[list[str], list[LeftOut]]:
    """The column that the table is known by, and what a workbook holds beside its tables."""
    for column in _MAIN_COLUMNS:
        try:
            next(read_table(file, _ALIASES, [column]), None)
        except InputError:
            continue
        return [column], unread_parts(file, _ALIASES, [column])
    return ["text"], []


def read_json(file: File) -> Iterator[Document | InputError]:
    text = decode(file)
    day_first = cache(lambda: is_day_first(" ".join(re.findall(r'"[\d/.-]{8,10}"', text))))
    first_line = re.match(r"\s*(.*)", text)
    if first_line and not isinstance(_parse(first_line[1]), dict):
        whole = _parse(text)
        if isinstance(whole, dict | list):
            for number, record in enumerate(whole if isinstance(whole, list) else [whole], 1):
                yield _record(
                    record, file, number, b"" if record is not whole else file.content, day_first
                )
            return
    for number, line in enumerate(re.finditer(r"^.*$", text, re.MULTILINE), start=1):
        if line[0].strip():
            yield _record(_parse(line[0]), file, number, line[0].encode(), day_first)


def _parse(text: str) -> Any:
    try:
        # As text, 1.50 and an id of 20 digits stay as they were written.
        return json.loads(text, parse_float=str, parse_int=str, strict=False)
    except (ValueError, RecursionError):
        return None


def _record(
    record: Any, file: File, number: int, original: bytes, day_first: DateOrder
) -> Document | InputError:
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
    left_out = []
    # The documented keys win over their aliases.
    for key, value in sorted(record.items(), key=lambda item: header_key(item[0]) not in _COLUMNS):
        name = _NAMES.get(header_key(key))
        if (
            isinstance(value, list)
            and name in _SECTION_COLUMNS
            and all(isinstance(each, str) for each in value)
        ):
            value = "\n".join(value)
        if isinstance(value, str) and name and name not in fields:
            fields[name] = value
        elif value:
            left_out.append(LeftOut("column", key))
    if "text" not in fields and fields.keys().isdisjoint(_SECTION_COLUMNS):
        return refuse(file.name, _('It has no "text" that is a string.'), number)
    return _document(fields, file, number, left_out, day_first)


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


def _document(
    fields: Mapping[str, str],
    file: File,
    number: int,
    left_out: list[LeftOut],
    day_first: DateOrder,
) -> Document | InputError:
    if error := next(filter(is_error_value, fields.values()), ""):
        cause = _("A cell holds the spreadsheet error %(error)s in place of its text.")
        return refuse(file.name, cause % {"error": error}, number)
    chart_number = re.sub(
        r"(?i)\.0$|^(?:nan|null|none|n/?a|-)$", "", fields.get("chart_number", "").strip()
    )
    if re.fullmatch(r"(?i)\d(?:\.\d+)?e\+\d+", chart_number):
        cause = _("A spreadsheet has turned the chart number into %(number)s. Format it as text.")
        return refuse(file.name, cause % {"number": chart_number}, number)
    days: dict[str, date | None] = {}
    for name in _DATES:
        written = fields.get(name, "").strip()
        days[name] = read_date(written) or (read_date(written, day_first()) if written else None)
        if written and days[name] is None and name == "born_on":
            left_out.append(LeftOut("column", name))
        elif written and days[name] is None:
            cause = _(
                "The date %(date)s is unclear. Write the year first: 2024-03-05 or 113/03/05."
            )
            return refuse(file.name, cause % {"date": written[:30]}, number)
    place = _("%(file)s, row %(row)s") % {"file": file.name, "row": number}
    try:
        parts = [cell_text(fields.get("text", ""), place, left_out)] + [
            f"{title}:\n{cell_text(fields[key], place, left_out)}"
            for key, title in _ENGLISH_TITLES.items()
            if fields.get(key, "").strip()
        ]
    except InputError as fault:
        return fault
    return Document(
        text="\n\n".join(filter(None, parts)),
        external_id=fields.get("id", ""),
        patient_name=fields.get("patient_name", ""),
        chart_number=chart_number,
        admitted_on=days["admitted_on"],
        discharged_on=days["discharged_on"],
        born_on=days["born_on"],
        sex=_SEXES.get(fields.get("sex", "").strip().casefold(), ""),
        department=fields.get("department", ""),
        doctor=fields.get("doctor", ""),
        source=file.name,
        row=number,
        left_out=tuple(left_out),
    )
