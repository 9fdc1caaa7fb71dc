"""One page's text and ruled tables, from top to bottom."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from core.left_out import LeftOut
from summaries.readers.glyphs import UNREAD, in_font
from summaries.readers.grids import table_text
from summaries.readers.pdf.lines import Glyph, TextLine, lines_of, typed

_THICKEST_RULE = 3
_MOST_EDGES = 3000  # More are a drawing, and finding tables among them takes minutes.
# Ligatures, and the twins that Chinese fonts give for their characters.
_COMPATIBLE = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5\uf900-\ufaff]")

Box = tuple[float, float, float, float]


class Item(NamedTuple):
    """A line or a table. Its place is a share of the page's height."""

    place: float
    text: str
    after_gap: bool


class Page(NamedTuple):
    height: float
    lines: list[TextLine]
    tables: list[tuple[float, str]]  # Each with its top.


def read_page(page: Any, left_out: list[LeftOut]) -> Page:
    glyphs = [*_glyphs(page, left_out), *_annotations(page, left_out)]
    tables = []
    for table in _tables(page):
        inside = [glyph for glyph in glyphs if any(_is_in(glyph, cell) for cell in table.cells)]
        if inside:
            glyphs = list(_without(glyphs, inside))
            tables.append((table.bbox[1], table_text(list(_rows(table, inside)))))
    return Page(page.height or 1, lines_of(glyphs), tables)


