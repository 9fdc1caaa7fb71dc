"""Word documents, read as they would print with their tracked changes accepted.

python-docx is not used: its text leaves out tracked insertions, list numbers and symbols.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from summaries.documents import Document
from summaries.headings import kind_of_title
from summaries.readers.narrative import find_path, local_name, superscript

PARTS = re.compile(r"word/(?:document|numbering|styles|header\d*)\.xml")
BODY = "word/document.xml"

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_TEXT = frozenset(["del", "moveFrom", "pPr", "Fallback"])
# In the Symbol font "m" prints as µ: read as a letter, micrograms would become milligrams.
_SYMBOL_FONT = str.maketrans("abgdmD\xa3\xb3\xb1\xb0\xb4\xad\xaf\xae\xb7", "αβγδμΔ≤≥±°×↑↓→•")


def read_word(parts: Mapping[str, Element], name: str) -> Document:
    reader = _Reader(parts)
    roots = [*(root for part, root in parts.items() if "header" in part), parts[BODY]]
    return Document("\n".join(line for root in roots for line in reader.lines(root)), source=name)


class _Reader:
    def __init__(self, parts: Mapping[str, Element]) -> None:
        numbering = parts.get("word/numbering.xml", Element(""))
        abstract = _by_attribute(numbering, "abstractNum", "abstractNumId")
        self.lists = {
            list_id: abstract.get(_setting(definition, "abstractNumId"), Element(""))
            for list_id, definition in _by_attribute(numbering, "num", "numId").items()
        }
        self.styles = _by_attribute(parts.get("word/styles.xml", Element("")), "style", "styleId")
        self.items_seen: Counter[tuple[str, str]] = Counter()

    def lines(self, parent: Element) -> Iterator[str]:
        for element in parent:
            tag = local_name(element)
            if tag == "p":
                text = "".join(self._pieces(element))
                yield self._marker(element) + text if text.strip() else ""
            elif tag == "tr":
                yield self._row(element)
            elif tag not in _NOT_TEXT:
                yield from self.lines(element)

    def _row(self, row: Element) -> str:
        cells = ["\n".join(self.lines(cell)).strip() for cell in row.iterfind("{*}tc")]
        # Hospital forms put a heading in one cell and its text in the next.
        is_form = (
            len(cells) == 2 and kind_of_title(cells[0].lstrip("(（0123456789.)）")) is not None
        )
        return f"\n{cells[0].rstrip(':：')}:\n{cells[1]}" if is_form else "\t".join(cells)

    def _pieces(self, parent: Element) -> Iterator[str]:
        for element in parent:
            tag = local_name(element)
            if tag == "r":
                yield self._run(element)
            elif tag == "txbxContent":
                yield "\n" + "\n".join(self.lines(element)) + "\n"
            elif tag not in _NOT_TEXT:
                yield from self._pieces(element)

    def _run(self, run: Element) -> str:
        if any(_is_on(run, effect) for effect in ("strike", "dstrike", "vanish")):
            return ""
        text = ""
        for element in run:
            tag = local_name(element)
            if tag == "t":
                text += element.text or ""
            elif tag == "sym":
                text += _symbol(element)
            else:
                text += _CHARACTERS.get(tag) or "".join(self._pieces(element))
        if _setting(run, "rPr/rFonts", "ascii") == "Symbol":
            text = re.sub("[\uf020-\uf0ff]", lambda code: chr(ord(code[0]) & 0xFF), text)
            text = text.translate(_SYMBOL_FONT)
        return superscript(text) if _setting(run, "rPr/vertAlign") == "superscript" else text

    def _marker(self, paragraph: Element) -> str:
        """The number or bullet that Word draws before an item of a list."""
        style = self.styles.get(_setting(paragraph, "pPr/pStyle"), Element(""))
        list_id = _setting(paragraph, "pPr/numPr/numId") or _setting(style, "pPr/numPr/numId")
        if list_id not in self.lists:
            return ""
        depth = _setting(paragraph, "pPr/numPr/ilvl") or "0"
        level = _by_attribute(self.lists[list_id], "lvl", "ilvl").get(depth, Element(""))
        if depth != "0" or _setting(level, "numFmt") == "bullet":
            return "• "
        self.items_seen[list_id, depth] += 1
        return f"{self.items_seen[list_id, depth]}. "


def _symbol(element: Element) -> str:
    code = _attribute(element, "char")
    if _attribute(element, "font") != "Symbol" or not re.fullmatch("[0-9A-Fa-f]{2,4}", code):
        return "□"
    return chr(int(code, 16) & 0xFF).translate(_SYMBOL_FONT)


def _is_on(run: Element, effect: str) -> bool:
    element = run.find(f"{{*}}rPr/{{*}}{effect}")
    return element is not None and _attribute(element, "val") not in ("0", "false", "off")


def _by_attribute(parent: Element, tag: str, attribute: str) -> dict[str, Element]:
    return {_attribute(child, attribute): child for child in parent.iterfind(f"{{*}}{tag}")}


def _setting(element: Element, path: str, attribute: str = "val") -> str:
    found = find_path(element, path)
    return "" if found is None else _attribute(found, attribute)


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
