"""TermBase eXchange. Reads the 2008 (martif) and 2019 forms, and writes TBX-Basic of 2019."""

from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from core.files import File, parse_xml, refuse
from language.i18n import gettext as _
from language.slots import SlotClass
from terminology.classes import class_named
from terminology.readers.rows import (
    NO_ENGLISH,
    ReadOptions,
    Rejected,
    TermRow,
    make_row,
    reject,
)

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_SIMPLIFIED = ("zh-cn", "zh-hans", "zh-sg")


def _named(parent: Element, *names: str) -> list[Element]:
    return [each for each in parent.iter() if each.tag.rpartition("}")[2] in names]


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _typed(entry: Element, kind: str) -> str:
    return next((_text(each) for each in entry.iter() if each.get("type") == kind), "")


def _terms(entry: Element, language: str) -> list[str]:
    found: list[str] = []
    for section in _named(entry, "langSec", "langSet"):
        tag = (section.get(_LANGUAGE) or section.get("lang", "")).lower().replace("_", "-")
        if tag.startswith(language) and not tag.startswith(_SIMPLIFIED):
            for group in _named(section, "termSec", "tig", "ntig"):
                status = _typed(group, "administrativeStatus")
                if not status.startswith(("deprecated", "superseded")):
                    found += map(_text, _named(group, "term"))
    return found


def read_tbx_terms(file: File, options: ReadOptions) -> Iterator[TermRow | Rejected]:
    root = parse_xml(file)
    if root.tag.rpartition("}")[2] not in ("tbx", "martif"):
        raise refuse(file.name, _("It is XML, but not TBX."))
    for number, entry in enumerate(_named(root, "conceptEntry", "termEntry"), start=1):
        slot_class = class_named(_typed(entry, "subjectField")) or options.default_class
        names, translations = _terms(entry, "en"), _terms(entry, "zh") or [""]
        note = " ".join(map(_text, _named(entry, "note")))
        details = _typed(entry, "source"), _typed(entry, "projectSubset"), note
        if not names:
            yield reject(file.name, number, "", translations[0], NO_ENGLISH)
        for english in names:
            for chinese in translations:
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
