"""FHIR's and CDA's coded entries."""

import json

import pytest

from core.errors import InputError
from summaries.blocks import Kind
from summaries.readers import coded
from summaries.splitting import sections_of
from tests.summary_files import cda, fhir, read_one, written


def bundle(*resources, cited=None, narrative=""):
    """With the first `cited` resources under Discharge Medication."""
    content = json.loads(fhir(*resources))
    section = content["entry"][0]["resource"]["section"][1]
    section.update(title="出院用藥", entry=section["entry"][:cited])
    if narrative:
        section["text"] = {"div": f"<div>{narrative}</div>"}
    return read_one(json.dumps(content))


def request(*dosages, **fields):
    drug = {"medicationCodeableConcept": {"text": "Naproxen"}}
    return {"resourceType": "MedicationRequest", **drug, "dosageInstruction": dosages, **fields}


def medicines(document):
    return [
        {
            **{name: cell for name, cell in zip(block.columns, block.cells, strict=True) if cell},
            **({"action": block.action} if block.action else {}),
        }
        for section in sections_of(document)
        for block in section.blocks
        if block.kind is Kind.MEDICINE
    ]


def code(value):
    return {"coding": [{"code": value}]}


def days(count):
    return {"value": count, "code": "d"}


def dose(mg):
    return {"doseAndRate": [{"doseQuantity": {"value": mg, "unit": "mg"}}]}


@pytest.mark.parametrize(
    ("resource", "cells"),
    [
        (
            request(
                {
                    "text": "250 mg",
                    **dose(250),
                    "route": code("PO"),
                    "asNeededBoolean": True,
                    "timing": {"code": code("Q8H"), "repeat": {"boundsDuration": days(5)}},
                    "maxDosePerPeriod": {
                        "numerator": {"value": 750, "unit": "mg"},
                        "denominator": days(1),
                    },
                }
            ),
            {
                "Route": "PO",
                "Frequency": "250 mg Q8H PRN",
                "Days": "5 days",
                "Note": "max 750 mg per day",
            },
        ),
        (
            request(
                {
                    **dose(250),
                    "timing": {"code": {**code("PC"), "text": "twice a day after meals"}},
                },
                dispenseRequest={"expectedSupplyDuration": days(7)},
            ),
            {"Dose": "250 mg", "Frequency": "twice a day after meals", "Days": "7 days"},
        ),
        (
            request({"timing": {"code": {"coding": [{"code": "TID"}, {"code": "AC30M"}]}}}),
            {"Frequency": "TID 30 minutes before meals"},
        ),
        (request({"timing": {"code": code("2W1D")}}), {"Frequency": "every 2 weeks"}),
        (
            request(
                *(
                    {
                        "sequence": at,
                        **dose(mg),
                        "timing": {"code": code("QD"), "repeat": {"boundsDuration": days(3)}},
                    }
                    for at, mg in enumerate([500, 250])
                )
            ),
            {"Frequency": "500 mg QD for 3 days, then 250 mg QD for 3 days"},
        ),
        (request(dose(250), status="on-hold"), {"Dose": "250 mg", "action": "hold"}),
        (
            request(dose(250), resourceType="MedicationStatement", status="completed"),
            {"Dose": "250 mg", "action": "stop"},
        ),
    ],
)
def test_a_fhir_order_is_a_row_with_all_that_it_says(resource, cells):
    assert medicines(bundle(resource)) == [{"Drug": "Naproxen", **cells}]


def test_an_order_that_the_narrative_gives_is_not_given_twice():
    order = request({**dose(250), "timing": {"repeat": {"boundsDuration": days(5)}}})
    document = bundle(order, narrative="Naproxen 250 mg BID")
    assert written(document)[1:] == ["Naproxen 250 mg BID"]
    assert list(map(str, document.left_out)) == [
        "A coded entry was not read: Naproxen 250 mg 5 days"
    ]


def test_fhir_results_plans_and_family_are_read_and_the_rest_is_named():
    titre = {"numerator": {"value": 1}, "denominator": {"value": 320}}
    document = bundle(
        {
            "resourceType": "DiagnosticReport",
            "code": {"text": "Serology"},
            "result": [{"reference": "urn:uuid:4"}],
        },
        {"resourceType": "CarePlan", "activity": [{"detail": {"description": "Walk daily"}}]},
        {
            "resourceType": "FamilyMemberHistory",
            "relationship": {"text": "Father"},
            "condition": [{"code": {"text": "gout"}}],
        },
        {"resourceType": "MedicationRequest", "medicationReference": {"reference": "urn:uuid:5"}},
        {"resourceType": "Observation", "code": {"text": "RPR"}, "valueRatio": titre},
        {"resourceType": "Medication", "code": {"text": "Digoxin"}, "status": "entered-in-error"},
        {"resourceType": "Immunization", "vaccineCode": {"text": "Tdap"}},
        cited=4,
    )
    assert written(document)[1:] == ["• Serology", "• RPR 1:320", "• Walk daily", "• Father: gout"]
    assert document.left_out == (("in_error", "Digoxin"), ("entry", "Immunization Tdap"))


def test_a_composition_made_in_error_is_refused():
    content = fhir().replace('"Composition",', '"Composition", "status": "entered-in-error",')
    with pytest.raises(InputError, match="entered in error"):
        read_one(content)


def section(loinc, content):
    return f'<component><section><code code="{loinc}"/>{content}</section></component>'


def test_a_cda_order_is_a_row():
    entry = """<entry><substanceAdministration>
      <effectiveTime><width value="5" unit="d"/></effectiveTime>
      <effectiveTime institutionSpecified="true"><period value="12" unit="h"/></effectiveTime>
      <routeCode code="PO"/><doseQuantity value="1" unit="{tbl}"/>
      <consumable><manufacturedProduct><manufacturedLabeledDrug><name>Naproxen 250mg</name>
      </manufacturedLabeledDrug></manufacturedProduct></consumable>
      <precondition><criterion><value displayName="pain"/></criterion></precondition>
    </substanceAdministration></entry>"""
    assert medicines(read_one(cda(section("10183-2", entry)))) == [
        {
            "Drug": "Naproxen 250mg",
            "Dose": "1 tab",
            "Route": "PO",
            "Frequency": "BID PRN for pain",
            "Days": "5 days",
        }
    ]


def test_a_bare_icd_code_is_looked_up_and_one_missing_from_the_prose_is_named(monkeypatch):
    monkeypatch.setattr(coded, "_name_of_diagnosis", lambda code: {"M10.9": "Gout"}.get(code, ""))
    entries = "".join(
        f'<entry><observation><code code="{each}"/></observation></entry>'
        for each in ("M10.9", "E11.9")
    )
    assert written(read_one(cda(section("11535-2", entries)))) == ["• Gout (M10.9)", "• E11.9"]
    document = read_one(cda(section("11535-2", f"<text>Gout</text>{entries}")))
    assert (written(document), document.left_out) == (["Gout"], (("entry", "E11.9"),))
