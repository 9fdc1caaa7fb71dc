"""HL7 CDA R2 documents, bare or inside Taiwan's exchange wrapper."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from core.files import refuse
from core.left_out import LeftOut
from language.i18n import gettext as _
from summaries.dates import read_date
from summaries.documents import Document
from summaries.readers.attachments import attachment_text, cell_text
from summaries.readers.coded import (
    Order,
    amount,
    how_often,
    named_code,
    route_of,
    span,
    timing_of,
    with_orders,
)
from summaries.readers.narrative import (
    CodedSection,
    find_path,
    join_sections,
    local_name,
    narrative_text,
)

_ACTIONS = {
    "aborted": "stop",
    "cancelled": "stop",
    "obsolete": "stop",
    "suspended": "hold",
    "held": "hold",
}
_TIMES_A_DAY = {"24": "1", "12": "2", "8": "3", "6": "4"}


def read_cda(root: Element, name: str) -> Iterator[Document]:
    documents = [element for element in root.iter() if local_name(element) == "ClinicalDocument"]
    if not documents:
        raise refuse(name, _("This XML file holds no CDA ClinicalDocument."))
    for document in documents:
        patient = "recordTarget/patientRole"
        stay = "componentOf/encompassingEncounter/effectiveTime"
        left_out: list[LeftOut] = []
        sex = _attribute(document, f"{patient}/patient/administrativeGenderCode", "code")
        yield Document(
            text=_body(document, name, left_out),
            external_id=_attribute(document, "id", "extension"),
            patient_name=_person_name(find_path(document, f"{patient}/patient/name")),
            chart_number=_attribute(document, f"{patient}/id", "extension"),
            admitted_on=read_date(_attribute(document, f"{stay}/low", "value")),
            discharged_on=read_date(_attribute(document, f"{stay}/high", "value")),
            source=name,
            sex=sex if sex in ("M", "F") else "",
            born_on=read_date(_attribute(document, f"{patient}/patient/birthTime", "value")),
            left_out=tuple(left_out),
        )


def _body(document: Element, name: str, left_out: list[LeftOut]) -> str:
    plain = find_path(document, "component/nonXMLBody/text")
    if plain is None:
        sections = document.iterfind(".//{*}section")
        return join_sections(part for each in sections for part in _section(each, left_out))
    media_type = plain.get("mediaType", "text/plain")
    if plain.get("representation") == "B64":
        text = attachment_text(plain.text or "", media_type, name, left_out)
    else:
        text = cell_text(plain.text or "", name, left_out)
    if not text.strip() and media_type != "text/plain":
        cause = _("The body of this document is %(type)s, not text.")
        raise refuse(name, cause % {"type": media_type[:60]})
    return text


def _section(section: Element, left_out: list[LeftOut]) -> Iterator[CodedSection]:
    prose = find_path(section, "text")
    text = "" if prose is None else narrative_text(prose, left_out, keeps_line_breaks=True).strip()
    lines, orders = [], []
    for entry in section.iterfind("{*}entry/*"):
        given = [each for each in entry.iter() if local_name(each) == "substanceAdministration"]
        if _attribute(entry, "statusCode", "code") == "nullified":
            left_out.append(LeftOut("in_error", _described(entry)))
        elif given and _drug(given[0]):
            orders.append(_order(given[0]))
        elif line := _described(entry):
            lines.append(line)
        if any(local_name(each) == "observationMedia" for each in entry.iter()):
            left_out.append(LeftOut("picture", section.findtext("{*}title") or "observationMedia"))
    if text:
        left_out += [LeftOut("entry", line) for line in lines if not _is_in(line, text)]
    coded = CodedSection(
        codes=[_attribute(section, "code", "code")],
        title=section.findtext("{*}title") or _attribute(section, "code", "displayName"),
        text=text or "\n".join(f"• {line}" for line in lines),
    )
    return with_orders(coded, orders, left_out)


def _is_in(line: str, prose: str) -> bool:
    """Whether the prose has most of the entry's words."""
    words = re.findall(r"[^\W_][\w.]{2,}", line.casefold())
    return 2 * sum(word in prose.casefold() for word in words) >= len(words)


