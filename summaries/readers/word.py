"""Word documents, read as they would print with their tracked changes accepted.

python-docx is not used: its text leaves out tracked insertions, list numbers and symbols.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from core.files import File, parse_xml
from core.left_out import LeftOut
from summaries.readers.glyphs import fraction, in_font, superscript, with_powers_joined
from summaries.readers.grids import MAX_COLUMNS, table_text
from summaries.readers.margins import from_margins
from summaries.readers.narrative import find_path, local_name

BODY = "word/document.xml"

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_TEXT = frozenset(["moveFrom", "pPr", "rPr", "sdtPr", "Fallback", "rt"])
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,3})\s.*?\\f\s+"([^"]+)"')
_DEEPEST_STYLE = 10
_NOTHING = Element("")

Part = Callable[[str], File | None]
Embedded = Callable[[File, list[LeftOut]], str]


def word_text(part: Part, embedded: Embedded, left_out: list[LeftOut]) -> str:
    """`part` gives a member of the package, and `embedded` reads a file that is set into it."""
    reader = _Reader(part, embedded, left_out)
    body = list(reader.lines(reader.root(BODY)))
    margins = [
        line
        for link in reader.links.values()
        if link.get("Type", "").endswith(("/header", "/footer"))
        for text in reader.lines(reader.root(_target(link)))
        for line in text.split("\n")
    ]
    for comment in reader.root("word/comments.xml"):
        left_out.append(LeftOut("comment", _all_text(comment)))
    above = from_margins(margins, left_out)
    return with_powers_joined("\n".join([*above, *[""] * bool(above), *body]))


class _Reader:
    def __init__(self, part: Part, embedded: Embedded, left_out: list[LeftOut]) -> None:
        self.part, self.embedded, self.left_out = part, embedded, left_out
        numbering = self.root("word/numbering.xml")
        abstract = _by_attribute(numbering, "abstractNum", "abstractNumId")
        self.lists = {
            list_id: abstract.get(_setting(definition, "abstractNumId"), _NOTHING)
            for list_id, definition in _by_attribute(numbering, "num", "numId").items()
        }
        self.styles = _by_attribute(self.root("word/styles.xml"), "style", "styleId")
        self.links = {
            each.get("Id", ""): each for each in self.root("word/_rels/document.xml.rels")
        }
        self.notes = {
            f"{kind}Reference": _by_attribute(self.root(f"word/{kind}s.xml"), kind, "id")
            for kind in ("footnote", "endnote")
        }
        self.items_seen: Counter[str] = Counter()

    def root(self, name: str) -> Element:
        file = self.part(name)
        return parse_xml(file) if file else _NOTHING

    def lines(self, parent: Element) -> Iterator[str]:
        for element in parent:
            tag = local_name(element)
            if tag == "p":
                yield self._paragraph(element)
            elif tag == "tbl":
                yield table_text(list(self._rows(element)))
            elif tag == "altChunk":
                link = self.links.get(_attribute(element, "id"), _NOTHING)
                if chunk := self.part(_target(link)):
                    yield self.embedded(chunk, self.left_out)
                else:
                    self.left_out.append(LeftOut("object", link.get("Target", "altChunk")))
            elif tag not in _NOT_TEXT:
                yield from self.lines(element)

    def _rows(self, table: Element) -> Iterator[list[str]]:
        above: list[str] = []
        for row in _within(table, "tr"):
            if find_path(row, "trPr/del") is not None:
                self._leave_out("struck", _all_text(row))
                continue
            cells = [""] * _count(row, "trPr/gridBefore", 0)
            for cell in _within(row, "tc"):
                text = "\n".join(self.lines(cell))
                merge = find_path(cell, "tcPr/vMerge")
                if merge is not None and _attribute(merge, "val") != "restart" and not text.strip():
                    text = "".join(above[len(cells) : len(cells) + 1])
                cells += [text, *[""] * (_count(cell, "tcPr/gridSpan", 1) - 1)]
            yield cells
            above = cells

    def _paragraph(self, paragraph: Element) -> str:
        styles = self._styles(_setting(paragraph, "pPr/pStyle"))
        below: list[str] = []  # Text boxes, which must not cut its sentence in two.
        text = "".join(self._pieces(paragraph, styles, below))
        text = self._marker([paragraph, *styles]) + text if text.strip() else ""
        return "\n".join([text, *below])

    def _styles(self, style_id: str) -> list[Element]:
        """The style and those that it is based on, nearest first."""
        found: list[Element] = []
        while style_id in self.styles and len(found) < _DEEPEST_STYLE:
            found.append(self.styles[style_id])
            style_id = _setting(found[-1], "basedOn")
        return found

    def _pieces(self, parent: Element, styles: list[Element], below: list[str]) -> Iterator[str]:
        for element in parent:
            tag = local_name(element)
            if tag == "r":
                yield self._run(element, styles, below)
            elif tag == "del":
                self._leave_out("struck", _all_text(element))
            elif tag == "txbxContent":
                below += self.lines(element)
            elif (
                tag == "f"
                and len(parts := [*_within(element, "num"), *_within(element, "den")]) == 2
            ):
                yield fraction(*("".join(self._pieces(each, styles, below)) for each in parts))
            elif tag == "sup":
                yield superscript("".join(self._pieces(element, styles, below)))
            elif tag == "d":
                yield "(" + "".join(self._pieces(element, styles, below)) + ")"
            elif tag == "sdt" and (box := find_path(element, "sdtPr/checkbox")) is not None:
                yield "☑" if _is_on(box.find("{*}checked")) else "☐"
            elif tag == "sdt" and _is_on(find_path(element, "sdtPr/showingPlcHdr")):
                continue  # "Click here to enter text."
            elif tag not in _NOT_TEXT:
                yield from self._pieces(element, styles, below)

    def _run(self, run: Element, paragraph_styles: list[Element], below: list[str]) -> str:
        holders = [run, *self._styles(_setting(run, "rPr/rStyle")), *paragraph_styles]

        def effect(name: str) -> Element | None:
            found = (find_path(holder, f"rPr/{name}") for holder in holders)
            return next((each for each in found if each is not None), None)

        font = next(filter(None, (_setting(each, "rPr/rFonts", "ascii") for each in holders)), "")
        text = "".join(self._run_part(each, font, paragraph_styles, below) for each in run)
        if any(_is_on(effect(name)) for name in ("strike", "dstrike", "vanish")):
            self._leave_out("hidden" if _is_on(effect("vanish")) else "struck", text)
            return ""
        height = effect("vertAlign")
        is_raised = height is not None and _attribute(height, "val") == "superscript"
        has_note = any(local_name(each) in self.notes for each in run)
        return superscript(text) if is_raised and not has_note else text

    def _run_part(
        self, element: Element, font: str, styles: list[Element], below: list[str]
    ) -> str:
        tag = local_name(element)
        if tag == "t":
            return in_font(element.text or "", font, self.left_out)
        if tag == "sym":
            code = _attribute(element, "char")
            character = chr(int(code, 16)) if re.fullmatch("[0-9A-Fa-f]{2,4}", code) else "\ufffd"
            return in_font(character, _attribute(element, "font"), self.left_out)
        if tag == "instrText" and (symbol := _SYMBOL_FIELD.match(element.text or "")):
            return in_font(chr(int(symbol[1])), symbol[2], self.left_out)
        if tag == "br" and _attribute(element, "type") in ("page", "column"):
            return "\f"
        if tag == "fldChar":
            return _form_field(element)
        if tag in self.notes:
            # Taken out as it is read, so that a note cannot cite itself for ever.
            note = self.notes[tag].pop(_attribute(element, "id"), _NOTHING)
            text = " ".join(" ".join(self.lines(note)).split())
            self.notes[tag][_attribute(element, "id")] = note
            return f" ({text.rstrip('.')})" if text else ""
        if tag in ("drawing", "pict", "object") and element.find(".//{*}txbxContent") is None:
            self._note_picture(element)
        if tag in _NOT_TEXT:
            return ""
        if tag == "AlternateContent":
            parts = next(iter(element.findall("{*}Choice")), _NOTHING)
            return "".join(self._run_part(each, font, styles, below) for each in parts)
        return _CHARACTERS.get(tag) or "".join(self._pieces(element, styles, below))

    def _note_picture(self, drawing: Element) -> None:
        shown = {local_name(each) for each in drawing.iter()}
        label = next(iter(drawing.iterfind(".//{*}docPr")), _NOTHING)
        name = label.get("descr") or label.get("name") or local_name(drawing)
        if shown & {"OLEObject", "chart", "relIds", "control", "textpath"}:
            self.left_out.append(LeftOut("object", name))
        elif shown & {"blip", "imagedata"}:
            self.left_out.append(LeftOut("picture", name))

    def _leave_out(self, kind: str, text: str) -> None:
        if text.strip():
            self.left_out.append(LeftOut(kind, text))

    def _marker(self, holders: list[Element]) -> str:
        """The number or bullet that Word draws before an item of a list."""
        list_id = next(filter(None, (_setting(each, "pPr/numPr/numId") for each in holders)), "")
        if list_id not in self.lists:
            return ""
        depth = _count(holders[0], "pPr/numPr/ilvl", 0)
        level = _by_attribute(self.lists[list_id], "lvl", "ilvl").get(str(depth), _NOTHING)
        if depth or _setting(level, "numFmt") == "bullet":
            bullet = in_font(_setting(level, "lvlText"), _setting(level, "rPr/rFonts", "ascii"), [])
            return "   " * depth + (f"{bullet} " if bullet in ("☑", "☒") else "• ")
        self.items_seen[list_id] += 1
        return f"{self.items_seen[list_id]}. "


def _form_field(mark: Element) -> str:
    box, menu = find_path(mark, "ffData/checkBox"), find_path(mark, "ffData/ddList")
    if box is not None:
        state = box.find("{*}checked")
        return "☑" if _is_on(box.find("{*}default") if state is None else state) else "☐"
    if menu is None:
        return ""
    entries = [_attribute(each, "val") for each in menu.iterfind("{*}listEntry")]
    chosen = _count(menu, "result", _count(menu, "default", 0))
    return "".join(entries[chosen : chosen + 1])


def _within(parent: Element, tag: str) -> Iterator[Element]:
    """Its children of one kind, also where a content control wraps them."""
    for child in parent:
        if local_name(child) == tag:
            yield child
        elif local_name(child) in ("sdt", "sdtContent", "customXml", "ins"):
            yield from _within(child, tag)


def _target(link: Element) -> str:
    return posixpath.normpath(posixpath.join("word", link.get("Target", ""))).lstrip("/")


def _all_text(element: Element) -> str:
    return " ".join(
        each.text or "" for each in element.iter() if local_name(each) in ("t", "delText")
    )


def _is_on(element: Element | None) -> bool:
    return element is not None and _attribute(element, "val") not in ("0", "false", "off")


def _count(element: Element, path: str, default: int) -> int:
    value = _setting(element, path)
    return min(int(value), MAX_COLUMNS) if re.fullmatch("[0-9]{1,9}", value) else default


def _by_attribute(parent: Element, tag: str, attribute: str) -> dict[str, Element]:
    return {_attribute(child, attribute): child for child in parent.iterfind(f"{{*}}{tag}")}


def _setting(element: Element, path: str, attribute: str = "val") -> str:
    found = find_path(element, path)
    return "" if found is None else _attribute(found, attribute)


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
