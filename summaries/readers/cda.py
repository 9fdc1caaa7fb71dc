"""HL7 CDA R2 documents, bare or inside Taiwan's exchange wrapper."""

import base64
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from core.files import File, decode, refuse
from language.i18n import gettext as _
from summaries.dates import read_date
from summaries.documents import Document
from summaries.readers.narrative import (
    CodedSection,
    find_path,
    join_sections,
    local_name,
    narrative_text,
)


def read_cda(root: Element, name: str) -> Iterator[Document]:
    documents = [element for element in root.iter() if local_name(element) == "ClinicalDocument"]
    if not documents:
        raise refuse(name, _("This XML file holds no CDA ClinicalDocument."))
    for document in documents:
        patient = "recordTarget/patientRole"
        stay = "componentOf/encompassingEncounter/effectiveTime"
        yield Document(
            text=_body(document, name),
            external_id=_attribute(document, "id", "extension"),
            patient_name=_person_name(find_path(document, f"{patient}/patient/name")),
            chart_number=_attribute(document, f"{patient}/id", "extension"),
            admitted_on=read_date(_attribute(document, f"{stay}/low", "value")),
            discharged_on=read_date(_attribute(document, f"{stay}/high", "value")),
            source=name,
        )


def _body(document: Element, name: str) -> str:
    plain = find_path(document, "component/nonXMLBody/text")
    if plain is None:
        return join_sections(map(_section, document.iterfind(".//{*}section")))
    media_type = plain.get("mediaType", "text/plain")
    if media_type != "text/plain":
        raise refuse(
            name, _("The body of this document is %(type)s, not text.") % {"type": media_type[:60]}
        )
    if plain.get("representation") == "B64":
        return decode_attachment(plain.text or "", name)
    return plain.text or ""


def decode_attachment(encoded: str, name: str) -> str:
    try:
        return decode(File(name, base64.b64decode("".join(encoded.split()), validate=True)))
    except ValueError:
        raise refuse(name, _("The embedded text is not valid base64.")) from None


def _section(section: Element) -> CodedSection:
    prose = find_path(section, "text")
    text = "" if prose is None else narrative_text(prose, keeps_line_breaks=True)
    return CodedSection(
        codes=[_attribute(section, "code", "code")],
        title=section.findtext("{*}title") or _attribute(section, "code", "displayName"),
        text=text or "\n".join(_entries(section)),
    )


def _entries(section: Element) -> Iterator[str]:
    """Coded entries, such as ICD diagnoses, of a section that has no prose."""
    for entry in section.iterfind("{*}entry/*"):
        # A negated entry's name alone would state the opposite.
        is_negated = any(part.get("negationInd") == "true" for part in entry.iter())
        if line := " ".join(dict.fromkeys(filter(None, _entry_words(entry)))):
            yield f"• No {line}" if is_negated else f"• {line}"


def _entry_words(element: Element) -> Iterator[str]:
    tag = local_name(element)
    if tag in ("observationMedia", "author", "performer") or element.get("representation") == "B64":
        return
    if tag in ("code", "value", "routeCode", "doseQuantity", "period"):
        quantity = f"{element.get('value', '')} {element.get('unit', '')}".strip()
        yield f"every {quantity}" if tag == "period" else element.get("displayName") or quantity
    if tag in ("value", "text", "name"):
        yield " ".join((element.text or "").split())
    for child in element:
        yield from _entry_words(child)


def _person_name(name: Element | None) -> str:
    parts = [] if name is None else [part.strip() for part in name.itertext() if part.strip()]
    return (" " if "".join(parts).isascii() else "").join(parts)


def _attribute(element: Element, path: str, attribute: str) -> str:
    found = find_path(element, path)
    return "" if found is None else found.get(attribute, "")
