from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from annotate.workbench import worklist
from core.models import AuditEvent
from summaries.models import Summary
from terminology.selectors import current_tagger
from terminology.services import save_term
from tests.integration.workbench.ward import (
    FEVER,
    SUMMARY,
    edit,
    release,
    running_jobs,
    segment,
    targets,
)
from translation.drafts.models import Draft

WORKLIST = "/summaries/"


@pytest.fixture
def client(client_for, clinician):
    return client_for(clinician)


def url(name, subject):
    return reverse(f"workbench:{name}", args=[subject.pk])


def listed(response):
    return response.context["page"].drafts


def test_the_worklist_filters_by_status_owner_and_age(client, submit, clinician):
    mine, old, released = submit(), submit(chart_number="B", assign=False), submit(chart_number="C")
    Draft.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=4))
    release(released, clinician)
    assert listed(client.get(WORKLIST)) == [old, mine]
    assert listed(client.get(WORKLIST, {"status": "released"})) == [released]
    assert listed(client.post(WORKLIST, {"age": "3"})) == [old]
    assert listed(client.post(WORKLIST, {"owner": "nobody"})) == [old]
    assert listed(client.post(WORKLIST, {"owner": clinician.pk})) == [mine]
    assert listed(client.get(WORKLIST)) == [mine]


def test_a_search_finds_any_status_and_is_kept_nowhere(client, submit, clinician):
    first, second = submit(), submit("Cough for a week.", "李四", "B9")
    release(first, clinician)
    for query, found in [
        ("王小", [first]),
        ("小明", [first]),
        ("b9", [second]),
        ("append", [first]),
        ("'%", []),
    ]:
        assert listed(client.post(WORKLIST, {"query": query})) == found
    assert listed(client.get(WORKLIST, {"query": "王小"})) == [second]
    assert "王小" not in str([dict(client.session), *AuditEvent.objects.values()])


def test_the_worklist_pages(client, submit, monkeypatch):
    monkeypatch.setattr(worklist, "PAGE_SIZE", 2)
    drafts = [submit(chart_number=name) for name in "ABC"]
    first, second = (client.post(WORKLIST, {"page": n}).context["page"] for n in (1, 2))
    assert (first.drafts + second.drafts, first.has_next, second.has_next) == (drafts, True, False)


def test_an_admin_hands_over_to_clinicians_only(client_for, admin, colleague, resident, draft):
    def hand_to(person):
        fields = {"draft": draft.pk, "owner": person.pk}
        return client_for(admin).post(reverse("workbench:hand_over_several"), fields).status_code

    assert (hand_to(colleague), hand_to(resident)) == (302, 400)
    assert Draft.objects.get().owner == colleague


@pytest.mark.parametrize(
    ("text", "content", "message"),
    [
        ("  \r\n", None, "empty"),
        ("a " * 150_000, None, "200,000"),
        ("", b"\x89PNG\r\n\x1a\n\x00\x00", "scan.txt"),
        ("Fever.", b"Cough.", "not both"),
    ],
    ids=["empty", "oversized", "binary", "both"],
)
def test_bad_input_gets_a_message_and_stores_nothing(client, text, content, message):
    file = {"file": SimpleUploadedFile("scan.txt", content)} if content else {}
    response = client.post(reverse("workbench:new"), {"text": text, **file})
    assert response.status_code == 422
    assert message in str(response.context["form"].non_field_errors())
    assert not Summary.objects.exists()


def test_a_big5_upload_opens_its_draft(client, engine):
    file = SimpleUploadedFile("a.txt", f"主訴：\n發燒三天，食慾不佳。\n{SUMMARY}".encode("big5"))
    response = client.post(reverse("workbench:new"), {"file": file})
    assert response.url == url("editor", Draft.objects.get())
    assert "發燒三天" in Summary.objects.get().text


def test_the_uploader_names_an_encoding_and_is_told_what_was_left_out(client, engine):
    page = "<html><body><p>Take 25 µg daily.</p><p><del>Take 50 µg daily.</del></p></body></html>"
    file = SimpleUploadedFile("a.html", page.encode("cp1252"))
    with running_jobs():
        sent = client.post(reverse("workbench:new"), {"file": file, "encoding": "cp1252"})
    assert [row.source[5:] for row in Draft.objects.get().segments.all()] in (
        ["25 µg daily."],
        ["25 μg daily."],
    )
    assert "was left out: Take 50" in client.get(sent.url).text