def _described(entry: Element) -> str:
    """A coded entry, such as a diagnosis. A negated one's name alone would say the opposite."""
    line = " ".join(dict.fromkeys(filter(None, _entry_words(entry))))
    is_negated = any(part.get("negationInd") == "true" for part in entry.iter())
    return f"No {line}" if line and is_negated else line


def _entry_words(element: Element) -> Iterator[str]:
    tag = local_name(element)
    if tag in ("observationMedia", "author", "performer") or element.get("representation") == "B64":
        return
    if tag in ("code", "value"):
        code = element.get("code", "")
        is_diagnosis = re.fullmatch(r"[A-Z]\d\d(?:\.?\w{1,4})?|\d{3}\.\d\d?", code)
        yield (
            element.get("displayName")
            or _amount(element)
            or (named_code(code) if is_diagnosis else "")
        )
    if tag in ("value", "text", "name", "originalText"):
        yield " ".join((element.text or "").split())
    for child in element:
        yield from _entry_words(child)


def _drug(given: Element) -> str:
    product = find_path(given, "consumable")
    if product is None:
        return ""
    names = [each.text or "" for each in product.iterfind(".//{*}name")]
    code = next(iter(product.iterfind(".//{*}code")), Element(""))
    found = (
        *names,
        code.get("displayName", ""),
        code.findtext("{*}originalText", ""),
        code.get("code", ""),
    )
    return next(filter(None, map(str.strip, found)), "")


def _order(given: Element) -> Order:
    timing, days, notes = [], "", []
    for time in given.iterfind("{*}effectiveTime"):
        period, unit = (_attribute(time, "period", part) for part in ("value", "unit"))
        if time.get("institutionSpecified") == "true" and unit == "h" and period in _TIMES_A_DAY:
            timing.append(how_often(_TIMES_A_DAY[period], "1", "d"))
        elif period:
            timing.append(how_often("1", period, unit))
        timing.append(timing_of(_attribute(time, "event", "code")))
        days = days or span(_attribute(time, "width", "value"), _attribute(time, "width", "unit"))
        if end := read_date(_attribute(time, "high", "value")):
            notes.append(f"until {end}")
    for condition in given.iterfind("{*}precondition"):
        reason = " ".join(filter(None, _entry_words(condition)))
        timing.append(f"PRN for {reason}" if reason else "PRN")
    timing.append(" ".join(given.findtext("{*}text", "").split()))
    if ceiling := _amount(find_path(given, "maxDoseQuantity/numerator")):
        period, unit = (
            _attribute(given, "maxDoseQuantity/denominator", part) for part in ("value", "unit")
        )
        notes.append(f"max {ceiling} per {span(period, unit).removeprefix('1 ')}")
    if repeats := _attribute(given, "repeatNumber", "value"):
        notes.append(f"repeat number {repeats}")
    notes += map(_described, given.iterfind("{*}entryRelationship"))
    dose = _amount(find_path(given, "doseQuantity")) or " to ".join(
        filter(None, (_amount(find_path(given, f"doseQuantity/{end}")) for end in ("low", "high")))
    )
    if dose.replace(".", "").isdigit():
        dose = (
            f"{dose} {_attribute(given, 'administrationUnitCode', 'displayName').lower()}".strip()
        )
    status = _attribute(given, "statusCode", "code")
    return Order(
        _drug(given),
        dose,
        route_of(
            _attribute(given, "routeCode", "code"), _attribute(given, "routeCode", "displayName")
        ),
        " ".join(filter(None, timing)),
        days,
        "; ".join(filter(None, notes)),
        "stop" if given.get("negationInd") == "true" else _ACTIONS.get(status, ""),
    )


def _amount(element: Element | None) -> str:
    return "" if element is None else amount(element.get("value", ""), element.get("unit", ""))


def _person_name(name: Element | None) -> str:
    parts = [] if name is None else [part.strip() for part in name.itertext() if part.strip()]
    return (" " if "".join(parts).isascii() else "").join(parts)


def _attribute(element: Element, path: str, attribute: str) -> str:
    found = find_path(element, path)
    return "" if found is None else found.get(attribute, "")
