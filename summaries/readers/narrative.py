"""The marked-up prose of CDA and FHIR as plain lines, and titled sections as one text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from summaries.headings import kind_of_title
from summaries.sections import BY_LOINC

_BLOCKS = frozenset(
    ["paragraph", "p", "div", "br", "list", "ul", "ol", "item", "li", "table", "tr", "caption",
     "pre", "blockquote", "dt", "dd", "hr", "h1", "h2", "h3", "h4", "h5", "h6"]
)  # fmt: skip
_NOT_TEXT = frozenset(["del", "s", "strike", "script", "style"])


class CodedSection(NamedTuple):
    codes: list[str]
    title: str
    text: str


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def find_path(element: Element, path: str) -> Element | None:
    """The first element at a path of names, in whatever namespace."""
    return element.find("/".join(f"{{*}}{step}" for step in path.split("/")))


def narrative_text(element: Element, *, keeps_line_breaks: bool) -> str:
    """Paragraphs, list items and table rows a line each.

    In XHTML a line break in the source is only a space, but hospitals put plain text, line
    breaks and all, straight into CDA.
    """
    lines = "".join(_pieces(element, keeps_line_breaks)).splitlines()
    return "\n".join(line.strip() for line in lines if line.strip())


def join_sections(sections: Iterable[CodedSection]) -> str:
    """One text in which the splitter finds these sections again."""
    return "\n\n".join(
        f"{_heading(section)}\n{section.text}" for section in sections if section.text
    )


def _heading(section: CodedSection) -> str:
    title = " ".join(re.sub("[【】:：]", " ", section.title).split())
    coded = next((BY_LOINC[code] for code in section.codes if code in BY_LOINC), None)
    if coded and not kind_of_title(title):
        title = coded.chinese
    return f"【{title or '其他'}】"


def _pieces(element: Element, keeps_line_breaks: bool, marker: str = "") -> Iterator[str]:
    name = local_name(element)
    if name in _NOT_TEXT or element.get("revised") == "delete":
        return
    keeps_line_breaks = keeps_line_breaks or name == "pre"

    def text(value: str | None) -> str:
        return (value or "") if keeps_line_breaks else re.sub(r"\s+", " ", value or "")

    inner = [text(element.text)]
    is_ordered = name == "ol" or element.get("listType") == "ordered"
    number = 0
    for child in element:
        number += local_name(child) in ("item", "li")
        inner += _pieces(child, keeps_line_breaks, f"{number}. " if is_ordered else "• ")
        inner.append(text(child.tail))
    content = "".join(inner)
    if name in ("td", "th"):
        yield " ".join(content.split()) + "\t"
    elif name == "tr":
        yield "\n" + "".join(part.strip(" ") for part in content.splitlines()) + "\n"
    elif name in ("item", "li") and content.strip():
        yield f"\n{marker}{content.lstrip()}\n"
    elif name == "sup":
        yield superscript(content)
    else:
        yield f"\n{content}\n" if name in _BLOCKS else content


def superscript(text: str) -> str:
    """Without the mark, ten to the third would read as 103."""
    return f"^{text}" if re.match(r"-?\d", text) else text
