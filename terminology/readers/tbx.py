"""TermBase eXchange. Reads the 2008 (martif) and 2019 forms, and writes TBX-Basic of 2019."""

import re
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from core.files import File, parse_xml, refuse
from language.i18n import gettext as _
from language.slots import SlotClass
from terminology.classes import class_named
from terminology.readers.rows import (
    DEPRECATED,
    NO_ENGLISH,
    SIMPLIFIED,
    ReadOptions,
    Rejected,
    TermRow,
    make_row,
    reject,
)

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_SIMPLIFIED = ("zh-cn", "zh-hans", "zh-sg")
_STATUSES = ("administrativeStatus", "normativeAuthorization", "usageStatus", "status", "Status")
_IS_BARRED = re.compile(
    r"(?i)deprecated|superseded|forbidden|obsolete|not.?recommended|rejected|prohibited|"
    r"do.?not.?use"
)


def _named(parent: Element, *names: str) -> list[Element]:
    return [each for each in parent.iter() if each.tag.rpartition("}")[2] in names]


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _typed(entry: Element, kind: str) -> str:
    """A data category, whether an attribute names it or the element's own name does."""
    found = (
        each for each in entry.iter() if kind in (each.get("type"), each.tag.rpartition("}")[2])
    )
    return next(map(_text, found), "")


def _is_barred(parts: Iterable[Element]) -> bool:
    return any(
        any(_IS_BARRED.match(_typed(part, kind)) for kind in _STATUSES)
        or _typed(part, "forbidden").lower() in ("true", "yes", "1")
        for part in parts
    )


def _terms(entry: Element, language: str) -> dict[str, str]:
    """Each term with the reason that it cannot be used, if there is one."""
    found: dict[str, str] = {}
    sections = _named(entry, "langSec", "langSet")
    for section in sections:
        tag = (section.get(_LANGUAGE) or section.get("lang", "")).lower().replace("_", "-")
        groups = _named(section, "termSec", "tig", "ntig") if tag.startswith(language) else []
        above = [each for each in (*entry, *section) if each not in (*sections, *groups)]
        for group in groups:
            reason = DEPRECATED if _is_barred([group, *above]) else ""
            reason = SIMPLIFIED if tag.startswith(_SIMPLIFIED) else reason
            for term in filter(None, map(_text, _named(group, "term"))):
                found[term] = found.get(term, reason) and reason
    return found


def read_tbx_terms(file: File, options: ReadOptions) -> Iterator[TermRow | Rejected]:
    root = parse_xml(file)
    if root.tag.rpartition("}")[2] not in ("tbx", "martif"):
        raise refuse(file.name, _("It is XML, but not TBX."))
    for number, entry in enumerate(_named(root, "conceptEntry", "termEntry"), start=1):
        slot_class = class_named(_typed(entry, "subjectField")) or options.default_class
        names, translations = _terms(entry, "en"), _terms(entry, "zh") or {"": ""}
        note = " ".join(map(_text, _named(entry, "note")))
        details = _typed(entry, "source"), _typed(entry, "projectSubset"), note
        usable = [[term for term in terms if not terms[term]] for terms in (names, translations)]
        if not all(usable):
            english, chinese = next(iter(names), ""), next(iter(translations))
            reason = (
                (names[english] if not usable[0] else translations[chinese])
                if names
                else NO_ENGLISH
            )
            yield reject(file.name, number, english, chinese, reason)
        for english in usable[0]:
            for chinese in usable[1]:
                yield make_row(
                    file.name, number, english, slot_class or SlotClass.WORD, chinese, *details
                )


def write_tbx(rows: Iterable[Sequence[str]]) -> bytes:
    """Rows of english, class, chinese, source, code and note."""
    root = Element(
        "tbx",
        {
            "type": "TBX-Basic",
            "style": "dca",
            _LANGUAGE: "en",
            "xmlns": "urn:iso:std:iso:30042:ed-2",
        },
    )
    description = SubElement(SubElement(SubElement(root, "tbxHeader"), "fileDesc"), "sourceDesc")
    SubElement(description, "p").text = "MedSum"
    body = SubElement(SubElement(root, "text"), "body")
    for number, (english, slot_class, chinese, source, code, note) in enumerate(rows, start=1):
        entry = SubElement(body, "conceptEntry", id=f"c{number}")
        SubElement(entry, "descrip", type="subjectField").text = slot_class
        SubElement(entry, "admin", type="source").text = source
        if code:
            SubElement(entry, "admin", type="projectSubset").text = code
        if note:
            SubElement(entry, "note").text = note
        for language, term in (("en", english), ("zh-TW", chinese)):
            if term:
                section = SubElement(entry, "langSec", {_LANGUAGE: language})
                SubElement(SubElement(section, "termSec"), "term").text = term
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"
