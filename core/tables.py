"""Reading and writing tables: CSV, TSV and xlsx."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time
from itertools import islice
from typing import Any, Literal, NamedTuple

from core.files import MAX_FILE_BYTES, File, decode, open_zip, refuse
from core.left_out import LeftOut
from core.text import clean_text
from language.i18n import gettext as _

TableFormat = Literal["csv", "tsv", "xlsx"]
CONTENT_TYPES: dict[str, str] = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
HEADER_SEARCH_ROWS = 20

_SEPARATORS = "\t,;|"
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_ERROR_VALUE = re.compile(r"#(?:N/A|(?:REF|VALUE|NUM|NULL|DIV/0|SPILL|CALC)!|NAME\?)|#{4,}|Err:\d+")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"(?=\t|\n|\Z)')
_PLAIN_CELL = re.compile(r"[^\t\n]*")

csv.field_size_limit(MAX_FILE_BYTES)

Grid = Iterator[tuple[int, list[str]]]


class Row(NamedTuple):
    number: int
    cells: dict[str, str]  # Every column asked for; "" where the file lacks it.
    surplus: tuple[str, ...] = ()  # Cells beyond the header, as an unquoted comma leaves.


def header_key(name: str) -> str:
    """A header without its case, width, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name)).casefold()


def is_error_value(cell: str) -> bool:
    """Whether a spreadsheet wrote this in place of a formula's result."""
    return _ERROR_VALUE.fullmatch(cell) is not None


def read_table(
    file: File,
    columns: Mapping[str, Collection[str]],
    required: Collection[str],
    left_out: list[LeftOut] | None = None,
) -> Iterator[Row]:
    """The rows under the first header that has the required columns, on every sheet that has one.

    `columns` maps each column's name to its other accepted headers. Unread columns and struck text
    are added to `left_out`, before the row that they belong to is given.
    """
    left_out = [] if left_out is None else left_out
    found = False
    for sheet, grid in _named_grids(file, left_out):
        if header := _find_header(grid, columns, required):
            found = True
            yield from _rows(grid, *header, columns, left_out)
            if not sheet:
                return
    if not found:
        cause = _("No header row has the columns %(columns)s.") % {"columns": ", ".join(required)}
        raise refuse(file.name, cause)


def unread_parts(
    file: File, columns: Mapping[str, Collection[str]], required: Collection[str]
) -> list[LeftOut]:
    """A workbook's pictures, comments, and sheets that `read_table` passes over."""
    if not _is_workbook(file):
        return []
    parts = [
        LeftOut("picture" if "media" in name else "object", name.rpartition("/")[2])
        for name in open_zip(file).namelist()
        if re.fullmatch(r"xl/(?:media|embeddings)/.+|xl/comments.*\.xml", name)
    ]
    for sheet, grid in _named_grids(file, []):
        head = list(islice(grid, HEADER_SEARCH_ROWS))
        if head and not _find_header(iter(head), columns, required):
            parts.append(LeftOut("sheet", sheet))
    return parts


def _find_header(
    grid: Grid, columns: Mapping[str, Collection[str]], required: Collection[str]
) -> tuple[list[str], dict[str, int]] | None:
    names = {
        header_key(alias): name for name, others in columns.items() for alias in (name, *others)
    }
    for _number, header in islice(grid, HEADER_SEARCH_ROWS):
        positions: dict[str, int] = {}
        for index, cell in enumerate(header):
            if name := names.get(header_key(cell)):
                positions.setdefault(name, index)
        if all(name in positions for name in required):
            return header, positions
    return None


def _rows(
    grid: Grid,
    header: list[str],
    positions: dict[str, int],
    columns: Collection[str],
    left_out: list[LeftOut],
) -> Iterator[Row]:
    unread = {
        at: LeftOut("column", heading or str(at + 1))
        for at, heading in enumerate(header)
        if at not in positions.values()
    }
    for number, cells in grid:
        if cells == header:  # Repeated on each page, or where two files were joined.
            continue
        left_out += [
            column
            for at, column in unread.items()
            if any(cells[at : at + 1]) and column not in left_out
        ]
        values = dict.fromkeys(columns, "")
        values.update({name: cells[at] for name, at in positions.items() if at < len(cells)})
        yield Row(number, values, tuple(cell for cell in cells[len(header) :] if cell))


def _is_workbook(file: File) -> bool:
    return file.content.startswith(b"PK\x03\x04")


def grids(file: File) -> Iterator[Grid]:
    """Numbered, non-empty rows: for each sheet of a workbook, or each separator a text may use."""
    return (grid for _sheet, grid in _named_grids(file, []))


