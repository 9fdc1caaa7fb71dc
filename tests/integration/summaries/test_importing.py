import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from core import jobs
from core.files import File
from core.models import AuditEvent, Job, StoredFile
from summaries import importing
from summaries.models import CorpusImport, Summary
from summaries.services import add_summary
from tests import summary_files as files

THREE = files.json_lines("Cough.", "Fever.", "Rash.").encode()


@pytest.fixture
def run(db, tmp_path):
    def import_summaries(content, *options):
        path = tmp_path / "ward.jsonl"
        path.write_bytes(content)
        output = io.StringIO()
        call_command("import_summaries", path, "--json", *options, stdout=output)
        return json.loads(output.getvalue())

    return import_summaries


@pytest.fixture
def post(admin, client_for, django_capture_on_commit_callbacks):
    def send(url, **data):
        with django_capture_on_commit_callbacks(execute=True):
            client_for(admin).post(url, data)
        return client_for(admin).get(reverse("summaries:corpus")).text

    return send


@pytest.fixture
def no_clearing(monkeypatch):
    """Compacting the database cannot be done inside a test's transaction."""
    monkeypatch.setattr("summaries.erasure.services.start_clearing", lambda: None)


def test_removing_an_import_keeps_what_another_holds(post, no_clearing):
    for name, texts in [("wang.jsonl", ["Gout.", "Rash."]), ("b.jsonl", ["Rash.", "Acne."])]:
        content = files.json_lines(*texts).encode()
        post(reverse("summaries:corpus"), file=SimpleUploadedFile(name, content))
    first, second = CorpusImport.objects.order_by("pk")
    assert "wang" not in post(reverse("summaries:remove_import", args=[first.pk]))
    assert set(Summary.objects.values_list("text", "source")) == {
        ("Rash.", "b.jsonl"),
        ("Acne.", "b.jsonl"),
    }
    post(reverse("summaries:remove_import", args=[second.pk]))
    assert not Summary.objects.exists()


def test_the_uploader_names_the_encoding_and_is_told_what_was_left_out(post):
    content = "text,Bed\nTook 25 痢.,7".encode("big5")
    page = post(
        reverse("summaries:corpus"), file=SimpleUploadedFile("a.csv", content), encoding="cp950"
    )
    summary = Summary.objects.get()
    assert (summary.text, summary.left_out_notes) == (
        "Took 25 痢.",
        ["The column Bed was not read."],
    )
    assert "The column Bed was not read." in page


def test_importing_twice_adds_nothing(run):
    assert run(THREE) == {"added": 3, "already_stored": 0, "skipped": 0}
    assert run(THREE) == {"added": 0, "already_stored": 3, "skipped": 0}
    assert list(Summary.objects.values_list("purpose", flat=True)) == ["corpus"] * 3


def test_a_late_bad_row_stores_nothing_unless_it_may_be_skipped(run, monkeypatch):
    monkeypatch.setattr(importing, "_BATCH_SUMMARIES", 1)
    with pytest.raises(CommandError, match=r"ward\.jsonl, row 4"):
        run(THREE + b"\nnot json")
    assert not Summary.objects.exists()
    assert not CorpusImport.objects.exists()
    assert run(THREE + b"\nnot json", "--skip-bad") == {
        "added": 3,
        "already_stored": 0,
        "skipped": 1,
    }


def test_the_page_imports_in_a_job_and_can_take_an_import_back(post, clinician, no_clearing):
    page = post(reverse("summaries:corpus"), file=SimpleUploadedFile("ward.jsonl", THREE))
    assert "3 added, 0 already stored, 0 skipped." in page
    assert not StoredFile.objects.exists()

    taken_up = add_summary(text="Rash.", user=clinician)
    assert "Removed" in post(
        reverse("summaries:remove_import", args=[CorpusImport.objects.get().pk])
    )
    assert list(Summary.objects.all()) == [taken_up]
    assert AuditEvent.objects.filter(action="corpus.remove").count() == 1


def test_the_page_shows_why_an_import_failed(post):
    page = post(reverse("summaries:corpus"), file=SimpleUploadedFile("<b>.csv", b"id,text\n1,"))
    assert "&lt;b&gt;.csv, row 2: The summary is empty" in page
    assert not StoredFile.objects.exists()


def test_an_import_whose_worker_died_goes_on_and_counts_rightly(admin, monkeypatch):
    monkeypatch.setattr(importing, "_BATCH_SUMMARIES", 1)
    started = importing.start_import(file=File("ward.jsonl", THREE), user=admin)

    def die_after_two(context, done, total, step):
        if done == 2:
            raise jobs.JobStopped

    with monkeypatch.context() as patch:
        patch.setattr(jobs.JobContext, "progress", die_after_two)
        jobs.run(started.job_id)
    assert Summary.objects.count() == 2
    Job.objects.update(status=Job.Status.QUEUED)
    jobs.run(started.job_id)
    started.refresh_from_db()
    assert (started.added, started.already_stored, Summary.objects.count()) == (3, 0, 3)


def test_a_cancelled_import_stores_nothing_and_drops_its_upload(admin):
    started = importing.start_import(file=File("ward.jsonl", THREE), user=admin)
    importing.cancel_import(corpus_import=started, user=admin)
    jobs.run(started.job_id)
    assert (Summary.objects.count(), StoredFile.objects.count()) == (0, 0)


def test_reading_a_summary_is_logged_and_clinicians_cannot_read_the_corpus(
    admin, clinician, client_for
):
    summary = add_summary(text=files.TEXT, user=None, purpose=Summary.Purpose.CORPUS)
    page, original = (
        reverse(f"summaries:{name}", args=[summary.pk]) for name in ("summary", "original")
    )
    assert "Fever subsided." in client_for(admin).get(page).text
    assert client_for(admin).get(original).text == files.TEXT
    assert client_for(clinician).get(page).status_code == 404
    logged = AuditEvent.objects.filter(actor="admin", subject_id=summary.pk).order_by("pk")
    assert [event.action for event in logged] == ["summary.view", "summary.export"]
