"""A print-out's lines without its furniture: page numbers, repeated page headers and rules."""

import re
from typing import NamedTuple

from summaries.characters import narrow
from summaries.fields import read_fields

PAGE_NUMBER = re.compile(
    r"(?i)(?<![^\s|(\[-])(?:"
    r"(?:page|pg\.?|頁 *[次碼數])(?: no\.?)? *:? *\d{1,3}(?: *(?:/|of) *\d{1,3})?|"
    r"p\. ?\d{1,2} *(?:/|of) *\d{1,2}|"
    r"(?:共 *\d+ *頁[ ,/]*)?第 *\d+ *(?:/ *\d+ *)?頁(?:[ ,/]*\(?共 *\d+ *頁\)?)?"
    r")(?![^\s|)\]-])"
)
_PAGE_LINE = re.compile(
    r"(?i)[-–—] ?\d{1,3} ?[-–—]|\W*(?:continued(?: on next page)?|續下頁|接下頁|[承接]上頁)\W*"
)
_END = re.compile(r"(?i)\W*(?:以下空白|end of (?:report|document|summary))\W*")
_BARE_NUMBER = re.compile(r"\d{1,2}(?: ?(?:/|of) ?\d{1,2})?")
_RULE = re.compile(r"[\s|+:]*(?:[-=_*~#.·–—─-╿][\s|+:]*){3,}")
_UPRIGHT = str.maketrans(dict.fromkeys("│┃║｜", "|"))
_LETTERHEAD_LINES = 12
_IDENTIFYING = ("name", "chart_number", "hospital", "title")


class Line(NamedTuple):
    text: str
    indent: int = 0  # Columns taken by a heading on the same line.
    after_break: bool = False  # A page ended just above it.
    is_rule: bool = False  # Its text is then empty.

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()


def content_lines(text: str) -> list[Line]:
    """What stood on either side of a page break follows on, with no gap between."""
    text = re.sub(r"(?<=[a-z,] )\f(?=\S)", "", text)  # Put in mid-sentence.
    rows = re.sub(r"\n?\f\n?", "\n\f\n", text.translate(_UPRIGHT)).split("\n")
    lines: list[Line] = []
    seen: set[tuple[str, str]] = set()
    letterhead: set[str] = set()
    at_break = False
    for at, row in enumerate(rows):
        row, is_furniture = _without_page_number(row.rstrip(" ") if row != "\f" else "")
        words = " ".join(row.split())
        is_furniture = is_furniture or rows[at] == "\f" or _is_beside_break(rows, at, words)
        if words and (fields := _identifying(row, seen, at < _LETTERHEAD_LINES or at_break)):
            is_furniture = is_furniture or fields <= seen
            if at < _LETTERHEAD_LINES:
                seen |= fields
        if is_furniture or (at_break and words in letterhead):
            while lines and lines[-1].is_blank:
                lines.pop()
            at_break = bool(lines)
        elif (words and _RULE.fullmatch(words)) or _END.fullmatch(words):
            lines += [] if at_break else [Line("", is_rule=True)]
        elif words or not at_break:
            lines.append(Line(row, after_break=at_break))
            at_break = False
            if at < _LETTERHEAD_LINES and seen and read_fields(row, in_letterhead=True):
                letterhead.add(words)
    return lines


def _without_page_number(row: str) -> tuple[str, bool]:
    """The row, and whether it held nothing else. "See page 2" is no page number."""
    text = narrow(row)
    if _PAGE_LINE.fullmatch(text.strip()):
        return "", True
    found = PAGE_NUMBER.search(text) if len(text) < 300 else None
    if found is None:
        return row, False
    before, after = text[: found.start()], text[found.end() :]
    if not any(map(str.isalnum, before + after)):
        return "", True
    rest = f"{row[: found.start()]}  {row[found.end() :]}".rstrip()
    stands_apart = re.search(r"(?:^|  |[\t|] *)$", before) and re.match(r"$|  | *[\t|]", after)
    return rest if stands_apart or read_fields(rest, in_letterhead=True) else row, False


def _is_beside_break(rows: list[str], at: int, words: str) -> bool:
    """A bare number is a page's only if it is set in from the margin, at the page's edge."""
    if not (_BARE_NUMBER.fullmatch(words) and rows[at].startswith(" " * 20)):
        return False
    following = (row for row in rows[at + 1 : at + 6] if row == "\f" or row.strip())
    return not rows[at - 1].strip() and next(following, "\f") == "\f"


def _identifying(row: str, seen: set[tuple[str, str]], is_likely: bool) -> set[tuple[str, str]]:
    """The fields of a line that says whose summary this is."""
    if not is_likely and not any(value in row for key, value in seen if key in _IDENTIFYING):
        return set()
    blocks = read_fields(row, in_letterhead=True)
    if not any(block.field in _IDENTIFYING and block.cells[1] for block in blocks):
        return set()
    return {(block.field, block.cells[1] if block.field else block.text) for block in blocks}
