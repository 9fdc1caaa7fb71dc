"""FHIR R4 document bundles. Prose is read from sections and from the resources they cite."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, tostring

from core.files import File, parse_xml, refuse
from language.i18n import gettext as _
from summaries.dates import read_date
from summaries.documents import Document
from summaries.readers.cda import decode_attachment
from summaries.readers.narrative import CodedSection, join_sections, local_name, narrative_text
from summaries.sections import BY_LOINC

Resource = dict[str, Any]

_ADMINISTRATIVE = frozenset(
    ["Patient", "Practitioner", "PractitionerRole", "Organization", "Location", "Encounter"]
)
_PROSE_FIELDS = ("valueString", "description", "summary", "conclusion", "note.text")
# Without these words a resource's name would state more than the record does.
_QUALIFIERS = {
    "refuted": "Ruled out",
    "provisional": "Suspected",
    "differential": "Suspected",
    "unconfirmed": "Suspected",
    "resolved": "Resolved",
    "not-done": "Not done",
    "not-taken": "Not taken",
    "stopped": "Stopped",
    "cancelled": "Cancelled",
    "on-hold": "On hold",
    "true": "Do not give",
}
_STATUS_FIELDS = (
    "verificationStatus.coding.code",
    "clinicalStatus.coding.code",
    "status",
    "doNotPerform",
)


def read_fhir(resource: Resource, name: str) -> Document:
    bundle = _Bundle(resource, name)
    if bundle.composition is None:
        raise refuse(name, _("This FHIR resource is not a document bundle with a Composition."))
    patient = bundle.cited(bundle.composition, "subject")
    encounter = bundle.cited(bundle.composition, "encounter")
    return Document(
        text=join_sections(bundle.sections(bundle.composition)),
        external_id=_text(resource, "identifier.value") or _text(resource, "id"),
        patient_name=_text(patient, "name.text") or _name_from_parts(patient),
        chart_number=_chart_number(patient),
        admitted_on=read_date(_text(encounter, "period.start")),
        discharged_on=read_date(_text(encounter, "period.end")),
        source=name,
    )


def resource_from_xml(element: Element) -> Resource:
    """FHIR's XML form in the shape of its JSON form."""
    resource: Resource = {}
    for child in element:
        tag = local_name(child)
        if tag[0].isupper():
            return resource_from_xml(child)
        if tag == "div":
            value: Any = tostring(child, encoding="unicode")
        else:
            value = child.get("value") or resource_from_xml(child)
        resource.setdefault(tag, []).append(value)
    return {"resourceType": local_name(element), **resource}


class _Bundle:
    def __init__(self, bundle: Resource, name: str) -> None:
        self.name = name
        self.composition: Resource | None = None
        self.by_reference: dict[str, Resource] = {}
        for entry in _values(bundle, "entry"):
            for resource in _values(entry, "resource"):
                kind = _text(resource, "resourceType")
                self.by_reference[_text(entry, "fullUrl")] = resource
                self.by_reference[f"{kind}/{_text(resource, 'id')}"] = resource
                if kind == "Composition" and self.composition is None:
                    self.composition = resource
        self.by_reference.pop("", None)

    def cited(self, node: Resource, path: str) -> Resource:
        return self._resolve(_text(node, f"{path}.reference"), node)

    def sections(self, parent: Resource) -> Iterator[CodedSection]:
        for section in _values(parent, "section"):
            title = _text(section, "title") or _concept(section, "code")
            codes = list(map(str, _values(section, "code.coding.code")))
            yield CodedSection(codes, title, self._section_text(section, title))
            yield from self.sections(section)

    def _resolve(self, reference: str, holder: Resource) -> Resource:
        if reference.startswith("#"):
            contained = _values(holder, "contained")
            return next((inner for inner in contained if _text(inner, "id") == reference[1:]), {})
        relative = "/".join(reference.partition("/_history")[0].split("/")[-2:])
        return self.by_reference.get(reference) or self.by_reference.get(relative) or {}

    def _section_text(self, section: Resource, title: str) -> str:
        narrative = self._narrative(section)
        if narrative == title:
            narrative = ""
        flat_narrative = " ".join(narrative.split())
        lines = [narrative]
        for reference in dict.fromkeys(map(str, _values(section, "entry.reference"))):
            resource = self._resolve(reference, self.composition or {})
            if not resource and not narrative:
                raise refuse(
                    self.name,
                    _("A section cites %(reference)s, which is not in the bundle.")
                    % {"reference": reference[:100]},
                )
            if _text(resource, "resourceType") in _ADMINISTRATIVE or (
                "entered-in-error" in _statuses(resource)
            ):
                continue
            prose = self._prose(resource)
            if not narrative or any(" ".join(part.split()) not in flat_narrative for part in prose):
                lines.append(self._describe(resource, prose, title))
        return "\n".join(filter(None, lines))

    def _narrative(self, node: Resource) -> str:
        markup = _text(node, "text.div").replace("&nbsp;", " ")
        if not markup:
            return ""
        return narrative_text(
            parse_xml(File(self.name, markup.encode(errors="replace"))), keeps_line_breaks=False
        )

    def _prose(self, resource: Resource) -> list[str]:
        prose = [str(text) for path in _PROSE_FIELDS for text in _values(resource, path)]
        for path in ("presentedForm", "content.attachment"):
            prose += [
                decode_attachment(_text(attachment, "data"), self.name)
                for attachment in _values(resource, path)
                if _text(attachment, "contentType").startswith("text/plain")
            ]
        return prose

    def _describe(self, resource: Resource, prose: list[str], title: str) -> str:
        """The resource as an item of a list, followed by its prose."""
        subject = (
            _concept(resource, "code")
            or _concept(resource, "medicationCodeableConcept")
            or _concept(self.cited(resource, "medicationReference"), "code")
            or _text(resource, "medicationReference.display")
        )
        details = [_value(resource), *map(_component, _values(resource, "component"))]
        for path in ("dosageInstruction", "dosage"):
            details += map(_dosage, _values(resource, path))
        day = read_date(
            _text(resource, "performedDateTime") or _text(resource, "performedPeriod.start")
        )
        details += [_concept(resource, "bodySite"), f"on {day}" if day else ""]
        if not subject or (not any(details) and _names_section(resource, subject, title)):
            return "\n".join(prose) or self._narrative(resource)
        if _text(resource, "resourceType") == "AllergyIntolerance":
            subject = f"Allergy: {subject}"
        qualifiers = [
            f"{_QUALIFIERS[code]}:" for code in _statuses(resource) if code in _QUALIFIERS
        ]
        item = " ".join(filter(None, ["•", *qualifiers, subject, *details]))
        return f"{item}: " + "\n".join(prose) if prose else item


