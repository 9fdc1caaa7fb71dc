"""Patient text in no log or error report. test_compose.py watches real processes and Redis."""

import io
import logging
from contextlib import suppress

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from django.urls import reverse

from core.files import File
from core.models import AuditEvent, Job
from summaries import importing, storing
from tests.sample_site import MARKER, SUMMARY, fill_site


@pytest.fixture
def log():
    """All that MedSum's log would hold at its most talkative."""
    root, output = logging.getLogger(), io.StringIO()
    handler = logging.StreamHandler(output)
    handler.setFormatter(next(each for each in root.handlers if each.name == "console").formatter)
    level = root.level
    root.addHandler(handler)
    root.setLevel(logging.DEBUG)
    yield output
    root.setLevel(level)
    root.removeHandler(handler)


@pytest.fixture
def faulty_splitter(monkeypatch):
    def split(document):
        with connection.cursor() as cursor:
            # Both databases quote the offending word in their error.
            cursor.execute(f"SELECT {document.text.split()[-3]}")

    return lambda: monkeypatch.setattr(storing, "sections_of", split)


def test_ordinary_work_leaves_the_marker_in_no_log_job_or_audit_event(transactional_db, log):
    fill_site()
    assert Job.objects.exists()
    records = [*AuditEvent.objects.values(), *Job.objects.values("key", "params", "step", "result")]
    assert MARKER.lower() not in f"{records} {log.getvalue()}".lower()


def test_a_crashed_page_reports_where_but_not_what(clinician, log, faulty_splitter, mailoutbox):
    client = Client(raise_request_exception=False)
    client.force_login(clinician, settings.AUTHENTICATION_BACKENDS[1])
    faulty_splitter()
    response = client.post(reverse("workbench:new"), {"text": SUMMARY, "patient_name": MARKER})
    assert response.status_code == 500
    assert MARKER.lower() in str(response.exc_info[1]).lower()
    assert "storing.py" in log.getvalue()
    assert MARKER.lower() not in f"{log.getvalue()} {response.text} {response.cookies}".lower()
    assert mailoutbox == []


def test_a_crashed_job_reports_where_but_not_what(transactional_db, admin, log, faulty_splitter):
    faulty_splitter()
    with suppress(Exception):  # Tests run jobs inline, which raises the fault again.
        importing.start_import(file=File(f"{MARKER}.txt", SUMMARY.encode()), user=admin)
    job = Job.objects.get()
    assert "storing.py" in log.getvalue()
    assert MARKER.lower() not in f"{log.getvalue()} {job.error} {job.params}".lower()
