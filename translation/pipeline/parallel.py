"""Reading translated sentences: JSON Lines of `en` and `zh`, or a table of two columns."""

from collections.abc import Iterator
from itertools import islice

from core.files import File, json_lines, refuse
from core.tables import HEADER_SEARCH_ROWS, grids, header_key, read_table
from language.i18n import gettext as _
from translation.pieces import Pair
from translation.smt.masked.words import is_chinese

MAX_SENTENCE_CHARACTERS = 5000
_COLUMNS = {
    "en": ("english", "source", "英文", "原文"),
    "zh": ("chinese", "target", "中文", "譯文"),
}


def read_pairs(file: File) -> list[Pair]:
    pairs = []
    for number, english, chinese in _rows(file):
        if not (isinstance(english, str) and isinstance(chinese, str)):
            raise refuse(file.name, _("Both “en” and “zh” must be there, as text."), number)
        if not (english.strip() and chinese.strip()):
            raise refuse(file.name, _("The English or the Chinese is missing."), number)
        check_length(file, max(english, chinese, key=len), number)
        pairs.append(Pair(english.strip(), chinese.strip()))
    if not any(is_chinese(pair.zh) for pair in pairs):
        raise refuse(file.name, _("It holds no English sentence with a Chinese translation."))
    return pairs


def check_length(file: File, sentence: str, row: int) -> None:
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        cause = _("The sentence is longer than the limit of %(limit)d characters.")
        raise refuse(file.name, cause % {"limit": MAX_SENTENCE_CHARACTERS}, row)


def _rows(file: File) -> Iterator[tuple[int, object, object]]:
    start = file.content[:400].decode("ascii", "ignore").replace("\0", "").lstrip()
    if file.suffix in (".jsonl", ".json", ".ndjson") or start.startswith("{"):
        return ((number, row.get("en"), row.get("zh")) for number, row in json_lines(file))
    heads = [list(islice(grid, HEADER_SEARCH_ROWS)) for grid in grids(file)]
    headers = {header_key(cell) for head in heads for _number, cells in head for cell in cells}
    if all(headers & {name, *others} for name, others in _COLUMNS.items()):
        rows = read_table(file, _COLUMNS, _COLUMNS)
        return (_headed(file, row.number, row.cells, row.surplus) for row in rows)
    # With no header, the right separator is the one that parts English from Chinese best.
    fits = [sum(_fit(cells) for _number, cells in head) for head in heads]
    grid = next(islice(grids(file), fits.index(max(fits)), None)) if fits else iter(())
    return (_headless(file, number, cells) for number, cells in grid)


def _fit(cells: list[str]) -> float:
    if len(cells) < 2 or not is_chinese(cells[1]) or any(cells[2:]):
        return 0
    return 1 if cells[1][0].isascii() else 1.1


def _headed(
    file: File, number: int, cells: dict[str, str], surplus: tuple[str, ...]
) -> tuple[int, str, str]:
    return _headless(file, number, [cells["en"], cells["zh"], *surplus])


def _headless(file: File, number: int, cells: list[str]) -> tuple[int, str, str]:
    if len(cells) < 2 or any(cells[2:]):
        raise refuse(file.name, _("Each row needs two cells: English, then Chinese."), number)
    return number, cells[0], cells[1]