def _names_section(resource: Resource, subject: str, title: str) -> bool:
    """Whether the resource's code only repeats the heading, as an Observation's often does."""
    codes = map(str, _values(resource, "code.coding.code"))
    return subject == title or any(code in BY_LOINC for code in codes)


def _statuses(resource: Resource) -> list[str]:
    return [_text(resource, path).lower() for path in _STATUS_FIELDS]


def _value(node: Resource) -> str:
    return (
        _quantity(node, "valueQuantity")
        or _concept(node, "valueCodeableConcept")
        or _range(node, "valueRange")
        or _text(node, "valueInteger")
        or {"true": "(+)", "false": "(-)"}.get(_text(node, "valueBoolean").lower(), "")
    )


def _component(component: Resource) -> str:
    return f"{_concept(component, 'code')} {_value(component) or _text(component, 'valueString')};"


def _dosage(dosage: Resource) -> str:
    timing = _text(dosage, "timing.code.coding.code") or _concept(dosage, "timing.code")
    if not timing and (period := _text(dosage, "timing.repeat.period")):
        times = _text(dosage, "timing.repeat.frequency") or "1"
        timing = f"{times} times every {period} {_text(dosage, 'timing.repeat.periodUnit')}"
    reason = _concept(dosage, "asNeededCodeableConcept")
    dose = _quantity(dosage, "doseAndRate.doseQuantity") or _range(dosage, "doseAndRate.doseRange")
    parts = [
        dose,
        _concept(dosage, "route"),
        timing,
        "prn" if reason or _text(dosage, "asNeededBoolean").lower() == "true" else "",
        f"for {reason}" if reason else "",
    ]
    written = _text(dosage, "text") or " ".join(filter(None, parts))
    if dose and not re.search(rf"(?<![\w.]){re.escape(dose.split()[0])}(?![\d.])", written):
        written = f"{dose} {written}"
    return f"{written} {_text(dosage, 'patientInstruction')}".strip()


def _quantity(node: Resource, path: str) -> str:
    amount = _text(node, f"{path}.comparator") + _text(node, f"{path}.value")
    unit = _text(node, f"{path}.unit") or _text(node, f"{path}.code")
    return f"{amount} {unit}".strip() if amount else ""


def _range(node: Resource, path: str) -> str:
    low, high = _quantity(node, f"{path}.low"), _quantity(node, f"{path}.high")
    return f"{low} to {high}" if low and high else (low and f">={low}") or (high and f"<={high}")


def _concept(node: Resource, path: str) -> str:
    return (
        _text(node, f"{path}.text")
        or _text(node, f"{path}.coding.display")
        or _text(node, f"{path}.coding.code")
    )


def _name_from_parts(patient: Resource) -> str:
    name: Any = next(_values(patient, "name"), {})
    parts = [_text(name, "family"), *map(str, _values(name, "given"))]
    return (" " if "".join(parts).isascii() else "").join(parts).strip()


def _chart_number(patient: Resource) -> str:
    for identifier in _values(patient, "identifier"):
        if "MR" in _values(identifier, "type.coding.code"):
            return _text(identifier, "value")
    return ""


def _values(node: Any, path: str) -> Iterator[Any]:
    """Everything at a dotted path, through lists, skipping what has another shape."""
    if isinstance(node, list):
        for item in node:
            yield from _values(item, path)
    elif not path:
        if node is not None:
            yield node
    elif isinstance(node, dict):
        step, _dot, rest = path.partition(".")
        yield from _values(node.get(step), rest)


def _text(node: Any, path: str) -> str:
    return next((str(value) for value in _values(node, path) if not isinstance(value, dict)), "")
