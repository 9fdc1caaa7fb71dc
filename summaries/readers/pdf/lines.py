"""Glyphs at places on a page, as lines of text whose columns still line up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from summaries.characters import run_together, width
from summaries.readers.glyphs import superscript

# In ems.
_WORD_GAP = 0.15
_COLUMN_GAP = 0.8
_SAME_LINE = 0.25
_SCRIPT_REACH = 0.7


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float  # From the top of the page.
    size: float


@dataclass
class Piece:
    """Text that runs on with no jump in it."""

    text: str
    left: float
    right: float


@dataclass
class TextLine:
    baseline: float
    size: float
    pieces: list[Piece]


def lines_of(glyphs: Sequence[Glyph]) -> list[TextLine]:
    rows: list[list[Glyph]] = []
    for glyph in sorted(glyphs, key=lambda each: each.baseline):
        if rows and glyph.baseline - rows[-1][0].baseline <= _SAME_LINE * min(
            glyph.size, rows[-1][0].size
        ):
            rows[-1].append(glyph)
        else:
            rows.append([glyph])
    rows = [row for row in rows if any(glyph.text.strip() for glyph in row)]
    return _with_wrapped_cells([_line(row) for row in _with_scripts(rows)])


def _size(row: Sequence[Glyph]) -> float:
    return median(glyph.size for glyph in row)


def _with_scripts(rows: list[list[Glyph]]) -> Iterator[list[Glyph]]:
    """A row of small glyphs just above or below a line is its superscripts or subscripts."""
    places = [(median(glyph.baseline for glyph in row), _size(row)) for row in rows]
    scripts = set()
    for at, (baseline, size) in enumerate(places):
        hosts = [
            (abs(places[other][0] - baseline), other)
            for other in range(max(at - 2, 0), min(at + 3, len(rows)))
            if other != at
            and other not in scripts
            and (size < 0.9 * places[other][1] or 4 * len(rows[at]) < len(rows[other]))
            and abs(places[other][0] - baseline) < _SCRIPT_REACH * places[other][1]
            and _touches(rows[at], rows[other])
        ]
        if hosts:
            rows[min(hosts)[1]] += rows[at]
            scripts.add(at)
    return (row for at, row in enumerate(rows) if at not in scripts)


def _touches(small: Sequence[Glyph], host: Sequence[Glyph]) -> bool:
    first = min(small, key=lambda glyph: glyph.left)
    gaps = (min(abs(first.left - each.right), abs(each.left - first.right)) for each in host)
    return min(gaps) < 0.5 * first.size


def _line(row: list[Glyph]) -> TextLine:
    size = _size(row)
    baseline = median(glyph.baseline for glyph in row if glyph.size >= size)
    glyphs: list[Glyph] = []
    for glyph in sorted(row, key=lambda each: each.left):
        # Bold type is sometimes the same glyph drawn again.
        reach = 0.3 * (glyph.right - glyph.left)
        if not (glyphs and glyphs[-1].text == glyph.text and glyph.left - glyphs[-1].left < reach):
            glyphs.append(glyph)
    pieces: list[Piece] = []
    for is_raised, run in groupby(glyphs, lambda each: baseline - each.baseline > 0.2 * size):
        for at, glyph in enumerate(run):
            gap = (glyph.left - pieces[-1].right) / size if pieces else _COLUMN_GAP
            text = (
                superscript(glyph.text) if is_raised and not at and gap < _WORD_GAP else glyph.text
            )
            if gap >= _COLUMN_GAP:
                pieces.append(Piece(text, glyph.left, glyph.right))
            else:
                is_spaced = gap > _WORD_GAP and text.strip() and pieces[-1].text[-1:].strip()
                pieces[-1].text += f" {text}" if is_spaced else text
                pieces[-1].right = max(glyph.right, pieces[-1].right)
    return TextLine(baseline, size, [piece for piece in pieces if piece.text.strip()])


def _with_wrapped_cells(lines: list[TextLine]) -> list[TextLine]:
    """In a table with no rules, a cell's other lines may stand above its row as well as below.

    They belong to the row on their side of the widest gap.
    """
    widest = [
        max(len(each.pieces) for each in lines[max(at - 3, 0) : at + 4]) for at in range(len(lines))
    ]
    rows = [at for at, line in enumerate(lines) if len(line.pieces) >= max(3, widest[at] - 1)]
    joined = set()
    for upper, lower in pairwise(rows):
        gaps = [
            below.baseline - above.baseline for above, below in pairwise(lines[upper : lower + 1])
        ]
        if not 1 < len(gaps) <= 5 or max(gaps) < 1.15 * sorted(gaps)[-2]:
            continue
        cut = upper + gaps.index(max(gaps))
        heads = range(lower - 1, cut, -1)
        if max(gaps) < 2.2 * lines[lower].size and _same_columns(lines[upper], lines[lower]):
            joined |= {at for at in heads if _put_before(lines[at], lines[lower])}
    return [line for at, line in enumerate(lines) if at not in joined]


def _overlap(first: Piece, second: Piece) -> bool:
    return first.left < second.right and second.left < first.right


def _same_columns(first: TextLine, second: TextLine) -> bool:
    return all(any(_overlap(each, other) for other in first.pieces) for each in second.pieces[:3])


def _put_before(head: TextLine, row: TextLine) -> bool:
    under = [[each for each in row.pieces if _overlap(each, piece)] for piece in head.pieces]
    if any(len(found) > 1 for found in under):
        return False
    for piece, found in zip(head.pieces, under, strict=True):
        if found:
            found[0].text = run_together(piece.text, found[0].text)
        else:
            row.pieces = sorted([*row.pieces, piece], key=lambda each: each.left)
    row.baseline = head.baseline
    return True


def typed(lines: Sequence[TextLine], margin: float) -> list[str]:
    """Each line in fixed-width text, on a grid fine enough that no cell runs into the next."""
    pieces = [piece for line in lines for piece in line.pieces]
    if not pieces:
        return []
    usual = median((each.right - each.left) / max(width(each.text), 1) for each in pieces) or 1
    rooms = (
        (second.left - first.left) / (width(first.text.rstrip()) + 3)
        for line in lines
        for first, second in pairwise(line.pieces)
    )
    unit = max(min([usual, *rooms]), usual / 5, 0.5)
    texts = []
    for line in lines:
        text = ""
        for piece in line.pieces:
            column = min(round((piece.left - margin) / unit), 2000)
            text += " " * max(column - width(text), 2 if text else 0) + piece.text.rstrip()
        texts.append(text)
    return texts
