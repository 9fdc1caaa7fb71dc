"""A release as a FHIR R4 document bundle."""

import uuid
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from django.utils.html import escape

from annotate.sheets.copy import Line, PatientCopy, chinese_of
from annotate.sheets.writers.dosage import dosage_of
from summaries.blocks import Kind
from summaries.sections import BY_KEY
from translation.drafts.models import Release
from translation.drafts.scope import Part, part_of
from translation.orders import Action, Medicine, write_medicine
from translation.orders.prescription import write_name

CONTENT_TYPE = "application/fhir+json"
Json = dict[str, Any]

_LOINC = "http://loinc.org"
_HL7 = "http://terminology.hl7.org/CodeSystem"
_STATUS = {Action.STOP: "stopped", Action.HOLD: "on-hold"}


class DocumentBundle:
    """The same release always gives the same ids."""

    def __init__(self, release: Release, copy: PatientCopy) -> None:
        self.release, self.copy = release, copy
        self.entries: list[Json] = []
        self.time = release.released_at.isoformat(timespec="seconds")
        self.patient = self._add(self._patient())

    def as_json(self) -> Json:
        composition = self._composition()
        self._add(composition)
        return _pruned(
            {
                "resourceType": "Bundle",
                "identifier": {"system": "urn:ietf:rfc:3986", "value": self._urn("bundle")},
                "type": "document",
                "timestamp": self.time,
                "entry": [self.entries[-1], *self.entries[:-1]],
            }
        )

    def _composition(self) -> Json:
        copy = self.copy
        reviewer = self._add(
            {"resourceType": "Practitioner", "name": [{"text": self.release.reviewer_name}]}
        )
        phone = [{"system": "phone", "value": copy.hospital.phone}] if copy.hospital.phone else []
        hospital = {"resourceType": "Organization", "name": copy.hospital.name, "telecom": phone}
        given = (line for line in copy.lines if not line.withheld)
        sections = groupby(given, key=lambda line: line.section_number)
        return {
            "resourceType": "Composition",
            "language": "zh-TW",
            "text": _narrative([note.chinese for note in copy.notes]),
            "status": "final" if self.release.number == 1 else "amended",
            "type": {"coding": [{"system": _LOINC, "code": "18842-5"}], "text": copy.title},
            "subject": self.patient,
            "encounter": self._stay(),
            "date": self.time,
            "author": [reviewer],
            "title": copy.title,
            "custodian": self._add(hospital) if copy.hospital.name else None,
            "section": [self._section(list(lines)) for _, lines in sections],
        }

    def _patient(self) -> Json:
        patient = self.copy.patient
        chart = {"coding": [{"system": f"{_HL7}/v2-0203", "code": "MR"}]}
        number = {"type": chart, "value": patient.chart_number} if patient.chart_number else None
        return {"resourceType": "Patient", "identifier": [number], "name": [{"text": patient.name}]}

    def _stay(self) -> Json:
        patient = self.copy.patient
        start, end = patient.admitted_on, patient.discharged_on
        period = {"start": start and start.isoformat(), "end": end and end.isoformat()}
        return self._add(
            {
                "resourceType": "Encounter",
                "identifier": [{"value": self.release.draft.summary.external_id}],
                "status": "finished",
                "class": {"system": f"{_HL7}/v3-ActCode", "code": "IMP"},
                "subject": self.patient,
                "period": None if start and end and start > end else period,
            }
        )

    def _section(self, lines: list[Line]) -> Json:
        first, kind = lines[0], BY_KEY.get(lines[0].section_key)
        codings = [{"system": _LOINC, "code": code} for code in kind.loinc[:1]] if kind else []
        return {
            "title": first.chinese_title or first.english_title,
            "code": {"coding": codings},
            "text": _narrative([chinese_of(line) for line in lines]),
            "entry": [self._add(each) for line in lines for each in self._requests(line)],
        }

    def _requests(self, line: Line) -> Iterator[Json]:
        """A plan, not an order: a pharmacy must not fill a translation."""
        if not line.on_sheet or part_of(line.section_key, line.block) != Part.MEDICINES:
            return
        request = {"resourceType": "MedicationRequest", "intent": "plan", "subject": self.patient}
        for medicine in map(Medicine.from_stored, line.medicines):
            yield request | {
                "text": _narrative([write_medicine(medicine)]),
                "status": _STATUS.get(medicine.action, "active"),
                "medicationCodeableConcept": {
                    "coding": [{"code": medicine.code}],
                    "text": write_name(medicine),
                },
                "reasonCode": [{"text": medicine.purpose}],
                "dosageInstruction": dosage_of(medicine),
            }
        if line.kind == Kind.MEDICINE and not line.medicines:
            # Reworded by hand, so only a person can tell whether it is to be taken.
            concept = {"text": chinese_of(line)}
            yield request | {"status": "unknown", "medicationCodeableConcept": concept}

    def _add(self, resource: Json) -> Json:
        """Returns a reference to it."""
        urn = self._urn(str(len(self.entries)))
        resource = resource | {"id": urn.removeprefix("urn:uuid:")}
        self.entries.append({"fullUrl": urn, "resource": resource})
        return {"reference": urn}

    def _urn(self, name: str) -> str:
        release = f"medsum/{self.release.pk}/{self.release.released_at.timestamp()}/{name}"
        return uuid.uuid5(uuid.NAMESPACE_URL, release).urn


def _narrative(paragraphs: Sequence[str]) -> Json:
    body = "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
    start = '<div xmlns="http://www.w3.org/1999/xhtml" lang="zh-TW" xml:lang="zh-TW">'
    return {"status": "additional", "div": f"{start}{body}</div>"}


def _pruned(value: Any) -> Any:
    """FHIR allows no empty string, list or object."""
    if isinstance(value, dict):
        value = {name: _pruned(each) for name, each in value.items()}
        return {name: each for name, each in value.items() if each is not None} or None
    if isinstance(value, list):
        return [each for each in map(_pruned, value) if each is not None] or None
    return None if value == "" else value