def _named_grids(file: File, left_out: list[LeftOut]) -> Iterator[tuple[str, Grid]]:
    if file.content.startswith(b"\xd0\xcf\x11\xe0"):
        cause = _("It is an old or password-protected Office file. Save it as xlsx or CSV.")
        raise refuse(file.name, cause)
    if _is_workbook(file):
        yield from ((name, _tidy(grid)) for name, grid in _sheets(file, left_out))
        return
    text = decode(file)
    head = text[:20_000]
    for separator in [each for each in _SEPARATORS if each in head] or "\t":
        rows = _tab_rows(text) if separator == "\t" else _csv_rows(file.name, text, separator)
        yield "", _tidy(rows)


def _tidy(grid: Grid) -> Grid:
    for number, cells in grid:
        cells = [_unguard(clean_text(cell).strip()) for cell in cells]
        if any(cells):
            yield number, cells


def _csv_rows(name: str, text: str, separator: str) -> Grid:
    lines = (line.group() for line in re.finditer(r"[^\n]*\n|[^\n]+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    # As a spreadsheet counts them: a cell of many lines is in one row.
    for number, cells in enumerate(reader, start=1):
        # An open quote silently swallows the rest of the file.
        if cells and cells[-1].endswith("\n") and '"' + cells[-1] == text[-len(cells[-1]) - 1 :]:
            raise refuse(name, _("A quotation mark is opened and never closed."), number)
        yield number, cells


def _tab_rows(text: str) -> Grid:
    """TSV, where spreadsheets quote cells and other programs leave a leading `"` as it is."""
    position, number = 0, 1
    while position < len(text):
        cells = []
        while True:
            quoted = _QUOTED_CELL.match(text, position)
            if quoted and not ("\t" in quoted.group() and "\n" in quoted.group()):
                cells.append(quoted.group()[1:-1].replace('""', '"'))
                position = quoted.end() + 1
            elif plain := _PLAIN_CELL.match(text, position):
                cells.append(plain.group())
                position = plain.end() + 1
            if text[position - 1 : position] != "\t":
                break
        yield number, cells
        number += 1


def _sheets(file: File, left_out: list[LeftOut]) -> Iterator[tuple[str, Grid]]:
    import openpyxl

    archive = open_zip(file)
    damaged = refuse(file.name, _("It is not a readable xlsx workbook."))

    def rows(sheet: Any) -> Grid:
        try:
            if not has_inline_runs:
                sheet.reset_dimensions()  # Some programs declare a wrong size.
            for number, cells in enumerate(sheet.iter_rows(), start=1):
                yield number, [_shown(cell, left_out) for cell in cells]
        except Exception:  # openpyxl lets through whatever its zip and XML readers raise.
            raise damaged from None

    try:
        # openpyxl's streaming mode drops the formatting of runs that are kept in the sheet itself.
        has_inline_runs = any(
            b"<rPr>" in archive.read(name)
            for name in archive.namelist()
            if name.startswith("xl/worksheets/")
        )
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(
                io.BytesIO(file.content),
                read_only=not has_inline_runs,
                data_only=True,
                rich_text=True,
            )
    except Exception:
        raise damaged from None
    return ((sheet.title, rows(sheet)) for sheet in book.worksheets)


def _shown(cell: Any, left_out: list[LeftOut]) -> str:
    """The cell's text without what is struck through."""
    if cell.value is None:
        return ""
    text = ""
    for run in cell.value if isinstance(cell.value, list) else [cell.value]:
        font, part = getattr(run, "font", cell.font), _cell_text(getattr(run, "text", run))
        if font and font.strike:
            left_out.append(LeftOut("struck", part))
        else:
            is_power = font and font.vertAlign == "superscript" and part[:1].isdigit()
            text += f"^{part}" if is_power else part
    return text


def _cell_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "").replace("\r\n", "\n")


def _guard(value: object) -> object:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], table_format: TableFormat
) -> bytes:
    """A table whose text stays text in a spreadsheet, and that `read_table` reads back whole."""
    if table_format == "xlsx":
        return _write_workbook(header, rows)
    output = io.StringIO()
    is_csv = table_format == "csv"
    writer = csv.writer(
        output, delimiter="," if is_csv else "\t", lineterminator="\r\n" if is_csv else "\n"
    )
    writer.writerow(map(_guard, header))
    writer.writerows(map(_guard, row) for row in rows)
    # Without the mark, Excel in Taiwan reads CSV as Big5.
    return output.getvalue().encode("utf-8-sig" if is_csv else "utf-8")


def _write_workbook(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        text = WriteOnlyCell(sheet, clean_text(str(value)))
        text.data_type = "s"
        return text

    sheet.append([cell(name) for name in header])
    for row in rows:
        sheet.append([cell(value) for value in row])
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()
