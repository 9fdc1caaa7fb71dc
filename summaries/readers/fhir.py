"""FHIR R4 document bundles. Prose is read from sections and from the resources they cite."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, tostring

from core.files import File, parse_xml, refuse
from core.left_out import LeftOut
from language.i18n import gettext as _
from summaries.dates import read_date
from summaries.documents import Document
from summaries.readers.attachments import attachment_text, cell_text
from summaries.readers.coded import Order, with_orders
from summaries.readers.fhir_orders import ORDERS, order_of
from summaries.readers.fhir_values import Resource, concept, concepts, result, text, texts, values
from summaries.readers.narrative import CodedSection, join_sections, local_name, narrative_text
from summaries.sections import BY_LOINC

_ADMINISTRATIVE = frozenset(
    ["Patient", "Practitioner", "PractitionerRole", "Organization", "Location", "Encounter"]
)
_PROSE_FIELDS = (
    "valueString",
    "description",
    "summary",
    "conclusion",
    "patientInstruction",
    "note.text",
)
_MEMBERS = (
    "result.reference",
    "hasMember.reference",
    "activity.reference.reference",
    "entry.item.reference",
)
_SUBJECTS = ("code", "medicationCodeableConcept", "vaccineCode", "serviceType", "type")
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
    if text(bundle.composition, "status") == "entered-in-error":
        raise refuse(name, _("This summary is marked as entered in error."))
    patient = bundle.cited(bundle.composition, "subject")
    encounter = bundle.cited(bundle.composition, "encounter")
    written = join_sections(bundle.sections(bundle.composition))
    bundle.note_uncited()
    return Document(
        text=written,
        external_id=text(resource, "identifier.value") or text(resource, "id"),
        patient_name=text(patient, "name.text") or _name_from_parts(patient),
        chart_number=_chart_number(patient),
        admitted_on=read_date(text(encounter, "period.start")),
        discharged_on=read_date(text(encounter, "period.end")),
        source=name,
        sex={"male": "M", "female": "F"}.get(text(patient, "gender"), ""),
        born_on=read_date(text(patient, "birthDate")),
        department=concept(encounter, "serviceType"),
        left_out=tuple(bundle.left_out),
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
        self.left_out: list[LeftOut] = []
        self.seen: set[int] = set()
        self.resources: list[Resource] = []
        self.composition: Resource | None = None
        self.by_reference: dict[str, Resource] = {}
        for entry in values(bundle, "entry"):
            for resource in values(entry, "resource"):
                if not isinstance(resource, dict):
                    continue
                kind = text(resource, "resourceType")
                self.resources.append(resource)
                self.by_reference[text(entry, "fullUrl")] = resource
                self.by_reference[f"{kind}/{text(resource, 'id')}"] = resource
                if kind == "Composition" and self.composition is None:
                    self.composition = resource
        self.by_reference.pop("", None)

    def cited(self, node: Resource, path: str) -> Resource:
        return self._resolve(text(node, f"{path}.reference"), node)

    def sections(self, parent: Resource) -> Iterator[CodedSection]:
        for section in values(parent, "section"):
            title = text(section, "title") or concept(section, "code")
            yield from self._section(
                CodedSection(texts(section, "code.coding.code"), title, ""), section
            )
            yield from self.sections(section)

    def note_uncited(self) -> None:
        for resource in self.resources:
            kind = text(resource, "resourceType")
            if id(resource) not in self.seen and kind not in (*_ADMINISTRATIVE, "Composition"):
                self.left_out.append(LeftOut("entry", f"{kind} {self._subject(resource)}"))

    def _resolve(self, reference: str, holder: Resource) -> Resource:
        if reference.startswith("#"):
            contained = (each for each in values(holder, "contained") if isinstance(each, dict))
            return next((inner for inner in contained if text(inner, "id") == reference[1:]), {})
        relative = "/".join(reference.partition("/_history")[0].split("/")[-2:])
        found = self.by_reference.get(reference) or self.by_reference.get(relative) or {}
        self.seen.add(id(found))
        return found

    def _section(self, coded: CodedSection, section: Resource) -> Iterator[CodedSection]:
        narrative = self._narrative(section)
        if narrative == coded.title:
            narrative = ""
        flat_narrative = " ".join(narrative.split()).casefold()
        lines = [narrative]
        orders: list[Order] = []
        for resource in self._entries(section, has_narrative=bool(narrative)):
            if text(resource, "resourceType") in ORDERS:
                orders.append(order_of(resource, self.cited(resource, "medicationReference")))
                continue
            prose = self._prose(resource)
            described = self._describe(resource, prose, coded.title)
            if not narrative or any(
                " ".join(each.split()).casefold() not in flat_narrative for each in prose
            ):
                lines.append(described)
            elif not prose and self._subject(resource).casefold() not in flat_narrative:
                self.left_out += [LeftOut("entry", described.lstrip("• "))] if described else []
        if not any(lines) and not orders:
            lines.append(concept(section, "emptyReason"))
        return with_orders(
            coded._replace(text="\n".join(filter(None, lines))), orders, self.left_out
        )

    def _entries(self, section: Resource, *, has_narrative: bool) -> Iterator[Resource]:
        """What the section cites, each followed by its own results or activities."""
        holder = self.composition or {}
        waiting = [(each, holder) for each in reversed(texts(section, "entry.reference"))]
        given: set[int] = set()
        while waiting:
            reference, holder = waiting.pop()
            resource = self._resolve(reference, holder)
            if not resource and not has_narrative and holder is self.composition:
                cause = _("A section cites %(reference)s, which is not in the bundle.")
                raise refuse(self.name, cause % {"reference": reference[:100]})
            medication = self.cited(resource, "medicationReference")
            if not resource:
                self.left_out.append(LeftOut("entry", reference))
            elif "entered-in-error" in (*_statuses(resource), text(medication, "status")):
                self.left_out.append(LeftOut("in_error", self._subject(resource)))
            elif (
                id(resource) not in given and text(resource, "resourceType") not in _ADMINISTRATIVE
            ):
                given.add(id(resource))
                members = [each for path in _MEMBERS for each in texts(resource, path)]
                waiting += [(each, resource) for each in reversed(members)]
                yield resource

    def _narrative(self, node: Resource) -> str:
        markup = text(node, "text.div").replace("&nbsp;", " ")
        if not markup:
            return ""
        root = parse_xml(File(self.name, markup.encode(errors="replace"), "utf-8"))
        return narrative_text(root, self.left_out, keeps_line_breaks=False).strip()

    def _prose(self, resource: Resource) -> list[str]:
        prose = [
            cell_text(each, self.name, self.left_out)
            for path in _PROSE_FIELDS
            for each in texts(resource, path)
        ]
        for activity in values(resource, "activity.detail"):
            status = _QUALIFIERS.get(text(activity, "status"), "")
            status = (
                _QUALIFIERS["true"] if text(activity, "doNotPerform").lower() == "true" else status
            )
            when = text(activity, "scheduledString") or text(activity, "scheduledPeriod.start")[:10]
            parts = [concept(activity, "code"), text(activity, "description"), when]
            prose.append("• " + ": ".join(dict.fromkeys(filter(None, [status, *parts]))))
        for path in ("presentedForm", "content.attachment", "content"):
            for attachment in values(resource, path):
                if kind := text(attachment, "contentType"):
                    prose.append(
                        attachment_text(text(attachment, "data"), kind, self.name, self.left_out)
                    )
        return list(filter(None, prose))

    def _subject(self, resource: Resource) -> str:
        named = (concept(resource, path) for path in _SUBJECTS)
        return next(filter(None, named), "") or concept(
            self.cited(resource, "medicationReference"), "code"
        )

    def _describe(self, resource: Resource, prose: list[str], title: str) -> str:
        """The resource as an item of a list, followed by its prose."""
        kind, subject = text(resource, "resourceType"), self._subject(resource)
        if kind == "FamilyMemberHistory":
            conditions = ", ".join(concepts(resource, "condition.code"))
            subject = f"{concept(resource, 'relationship') or 'Family'}: {conditions}".rstrip(": ")
        details = [result(resource), *map(_component, values(resource, "component"))]
        if reactions := concepts(resource, "reaction.manifestation"):
            details.append(f"({', '.join(reactions)})")
        moments = ("performedDateTime", "performedPeriod.start", "occurrenceDateTime", "start")
        day = read_date(next(filter(None, (text(resource, path) for path in moments)), ""))
        details += [concept(resource, "bodySite"), f"on {day}" if day else ""]
        if kind == "Appointment":
            subject = subject or "Appointment"
        if not subject or (not any(details) and _names_section(resource, subject, title)):
            described = "\n".join(prose) or self._narrative(resource)
            if not (described or subject or any(texts(resource, path) for path in _MEMBERS)):
                self.left_out.append(LeftOut("entry", f"{kind} {text(resource, 'id')}"))
            return described
        if kind == "AllergyIntolerance":
            subject = f"Allergy: {subject}"
        qualifiers = [
            f"{_QUALIFIERS[code]}:" for code in _statuses(resource) if code in _QUALIFIERS
        ]
        item = " ".join(filter(None, ["•", *qualifiers, subject, *details]))
        return f"{item}: " + "\n".join(prose) if prose else item


def _component(component: Resource) -> str:
    return f"{concept(component, 'code')} {result(component) or text(component, 'valueString')};"


def _names_section(resource: Resource, subject: str, title: str) -> bool:
    """Whether the resource's code only repeats the heading, as an Observation's often does."""
    codes = map(str, values(resource, "code.coding.code"))
    return subject == title or any(code in BY_LOINC for code in codes)


def _statuses(resource: Resource) -> list[str]:
    return [text(resource, path).lower() for path in _STATUS_FIELDS]


def _name_from_parts(patient: Resource) -> str:
    name: Any = next(values(patient, "name"), {})
    parts = [text(name, "family"), *map(str, values(name, "given"))]
    return (" " if "".join(parts).isascii() else "").join(parts).strip()


def _chart_number(patient: Resource) -> str:
    for identifier in values(patient, "identifier"):
        if "MR" in values(identifier, "type.coding.code"):
            return text(identifier, "value")
    return ""
