"""The marked-up prose of HTML, CDA and FHIR as plain lines, and titled sections as one text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from core.left_out import LeftOut
from summaries.headings import find_heading, kind_of_title
from summaries.readers.glyphs import fraction, in_font, superscript, with_powers_joined
from summaries.readers.grids import MAX_COLUMNS, table_text
from summaries.sections import BY_LOINC, SectionKind

_BLOCKS = frozenset(
    ["paragraph", "p", "div", "list", "ul", "ol", "dl", "caption", "pre", "blockquote", "dt", "dd",
     "hr", "section", "article", "header", "footer", "main", "aside", "address", "center", "form",
     "fieldset", "legend", "figure", "figcaption", "details", "summary", "textarea", "tr"]
)  # fmt: skip
_NOT_TEXT = frozenset(["script", "style", "title", "template", "button", "xml", ""])
_OBJECTS = frozenset(["iframe", "frame", "object", "embed", "svg", "canvas", "video"])
# These stand for a space and a line end that the source's own white space cannot swallow.
_SPACE, _BREAK = "\xa0", "\u2028"


class CodedSection(NamedTuple):
    codes: list[str]
    title: str
    text: str

    @property
    def kind(self) -> SectionKind | None:
        coded = next((BY_LOINC[code] for code in self.codes if code in BY_LOINC), None)
        return kind_of_title(_plain_title(self.title)) or coded


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def find_path(element: Element, path: str) -> Element | None:
    """The first element at a path of names, in whatever namespace."""
    return element.find("/".join(f"{{*}}{step}" for step in path.split("/")))


def join_sections(sections: Iterable[CodedSection]) -> str:
    """One text in which the splitter finds these sections again."""
    return "\n\n".join(f"{_heading(each)}\n{each.text}" for each in sections if each.text)


def _plain_title(title: str) -> str:
    return " ".join(re.sub("[【】:：]", " ", title).split())


def _heading(section: CodedSection) -> str:
    title = _plain_title(section.title)
    if section.kind and not kind_of_title(title):
        title = section.kind.chinese
    return f"【{title or '其他'}】"


def narrative_text(
    element: Element,
    left_out: list[LeftOut],
    *,
    keeps_line_breaks: bool,
    styles: Mapping[str, str] | None = None,
) -> str:
    """Paragraphs, list items and table rows a line each.

    In HTML a line break in the source is only a space, but hospitals put plain text, line
    breaks and all, straight into CDA. `styles` has declarations by simple CSS selector.
    """
    text = _Narrative(left_out, styles or {}).text(element, keeps_line_breaks, "")
    return with_powers_joined(_tidy(text))


def _tidy(text: str) -> str:
    lines = (line.strip(" ") for line in text.split("\n"))
    text = re.sub(
        f" ?{_BREAK} ?", "\n", "\n".join(line.removesuffix(_BREAK) for line in lines if line)
    )
    return text.replace(_SPACE, " ").strip("\n")


def _fixed(text: str) -> str:
    """Text whose spaces and blank lines are to stay."""
    return text.replace(" ", _SPACE).replace("\n", _BREAK)


class _Narrative:
    def __init__(self, left_out: list[LeftOut], styles: Mapping[str, str]) -> None:
        self.left_out, self.styles = left_out, styles

    def text(self, element: Element, is_fixed: bool, font: str, marker: str = "") -> str:
        name, style = local_name(element), self._style(element)
        if name in _NOT_TEXT or self._is_left_out(element, style):
            return ""
        if name in ("input", "select"):
            return _control(element)
        if name == "table":
            return f"\n{self._table(element, is_fixed, font)}\n"
        if name == "mfrac" and len(element) == 2:
            return fraction(*("".join(part.itertext()) for part in element))
        is_fixed = is_fixed or name in ("pre", "textarea") or "white-space:pre" in style
        family = re.findall(r"font-family:['\"]?([^;,'\"]+)", style)
        font = family[-1] if family else element.get("face", font)
        content = self._content(element, is_fixed or "mso-spacerun" in style, font)
        if name == "br":
            return _BREAK
        if name in ("item", "li") and content.strip():
            content = _tidy(content).strip().replace("\n", "\n   ")
            has_box = content[0] in "☑☐"
            return "\n" + _fixed(content if has_box else marker + content) + "\n"
        if name == "sup" or "vertical-align:super" in style:
            return superscript(content)
        if name == "footnote":
            return f" ({content.strip()})"
        if re.fullmatch("h[1-6]", name):
            return f"\n{_SPACE}\n{_title(' '.join(content.split()))}\n"
        return f"\n{content}\n" if name in _BLOCKS or "display:block" in style else content

    def _content(self, element: Element, is_fixed: bool, font: str) -> str:
        def written(value: str | None) -> str:
            value = in_font(value or "", font, self.left_out)
            if not is_fixed:
                return re.sub(r"[ \t\r\n]+", " ", value)
            # Line ends between elements only lay out the source.
            return "\n" if value.isspace() and "\n" in value else _fixed(value)

        is_ordered = local_name(element) == "ol" or element.get("listType") == "ordered"
        number = _count(element, "start") - 1
        inner = [written(element.text)]
        for child in element:
            number += local_name(child) in ("item", "li")
            inner.append(self.text(child, is_fixed, font, f"{number}. " if is_ordered else "• "))
            inner.append(written(child.tail))
        return re.sub("  +", " ", "".join(inner))

    def _style(self, element: Element) -> str:
        name = local_name(element)
        if not name:
            return ""
        classes = [
            f"{tag}.{each}" for each in element.get("class", "").split() for tag in ("", name)
        ]
        selectors = [name, *classes, f"#{element.get('id', '')}"]
        style = ";".join(
            [*(self.styles.get(each, "") for each in selectors), element.get("style", "")]
        )
        return re.sub(r"\s*([:;])\s*", r"\1", style.casefold())

    def _is_left_out(self, element: Element, style: str) -> bool:
        name = local_name(element)
        if name in ("img", "renderMultiMedia") or name in _OBJECTS:
            source = element.get("src", "").partition("?")[0]
            label = element.get("alt") or ("" if source.startswith("data:") else source[-60:])
            kind = "object" if name in _OBJECTS else "picture"
            self.left_out.append(LeftOut(kind, label or element.get("referencedObject") or name))
            return True
        if (
            name in ("del", "s", "strike")
            or element.get("revised") == "delete"
            or "line-through" in style
        ):
            kind = "struck"
        elif element.get("hidden") is not None or re.search(
            "display:none|visibility:hidden", style
        ):
            kind = "hidden"
        else:
            return False
        if text := " ".join(element.itertext()).strip():
            self.left_out.append(LeftOut(kind, text))
        return True

    def _table(self, table: Element, is_fixed: bool, font: str) -> str:
        rows: list[list[str]] = []
        outside: list[str] = [table.text or ""]
        merged: dict[int, tuple[str, int]] = {}  # By column: its text, and its last row.
        for row in self._parts(table, ("tr",), outside, font):
            cells: list[str] = []
            for cell in [*self._parts(row, ("td", "th"), outside, font), None]:
                while merged.get(len(cells), ("", -1))[1] >= len(rows):
                    cells.append(merged[len(cells)][0])
                if cell is not None:
                    text = _tidy(self.text(cell, is_fixed, font))
                    for part in [text, *[""] * (_count(cell, "colspan") - 1)]:
                        merged[len(cells)] = (part, len(rows) + _count(cell, "rowspan") - 1)
                        cells.append(part)
            rows.append(cells)
        return "".join(outside) + "\n" + _fixed(table_text(rows)) + _SPACE

    def _parts(
        self, parent: Element, names: tuple[str, ...], outside: list[str], font: str
    ) -> Iterator[Element]:
        """Its rows or cells, through whatever wraps them. Other text goes to `outside`."""
        for child in parent:
            outside.append(child.tail or "")
            if local_name(child) in names:
                if "td" in names or not self._is_left_out(child, self._style(child)):
                    yield child
            elif local_name(child) != "table" and any(
                local_name(each) in names for each in child.iter()
            ):
                if not self._is_left_out(child, self._style(child)):
                    outside.append(child.text or "")
                    yield from self._parts(child, names, outside, font)
            else:
                outside.append(self.text(child, False, font))


def _count(element: Element, attribute: str) -> int:
    value = element.get(attribute, "").strip()
    return min(max(int(value), 1), MAX_COLUMNS) if re.fullmatch("[0-9]{1,9}", value) else 1


def _title(text: str) -> str:
    """A heading that the splitter will know for one."""
    is_known = find_heading(text, after_gap=True, previous=None) is not None
    is_letterhead = re.search(r"(?i)hospital|center|summary|note\b|醫院|摘要|[:：]", text)
    return text if is_known or is_letterhead or not text else f"{text}:"


def _control(element: Element) -> str:
    if local_name(element) == "select":
        options = [each for each in element.iter() if local_name(each) == "option"]
        chosen = [each for each in options if each.get("selected") is not None] or options[:1]
        return ", ".join("".join(each.itertext()).strip() for each in chosen)
    kind = element.get("type", "text").casefold()
    if kind in ("checkbox", "radio"):
        return " ☐ " if element.get("checked") is None else " ☑ "
    is_shown = kind not in ("hidden", "submit", "button", "reset", "password")
    return element.get("value", "") if is_shown else ""
