"""Reading and writing TMX 1.4, the format in which translation memories are exchanged."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from core.files import MEGABYTE, File, parse_xml, refuse
from language.i18n import gettext as _
from translation.pipeline.parallel import check_length

MAX_BYTES = 50 * MEGABYTE
MAX_UNITS = 100_000

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# Taiwan's first. Simplified Chinese is not taken: it would be drafted as it is.
_CHINESE = ("zh-tw", "zh-hant-tw", "zh-hant", "zh-hk", "zh-hant-hk", "zh")
_FORMATTING_CODES = {"bpt", "ept", "it"}
_PLACEHOLDERS = {"ph", "ut"}
_BREAK_TYPES = {"lb", "pb", "cb", "x-lb", "x-br", "x-tab"}
_BREAK = re.compile(
    r"<(?:\w+:)?(?:br|lb|tab)\b[^>]*>|\\(?:line|par|tab|n|r\\n|t)\b|&#(?:10|13|xA);", re.I
)
_SPACE_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff，；]) (?=[\u3000-\u9fff])")
_LOST = "\0"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Unit(NamedTuple):
    en: str
    zh: str
    author: str = ""
    created_at: datetime | None = None


class Reading(NamedTuple):
    units: list[Unit]
    skipped: int  # Units that lack English or Traditional Chinese.
    incomplete: int = 0  # Units in which a placeholder stands for a word or a number.


def read_tmx(file: File) -> Reading:
    root = parse_xml(file)
    if _name(root) != "tmx":
        raise refuse(file.name, _("It is not a TMX file."))
    elements = [element for element in root.iter() if _name(element) == "tu"]
    if len(elements) > MAX_UNITS:
        cause = _("It holds more than the limit of %(limit)d sentence pairs.")
        raise refuse(file.name, cause % {"limit": MAX_UNITS})
    units, incomplete = [], 0
    for number, element in enumerate(elements, start=1):
        texts = {_language(child): _segment(child) for child in element if _name(child) == "tuv"}
        english = next((text for code, text in texts.items() if code.split("-")[0] == "en"), "")
        chinese = next((texts[code] for code in _CHINESE if texts.get(code)), "")
        if english and chinese and _LOST in english + chinese:
            incomplete += 1
        elif english and chinese:
            check_length(file, max(english, chinese, key=len), number)
            author = element.get("changeid") or element.get("creationid") or ""
            units.append(Unit(english, chinese, author[:150]))
    if incomplete and not units:
        raise refuse(file.name, _("Each of its pairs has a placeholder instead of some words."))
    if not units:
        raise refuse(file.name, _("It holds no English sentence with Traditional Chinese (zh-TW)."))
    return Reading(units, len(elements) - len(units) - incomplete, incomplete)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _language(variant: Element) -> str:
    return (variant.get(_XML_LANG) or variant.get("lang") or "").lower().replace("_", "-")


def _segment(variant: Element) -> str:
    texts = (_text(child) for child in variant if _name(child) == "seg")
    return _SPACE_IN_CHINESE.sub("", " ".join("".join(texts).split()))


def _text(element: Element) -> str:
    return (element.text or "") + "".join(_inline(child) + (child.tail or "") for child in element)


def _inline(element: Element) -> str:
    if _name(element) in _PLACEHOLDERS:
        code = element.text or ""
        is_space = bool(code) and not _BREAK.sub("", code).strip("{} \t\r\n")
        return " " if is_space or element.get("type") in _BREAK_TYPES else _LOST
    return "" if _name(element) in _FORMATTING_CODES else _text(element)


def write_tmx(units: Iterable[Unit]) -> bytes:
    root = Element("tmx", version="1.4")
    header = {
        "creationtool": "MedSum",
        "creationtoolversion": _version(),
        "segtype": "sentence",
        "o-tmf": "MedSum",
        "adminlang": "en",
        "srclang": "en",
        "datatype": "plaintext",
    }
    SubElement(root, "header", header)
    body = SubElement(root, "body")
    for unit in units:
        element = SubElement(body, "tu")
        if unit.author:
            element.set("creationid", _NOT_XML.sub("", unit.author))
        if unit.created_at:
            element.set("creationdate", f"{unit.created_at.astimezone(UTC):%Y%m%dT%H%M%SZ}")
        for language, text in (("en", unit.en), ("zh-TW", unit.zh)):
            variant = SubElement(element, "tuv", {_XML_LANG: language})
            SubElement(variant, "seg").text = _NOT_XML.sub(" ", text)
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _version() -> str:
    try:
        return version("medsum")
    except PackageNotFoundError:
        return "unreleased"
