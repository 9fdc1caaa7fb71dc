import json
import re

import pytest
from django.test import Client
from django.urls import reverse
from fhir.resources.R4B.bundle import Bundle

from annotate.sheets.models import CarerLanguage, Explanation
from annotate.sheets.services import load_starter_explanations
from core.files import File
from core.models import AuditEvent
from medsum_site.api.tokens import issue_token
from patterns.instructions.services import load_starter_instructions
from summaries.readers import read_documents
from terminology.starter import starter_tagger
from tests.unit.sheets.papers import pdf_pages
from translation.drafts import services

SUMMARY = """Allergy: Penicillin
Discharge Diagnosis:
Hypertension
Course and Treatment:
There was no chest pain.
Discharge Medication:
Amlodipine 5 mg PO QD for 14 days
Instructions:
Keep the wound dry.
"""


@pytest.fixture
def release(clinician):
    def release_draft(draft):
        services.refresh_flags(draft=draft, each_sentence=True)
        draft.refresh_from_db()
        return services.release(draft=draft, version=draft.version, user=clinician)

    return release_draft


@pytest.fixture
def released(submit, engine, release, monkeypatch):
    monkeypatch.setattr("annotate.sheets.selectors.current_tagger", starter_tagger)
    load_starter_instructions()
    load_starter_explanations()
    engine.answers |= {"Hypertension": "高血壓", "Keep the wound dry.": "請保持傷口乾燥。"}
    draft = submit(SUMMARY, full=False)
    release(draft)
    return draft


@pytest.fixture
def fetch(released, clinician):
    token = issue_token(account=clinician, name="record", user=None)
    client = Client(headers={"Authorization": f"Bearer {token}", "Accept": "application/pdf"})
    return lambda form, **query: client.get(f"/api/v1/summaries/{released.pk}/{form}/", query)


def page(client, draft, **query):
    return client.get(reverse("workbench:copy", args=[draft.pk]), query)


def test_the_default_copy_is_the_sheet_and_keeps_the_plain_words_that_were_seen(
    released, clinician, admin, client_for
):
    details = {"name": "新醫院", "phone": "02-1234", "era": "western"}
    client_for(admin).post(reverse("sheets:hospital"), details)
    Explanation.objects.all().delete()
    text = page(client_for(clinician), released).text
    wanted = ["出院照護單", "Penicillin", "血壓長期偏高", "Amlodipine", "02-1234"]
    assert [word for word in wanted if word not in text] == []
    assert [word for word in ("胸痛", "草稿", "新醫院") if word in text] == []


def test_what_nobody_reviewed_is_in_no_copy(released, clinician, client_for, fetch):
    client = client_for(clinician)
    assert page(client, released, full="").status_code == 409
    assert fetch("pdf", copy="bilingual").status_code == 409
    assert "胸痛" not in client.get(reverse("workbench:text", args=[released.pk])).text
    assert "胸痛" not in fetch("fhir").text


def test_a_carers_language_prints_only_while_it_is_approved(released, clinician, admin, client_for):
    client = client_for(clinician)
    assert page(client, released, carer="vi").status_code == 409
    client_for(admin).post(reverse("sheets:language", args=["vi"]), {"approve": ""})
    assert "Giữ vết thương khô ráo." in page(client, released, carer="vi").text
    assert page(client, released, carer="id").status_code == 409
    CarerLanguage.objects.update(digest="of an earlier version")
    assert page(client, released, carer="vi").status_code == 409


def test_a_replaced_release_opens_marked_as_void(released, release, clinician, client_for, fetch):
    services.withdraw_release(draft=released, reason="Wrong dose", user=clinician)
    assert fetch("pdf").status_code == fetch("fhir").status_code == 409
    release(released)
    client = client_for(clinician)
    assert "已被第2版取代" in page(client, released, release=1).text
    assert "取代" not in page(client, released).text
    assert page(client, released, release="9" * 30).status_code == 404


def test_the_api_gives_the_sheet_as_a_pdf_and_logs_it(fetch):
    [text] = pdf_pages(fetch("pdf").content)
    assert "Amlodipine" in text
    assert AuditEvent.objects.filter(action="summary.export").count() == 1


def test_the_bundle_is_a_valid_document_with_its_medicines(fetch):
    response = fetch("fhir")
    Bundle.model_validate_json(response.content)
    bundle = json.loads(response.content)
    resources = {entry["fullUrl"]: entry["resource"] for entry in bundle["entry"]}
    first, *others = resources
    assert resources[first]["resourceType"] == "Composition"
    assert set(re.findall(r'"reference": "([^"]+)"', response.text)) == set(others)
    [request] = (it for it in resources.values() if it["resourceType"] == "MedicationRequest")
    [dosage] = request["dosageInstruction"]
    assert dosage["doseAndRate"][0]["doseQuantity"]["value"] == 5
    assert dosage["timing"]["repeat"]["boundsDuration"]["value"] == 14
    assert fetch("fhir").content == response.content
    [document] = read_documents(File("release.json", response.content))
    assert (document.patient_name, "請保持傷口乾燥" in document.text) == ("王小明", True)


def test_plain_words_are_only_for_a_diagnosis(db, visiting_staff, client_for):
    fields = {"english": "blue sky", "text": "天空很藍。"}
    answer = client_for(visiting_staff).post(reverse("sheets:new_explanation"), fields)
    assert (answer.status_code, "not a diagnosis" in answer.text) == (422, True)
