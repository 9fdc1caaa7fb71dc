import csv
from datetime import UTC, datetime

import pytest
from django.db import IntegrityError, connection, transaction
from django.urls import reverse

from core import audit
from core.access.views import audit_log
from core.models import AuditEvent
from summaries.services import add_summary


@pytest.fixture
def search(admin, client_for):
    def get(**conditions):
        response = client_for(admin).get(reverse("audit_log"), conditions)
        return [event for event, *_ in response.context["rows"]]

    return get


def test_the_database_refuses_to_change_or_delete_an_event(admin):
    event = audit.record(admin, "summary.view")
    by_vendor = {
        "sqlite": "INSERT OR REPLACE INTO core_auditevent SELECT * FROM core_auditevent",
        "postgresql": "TRUNCATE core_auditevent",
    }
    for statement in [
        "UPDATE core_auditevent SET actor = 'other'",
        "DELETE FROM core_auditevent",
        by_vendor[connection.vendor],
    ]:
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            connection.cursor().execute(statement)
    assert AuditEvent.objects.get(pk=event.pk).actor == "admin"


def test_events_outlive_their_summary_and_their_person(search, clinician):
    summary = add_summary(text="Cough.", user=None)
    viewed = audit.record(clinician, "summary.view", summary)
    number = summary.pk
    summary.delete()
    clinician.delete()
    assert search(summary=number, actor="Clinician") == [viewed]
    assert [event.action for event in search(summary=number)] == ["summary.view", "summary.add"]
    assert search(action="summary.view") == [viewed]


def test_days_are_the_hospitals(search):
    after_midnight = AuditEvent.objects.create(at=datetime(2024, 3, 4, 16, 30, tzinfo=UTC))
    assert search(since="2024-03-05", until="2024-03-05") == [after_midnight]
    assert search(until="2024-03-04") == search(until="soon") == []


def test_paging_reaches_every_event_once(search):
    events = AuditEvent.objects.bulk_create(AuditEvent(action="a") for _ in range(70))
    first = search()
    assert first + search(before=first[-1].pk) == events[::-1]


def test_an_export_follows_the_search_keeps_formulas_as_text_and_is_logged(admin, client_for):
    AuditEvent.objects.bulk_create([AuditEvent(actor="=1+1", action="a"), AuditEvent(action="b")])
    response = client_for(admin).get(reverse("export_audit_log"), {"action": "a"})
    rows = list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))
    assert [(row["username"], row["action"]) for row in rows] == [("'=1+1", "a")]
    assert AuditEvent.objects.get(action="audit.export").details == {"events": 1}


def test_too_large_an_export_is_refused_rather_than_cut(admin, client_for, monkeypatch):
    monkeypatch.setattr(audit_log, "MAX_EXPORTED_EVENTS", 1)
    AuditEvent.objects.bulk_create([AuditEvent(), AuditEvent()])
    assert "shorter period" in client_for(admin).get(reverse("export_audit_log")).text
