import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from core.models import StoredFile
from terminology import selectors, services
from terminology.models import Term, TermImport


def url(name, *args):
    return reverse(f"terminology:{name}", args=args)


@pytest.fixture
def upload(admin, client_for, django_capture_on_commit_callbacks):
    def send(name, content):
        with django_capture_on_commit_callbacks(execute=True):
            client_for(admin).post(url("imports"), {"files": SimpleUploadedFile(name, content)})
        return TermImport.objects.last()

    return send


@pytest.mark.parametrize("name", ["review", "several", "unknown", "imports", "semantic_types"])
def test_queues_and_imports_need_their_roles(name, resident, admin, client_for):
    assert client_for(resident).get(url(name)).status_code == 403
    assert client_for(admin).get(url(name)).status_code == 200


def test_search_in_either_language(import_rows, resident, client_for):
    import_rows("<b>zorbitis</b>,DIAGNOSIS,佐氏炎", "acute zorb,DIAGNOSIS,急佐", "zorb,BODY,佐")
    client = client_for(resident)

    def found(**query):
        return [term.chinese for term in client.get(url("list"), query).context["page"]]

    assert found(q="ＺＯＲＢ") == ["佐", "急佐", "佐氏炎"]
    assert found(q="氏炎") == ["佐氏炎"]
    assert found(q="zorb", slot_class="BODY", standing="nonsense") == ["佐"]
    assert found(q="%") == []
    assert "<b>zorbitis" not in client.get(url("list")).text
    exported = client.get(url("export"), {"format": "tsv", "q": "急"}).text
    assert exported.splitlines()[1:] == ["acute zorb\tDIAGNOSIS\t急佐\tours\t\t\tunreviewed"]
    assert client.get(url("counts")).context["rows"] == [
        ("ours", [("DIAGNOSIS", 2), ("BODY", 1)], 3)
    ]


def test_staff_save_and_others_propose(resident, visiting_staff, client_for):
    form = {"english": "zorbitis", "slot_class": "DIAGNOSIS", "chinese": "佐氏炎"}
    client_for(resident).post(url("new"), form)
    term = Term.objects.get()
    assert term.standing == "submitted"
    assert client_for(resident).post(url("reject", term.pk)).status_code == 403
    stale = client_for(visiting_staff).post(url("edit", term.pk), form | {"seen_revision": 0})
    assert (stale.status_code, Term.objects.get().standing) == (422, "submitted")
    client_for(visiting_staff).post(url("edit", term.pk), form | {"seen_revision": term.revision})
    assert Term.objects.get().standing == "approved"


def test_a_report_reaches_the_queue_once(resident, admin, client_for):
    for _ in range(2):
        report = services.report_wrong_class(english="zorb", slot_class="BODY", user=resident)
    assert len(client_for(admin).get(url("review")).context["reports"]) == 1
    client_for(admin).post(url("close_report", report.pk))
    assert not selectors.open_reports()


def test_an_upload_changes_nothing_until_it_is_confirmed_and_only_once(
    upload, admin, client_for, django_capture_on_commit_callbacks
):
    content = "english,class,chinese\nzorbitis,DIAGNOSIS,佐氏炎\nzorb,PLANT,佐\n".encode()
    batch = upload("ours.csv.gz", gzip.compress(content))
    assert (batch.report["counts"]["new"], batch.report["counts"]["rejected"]) == (1, 1)
    assert not Term.objects.exists()
    action = url("import_action", batch.pk)
    with django_capture_on_commit_callbacks(execute=True):
        client_for(admin).post(action, {"action": "confirm"})
        assert client_for(admin).post(action, {"action": "confirm"}).status_code == 409
    assert Term.objects.get().source == "ours"
    assert not StoredFile.objects.exists()


def test_an_unreadable_upload_says_why_and_can_only_be_discarded(upload, admin, client_for):
    batch, client = upload("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\0"), client_for(admin)
    assert "photo.png" in batch.job.error
    action = url("import_action", batch.pk)
    assert client.post(action, {"action": "confirm"}).status_code == 409
    client.post(action, {"action": "discard"})
    assert not TermImport.objects.exists()
    assert not StoredFile.objects.exists()


def test_the_semantic_types_can_be_mapped_anew(admin, client_for):
    client = client_for(admin)
    client.post(url("semantic_types"), {"T002": "DRUG", "T047": ""})
    assert client.post(url("semantic_types"), {"T061": "DATE"}).status_code == 400
    mapping = selectors.semantic_mapping()
    assert [mapping[tui] for tui in ("T002", "T047", "T061")] == ["DRUG", None, "SURGERY"]
