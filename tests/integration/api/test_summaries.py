import pytest

from core.models import AuditEvent
from summaries.models import Summary
from tests.integration.workbench.ward import (
    FEVER,
    PE,
    SUMMARY,
    WHOLE,
    edit,
    release,
    running_jobs,
    segment,
)
from translation.drafts import services
from translation.drafts.models import Draft

pytestmark = pytest.mark.usefixtures("engine")

CDA = """<ClinicalDocument xmlns="urn:hl7-org:v3"><component><structuredBody><component><section>
<code code="10154-3" codeSystem="2.16.840.1.113883.6.1"/><text>Fever for 3 days.</text>
</section></component></structuredBody></component></ClinicalDocument>"""
FHIR = """{"resourceType": "Bundle", "type": "document", "entry": [{"resource": {
"resourceType": "Composition", "section": [{"title": "主訴", "text": {"status": "generated",
"div": "<div xmlns='http://www.w3.org/1999/xhtml'>Fever for 3 days.</div>"}}]}}]}"""


def test_a_record_system_follows_a_summary_from_submission_to_release(api, clinician):
    system = api(clinician)
    with running_jobs():
        sent = system.post("summaries/?full=true", {"text": SUMMARY, "patient_name": "王小明"})
    assert (sent.status_code, sent.json()["status"]) == (201, "drafting")
    draft = Draft.objects.get()
    path = f"summaries/{draft.pk}/"
    assert sent.json()["workbench_url"] == f"http://testserver/{path}"
    assert system.get(path).json()["status"] == "ready"
    assert system.post(path + "owner/", {"owner": "clinician"}).json()["owner"] == "clinician"
    assert system.get(path + "translation/").status_code == 409

    services.set_withheld(segment=segment(draft, PE), withheld=True, reason="x", user=clinician)
    release(draft, clinician)
    answer = system.get(path + "translation/")

    assert (answer.json()["release"], answer.json()["patient_name"]) == (1, "王小明")
    assert "發燒3天。" in answer.json()["text"]
    assert "肋膜積液" not in answer.text
    assert AuditEvent.objects.filter(action="summary.export", actor="clinician").count() == 1

    edit(draft, FEVER, "已發燒3天。", clinician)
    assert system.get(path).json()["status"] == "withdrawn"
    assert system.get(path + "translation/").status_code == 409


def test_a_family_sheet_gives_its_rows_as_data_and_nothing_unreviewed(api, clinician):
    system = api(clinician)
    with running_jobs():
        sent = system.post("summaries/", WHOLE, "text/plain").json()
    assert (sent["full"], sent["left_out"]) == (False, [])
    release(Draft.objects.get(), clinician)
    answer = system.get(f"summaries/{sent['id']}/translation/")
    released = answer.json()
    assert (released["full"], released["allergies"]) == (False, ["Penicillin (rash)"])
    orders = [row["medicine"] for row in released["rows"] if row["medicine"]]
    assert [(it["name"], it["per_day"], it["days"]) for it in orders] == [
        ("Cephalexin", 4, 5),
        ("Famotidine", 2, 7),
    ]
    boxes = [(row["source"], row["ticked"]) for row in released["rows"] if row["kind"] == "box"]
    assert boxes == [("Soft diet", True)]
    assert all(0 <= row["confidence"] <= 1 for row in released["rows"])
    assert "胸痛" not in answer.content.decode()


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("text/plain; charset=utf-8", "主訴：\nFever for 3 days."),
        ("application/xml", CDA),
        ("application/fhir+json", FHIR),
    ],
)
def test_each_kind_of_document_is_read(api, clinician, content_type, body):
    assert api(clinician).post("summaries/", body, content_type).status_code == 201
    first = segment(Draft.objects.get(), 0)
    assert (first.section.key, first.source) == ("chief_complaint", "Fever for 3 days.")


def test_an_idempotency_key_stands_for_one_summary(api, clinician):
    system, key = api(clinician), {"Idempotency-Key": "stay-17"}
    answers = [system.post("summaries/", {"text": t}, **key) for t in (SUMMARY, SUMMARY, "Cough.")]
    assert [answer.status_code for answer in answers] == [201, 200, 409]
    assert Summary.objects.count() == 1


@pytest.mark.parametrize(
    ("body", "content_type", "status"),
    [
        ({"text": 5}, "application/json", 400),
        ("{", "application/json", 400),
        ("[" * 100_000, "application/json", 400),
        ({"text": " "}, "application/json", 422),
        ({"text": "a\0b"}, "application/json", 422),
        ({"text": "a" * 3_000_000}, "application/json", 413),
        ("<a>", "application/xml", 422),
        ("%PDF", "application/pdf", 422),
        ("GIF89a", "image/gif", 415),
    ],
    ids=["number", "broken", "deep", "empty", "binary", "large", "xml", "pdf", "picture"],
)
def test_bad_input_gets_the_one_error_shape_and_stores_nothing(
    api, clinician, body, content_type, status
):
    answer = api(clinician).post("summaries/", body, content_type)
    assert answer.status_code == status
    assert set(answer.json()["error"]) == {"code", "message", "fields"}
    assert not Summary.objects.exists()


def test_roles_limit_a_token_as_they_do_a_person(api, draft, resident, admin):
    assert api(resident).get(f"summaries/{draft.pk}/").status_code == 403
    assert api(admin).get(f"summaries/{draft.pk}/").status_code == 200
    assert api(admin).post("summaries/", {"text": "Cough."}).status_code == 403