def items_of(pages: Sequence[Page]) -> Iterator[list[Item]]:
    """All pages are typed on one grid, so that a table's columns hold across a page break."""
    texts = iter(_typed([line for page in pages for line in page.lines]))
    steps = sorted(
        below.baseline - above.baseline for page in pages for above, below in pairwise(page.lines)
    )
    pitch = steps[len(steps) // 4] if steps else 0
    for page in pages:
        found = [(line.baseline, line.size, next(texts)) for line in page.lines]
        found = sorted([*found, *((top, 0.0, text) for top, text in page.tables)])
        yield [
            Item(
                top / page.height,
                text,
                bool(at) and top - found[at - 1][0] > max(1.6 * pitch, 1.7 * size),
            )
            for at, (top, size, text) in enumerate(found)
        ]


def _without(glyphs: Sequence[Glyph], others: Sequence[Glyph]) -> Iterator[Glyph]:
    gone = set(others)
    return (glyph for glyph in glyphs if glyph not in gone)


def _typed(lines: Sequence[TextLine]) -> list[str]:
    return typed(lines, min((line.pieces[0].left for line in lines), default=0))


def _glyphs(page: Any, left_out: list[LeftOut]) -> Iterator[Glyph]:
    strokes = [
        each
        for each in [*page.lines, *page.rects][:_MOST_EDGES]
        if each["height"] < 2 < each["width"]
    ] + [
        {**note, "top": middle, "bottom": middle}
        for note in page.annots
        if _name(note["data"].get("Subtype")) == "StrikeOut"
        for middle in [(note["top"] + note["bottom"]) / 2]
    ]

    def fate(char: dict[str, Any]) -> str:
        if abs(char["matrix"][1]) > 0.2 * abs(char["matrix"][0]):
            return "margin"  # A watermark, or a line up the side.
        baseline, middle = _baseline(char), (char["x0"] + char["x1"]) / 2
        is_struck = any(
            each["x0"] < middle < each["x1"]
            and 0.15 < (baseline - (each["top"] + each["bottom"]) / 2) / (char["size"] or 1) < 0.5
            for each in strokes
        )
        return "struck" if is_struck else ""

    for kind, run in groupby(page.chars, fate):
        chars = list(run)
        if kind:
            text = "".join(char["text"] for char in chars)
            left_out += [LeftOut(kind, text)] if text.strip() else []
            continue
        for char in chars:
            size = max(char["size"], 1)
            yield Glyph(_text(char, left_out), char["x0"], char["x1"], _baseline(char), size)


def _baseline(char: dict[str, Any]) -> float:
    # The glyph's box follows a raised baseline, which the text's matrix does not.
    return char["bottom"] - 0.2 * char["size"]


def _text(char: dict[str, Any], left_out: list[LeftOut]) -> str:
    text, font = char["text"], str(char["fontname"])
    if code := re.fullmatch(r"\(cid:(\d+)\)", text):
        known = {"9": "\t", "127": "•"}
        if code[1] in known and re.search("Helvetica|Times|Courier", font):
            return known[code[1]]
        left_out.append(LeftOut("symbol", font.rpartition("+")[2]))
        return UNREAD
    if text == "\u3000" and char["x1"] - char["x0"] < 0.7 * char["size"]:
        return " "  # Chinese fonts draw both spaces with one glyph.
    if text.isascii() or "\uf020" <= text <= "\uf0ff" or "dings" in font:
        text = in_font(text, font, left_out)
    return _COMPATIBLE.sub(lambda each: unicodedata.normalize("NFKC", each[0]), text)


def _annotations(page: Any, left_out: list[LeftOut]) -> Iterator[Glyph]:
    """What was typed into a form is kept beside the page, not on it."""
    for note in page.annots:
        data = note["data"]
        if _name(data.get("Subtype")) != "Widget":
            if _name(data.get("Subtype")) == "FileAttachment":
                left_out.append(LeftOut("object", str(note["contents"] or "attachment")))
            elif note["contents"] and _name(data.get("Subtype")) != "Link":
                left_out.append(LeftOut("comment", str(note["contents"])))
            continue
        parent = data.get("Parent")
        field = {**(parent if isinstance(parent, dict) else {}), **data}
        value = field.get("V")
        if _name(field.get("FT")) == "Btn":
            text = "☐" if _name(data.get("AS", value)) in ("", "Off") else "☑"
        elif isinstance(value, bytes):
            text = value.decode("utf-16" if value.startswith(b"\xfe\xff") else "latin-1", "replace")
        else:
            continue
        size = min(max(note["bottom"] - note["top"], 1), 11)
        baseline = min((note["top"] + note["bottom"]) / 2 + 0.3 * size, note["top"] + 1.5 * size)
        beside = (_baseline(char) for char in page.chars)
        baseline = next((each for each in beside if abs(each - baseline) < 0.6 * size), baseline)
        yield Glyph(f"{text} ", note["x0"], note["x1"], baseline, size)


def _name(value: Any) -> str:
    return str(getattr(value, "name", ""))


def _tables(page: Any) -> list[Any]:
    def is_rule(each: dict[str, Any]) -> bool:
        """The edges of a shaded band are not rules."""
        if each["object_type"] != "rect":
            return each["object_type"] in ("line", "curve")
        return bool(each["stroke"]) or min(each["width"], each["height"]) < _THICKEST_RULE

    ruled = page.filter(is_rule)
    if not 0 < len(ruled.edges) <= _MOST_EDGES:
        return []
    return [table for table in ruled.find_tables() if len({cell[0] for cell in table.cells}) > 1]


def _is_in(glyph: Glyph, box: Box) -> bool:
    left, top, right, bottom = box
    middle = glyph.baseline - 0.3 * glyph.size
    return top <= middle < bottom and left <= (glyph.left + glyph.right) / 2 < right


def _rows(table: Any, glyphs: Sequence[Glyph]) -> Iterator[list[str]]:
    cells: list[Box] = sorted(table.cells)
    texts = {
        cell: "\n".join(_typed(lines_of([glyph for glyph in glyphs if _is_in(glyph, cell)])))
        for cell in cells
    }
    edges: list[float] = []  # Of the last row that was not a merged form of the one before.
    for top in sorted({cell[1] for cell in cells}):
        row = [cell for cell in cells if cell[1] <= top < cell[3]]
        lefts = [cell[0] for cell in row]
        edges = edges if len(lefts) > 2 and set(lefts) < set(edges) else lefts
        by_left = {cell[0]: texts[cell] for cell in row}
        yield [by_left.get(left, "") for left in edges]
