import csv
import re
from datetime import UTC, datetime

import pytest
from django.db import IntegrityError, connection, transaction
from django.urls import reverse

from core import audit
from core.access.labels import ACTION_LABELS
from core.access.views import audit_log
from core.models import AuditEvent
from summaries.services import add_summary
from tests.messages import APPS
from tests.support import ROOT
from translation.drafts.services import submit_text


@pytest.fixture
def search(admin, client_for):
    def get(**conditions):
        response = client_for(admin).get(reverse("audit_log"), conditions)
        return [event for event, *_ in response.context["rows"]]

    return get


def test_the_database_refuses_to_change_or_delete_an_event(admin):
    event = audit.record(admin, "summary.view", summaries=[1])
    audit.record(admin, "term.save", after="fever")
    connection.check_constraints()
    by_vendor = {
        "sqlite": "INSERT OR REPLACE INTO core_auditevent SELECT * FROM core_auditevent",
        "postgresql": "TRUNCATE core_auditmention",
    }
    for statement in [
        "UPDATE core_auditevent SET actor = 'other'",
        "DELETE FROM core_auditevent",
        """UPDATE core_auditevent SET details = '{"erased": true}'""",
        "UPDATE core_auditevent SET details = '{}' WHERE action = 'term.save'",
        """UPDATE core_auditevent SET details = '{"erased": true}', actor = ''"""
        " WHERE action = 'term.save'",
        "UPDATE core_auditmention SET summary_id = 2",
        "DELETE FROM core_auditmention",
        by_vendor[connection.vendor],
    ]:
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            connection.cursor().execute(statement)
    assert AuditEvent.objects.get(pk=event.pk).actor == "admin"


def test_events_outlive_their_summary_and_their_person(search, clinician):
    summary = add_summary(text="Cough.", user=None)
    viewed = audit.record(clinician, "summary.view", summary)
    number = f"C{summary.pk}"
    summary.delete()
    clinician.delete()
    assert search(summary=number, actor="Clinician") == [viewed]
    assert [event.action for event in search(summary=number)] == ["summary.view", "summary.add"]
    assert search(action="summary.view") == [viewed]


def test_a_summary_has_the_workbenchs_number_and_links_to_it(search, admin, clinician, client_for):
    in_corpus = [add_summary(text=f"Fever {n}.", user=None, purpose="corpus") for n in range(3)]
    draft = submit_text(text="Cough.", user=clinician).draft
    listed = audit.record(admin, "corpus.search", summaries=[draft.summary_id, in_corpus[0].pk])

    found = search(summary=draft.pk)
    assert [event.action for event in found] == ["corpus.search", "summary.submit", "summary.add"]
    assert search(summary=f"c{in_corpus[0].pk}")[0] == listed
    assert search(summary=draft.pk + 1) == []
    browser, conditions = client_for(admin), {"summary": draft.pk}
    page = browser.get(reverse("audit_log"), conditions).text
    assert set(re.findall(r'href="([^"]+)">Summary (\w+)<', page)) == {
        (reverse("workbench:editor", args=[draft.pk]), str(draft.pk)),
        (reverse("summaries:summary", args=[in_corpus[0].pk]), f"C{in_corpus[0].pk}"),
    }
    exported = browser.get(reverse("export_audit_log"), conditions).content.decode("utf-8-sig")
    rows = list(csv.DictReader(exported.splitlines()))
    assert [row["subject_id"] for row in rows] == ["", str(draft.pk), str(draft.pk)]
    assert rows[0]["details"] == f'{{"summaries": ["{draft.pk}", "C{in_corpus[0].pk}"]}}'


def test_every_action_that_the_source_names_has_words():
    source = "".join(path.read_text() for app in APPS for path in (ROOT / app).rglob("*.py"))
    named = set(re.findall(r'audit\.record\(\s*[^,"]+,\s*"([\w.]+)"', source))
    assert len(named) > 50
    assert named - ACTION_LABELS.keys() == set()


def test_days_are_the_hospitals(search):
    after_midnight = AuditEvent.objects.create(at=datetime(2024, 3, 4, 16, 30, tzinfo=UTC))
    assert search(since="2024-03-05", until="2024-03-05") == [after_midnight]
    assert search(until="2024-03-04") == search(until="soon") == []
    assert search(since="0001-01-01", until="9999-12-31") == [after_midnight]
    assert search(until="0001-01-01") == search(since="9999-12-31") == []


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