def test_every_view_print_and_export_is_audited(client, draft, clinician):
    release(draft, clinician)
    start = AuditEvent.objects.latest("pk").pk
    for name in ("editor", "copy", "docx", "text"):
        assert client.get(url(name, draft)).status_code == 200
    assert client.post(url("printing", draft), {"release": 1}).json() == {"is_current": True}
    for since in (0, draft.version):
        client.post(url("sync", draft), {"since": since})
    client.post(url("changes_panel", segment(draft, FEVER)), {"since": draft.version})
    events = AuditEvent.objects.filter(pk__gt=start, subject_id=draft.summary_id, actor="clinician")
    actions = [event.action.removeprefix("summary.") for event in events.order_by("pk")]
    assert actions == ["view", "view", "export", "export", "print", "view", "view"]


def test_a_download_says_whether_it_is_a_draft_and_its_name_has_no_patient(
    client, draft, clinician
):
    before = client.get(url("text", draft))
    release(draft, clinician)
    after = client.get(url("text", draft), {"bilingual": ""})
    assert f'"summary-{draft.pk}-DRAFT.txt"' in before["Content-Disposition"]
    assert "草稿" in before.text
    assert "草稿" not in after.text
    assert "發燒3天。\r\nFever for 3 days." in after.text


def test_an_answer_brings_only_the_sentences_that_the_page_lacks(client, draft, colleague):
    edit(draft, FEVER, "已發燒3天。", colleague)
    update = client.post(url("sync", draft), {"since": draft.version}).json()["update"]
    assert [line["id"] for line in update["lines"]] == [segment(draft, FEVER).pk]
    assert (
        client.post(url("sync", draft), {"since": update["version"]}).json()["update"]["lines"]
        == []
    )


def test_text_typed_by_one_person_is_not_saved_under_the_next_ones_sign_in(
    client, draft, colleague
):
    fields = {"since": 0, "base": 1, "save_id": "a", "text": "別人的"}
    address = url("save", segment(draft, FEVER))
    assert client.post(address, fields, headers={"X-Page-User": colleague.pk}).status_code == 401
    assert client.post(address, {**fields, "base": "x"}).status_code == 400
    assert targets(draft)[FEVER] == "發燒3天。"


def test_the_editor_uses_a_term_added_a_moment_ago(client, submit, admin, monkeypatch):
    draft = submit("He had zorbitis.")
    monkeypatch.setattr("translation.drafts.findings.current_tagger", current_tagger)
    assert "佐氏炎" not in client.get(url("editor", draft)).text
    save_term(english="zorbitis", slot_class="DIAGNOSIS", chinese="佐氏炎", user=admin)
    assert 'data-chinese="佐氏炎"' in client.get(url("editor", draft)).text


def test_queries_do_not_grow_with_the_summary_or_the_list(client, submit):
    def queries(draft):
        fields = {"since": draft.version, "base": 1, "save_id": "a", "text": "有發燒5天"}
        address = url("save", segment(draft, FEVER))
        with CaptureQueriesContext(connection) as captured:
            client.get(WORKLIST)
            client.get(url("editor", draft))
            client.post(address, fields)
            client.post(url("release_dialog", draft), {"since": 0})
        return len(captured)

    client.get(WORKLIST)
    short = queries(submit())
    assert queries(submit(SUMMARY + "Do not stop it.\n" * 30)) == short


def test_the_dialogs_correct_the_patient_hand_over_and_withdraw(client, draft, colleague):
    def post(name, **fields):
        return client.post(url(name, draft), {"since": 0, **fields}).json()

    assert 'value="王小明"' in post("patient_dialog")["html"]
    assert "王曉明" in post("patient", patient_name="王曉明")["update"]["parts"]["editor-title"]
    assert "colleague" in post("hand_over_dialog")["html"]
    assert "colleague" in post("hand_over", owner=colleague.pk)["update"]["parts"]["editor-title"]
    assert "changed since" in post("release", version=0)["error"]
    release(draft, colleague)
    assert url("withdraw", draft) in post("withdraw_dialog")["html"]
    assert post("withdraw", reason="Wrong patient")["update"]["status"] == "withdrawn"
    assert "Wrong patient" in post("record_dialog")["html"]


def test_an_admin_reads_but_is_offered_no_way_to_edit(client_for, admin, draft):
    page = client_for(admin).get(url("editor", draft)).text
    assert "發燒3天。" in page
    assert "data-can-edit" not in page
    assert url("release_dialog", draft) not in page
    assert client_for(admin).post(url("release", draft), {"since": 0}).status_code == 403


def test_a_similar_sentence_is_offered_for_as_long_as_its_release_stands(client, submit, clinician):
    earlier, later = submit(), submit("Fever for 9 days.")
    address = url("suggestions_panel", segment(later, 0))
    with running_jobs():
        release(earlier, clinician)
    offered = client.post(address, {"since": 0}).json()["html"]
    assert 'data-via="similar" data-text="發燒3天。"' in offered
    assert "1 error" in offered
    edit(earlier, FEVER, "已發燒3天。", clinician)
    assert "發燒3天。" not in client.post(address, {"since": 0}).json()["html"]
