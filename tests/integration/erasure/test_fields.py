import pytest
from django.apps import apps
from django.db import models, transaction

from annotate.queues.models import Decision, QueueItem
from core import audit
from core.models import AuditEvent, Job
from patterns.mining.models import MinedPattern, Run
from patterns.models import BilingualPattern, PatternRevision, Proposal
from summaries.erasure.services import ERASE, Reason, erase
from summaries.models import CorpusImport, Summary
from summaries.services import add_summary
from terminology.models import ClassReport, Term, UnknownWord
from tests.integration.erasure.stored_text import ERASED, SAFE, SWEPT, fields_of
from translation.catalogue.engines.models import Comparison
from translation.learning.models import MemoryEntry, Wording

TEXT_FIELDS = (models.CharField, models.TextField, models.JSONField, models.BinaryField)


def goes_with_its_summary(model):
    return model is Summary or any(
        field.is_relation
        and not field.null
        and field.remote_field.on_delete is models.CASCADE
        and goes_with_its_summary(field.related_model)
        for field in model._meta.concrete_fields
    )


def test_every_text_field_is_classed_once_as_erased_or_safe():
    stored = {
        (model._meta.label, field.name)
        for model in apps.get_models()
        if not goes_with_its_summary(model)
        for field in model._meta.concrete_fields
        if isinstance(field, TEXT_FIELDS) and not field.choices
    }
    classed = [field for table in (SWEPT, ERASED, SAFE) for field in fields_of(table)]
    assert sorted(stored - set(classed)) == [], "class these in stored_text.py"
    assert sorted(classed) == sorted(stored)


def test_nothing_keeps_a_summary_from_being_deleted():
    blocking = [
        str(field)
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if field.is_relation
        and goes_with_its_summary(field.related_model)
        and field.remote_field.on_delete not in (models.CASCADE, models.SET_NULL)
    ]
    assert blocking == []


def one_of_each(user):
    pattern = {"key": "was well", "chinese": "良好"}
    sized = {"key": "was well", "order": 2, "is_class": False}
    made_here = {"standing": "approved", "origin": "doctor"}
    item = QueueItem.objects.create(**sized)
    run = Run.objects.create(status="done", min_count=1)
    job = Job.objects.create(status="failed")
    rows = [
        job,
        item,
        Comparison.objects.create(name="a.tsv", engines=[], pairs=[], job=job),
        MemoryEntry.objects.create(english="Well.", chinese="良好。", standing="approved"),
        Wording.objects.create(english="well", after="良好", count=2, patients=2),
        MinedPattern.objects.create(run=run, count=1, summary_count=1, **sized),
        BilingualPattern.objects.create(**pattern | sized | made_here),
        PatternRevision.objects.create(**pattern | made_here),
        Proposal.objects.create(**pattern),
        Decision.objects.create(item=item, round=1, user=user, outcome="translated"),
        CorpusImport.objects.create(name="ward.zip"),
        ClassReport.objects.create(english="well", slot_class="WORD"),
        Term.objects.create(english="well", key="well", slot_class="WORD", source="proposal"),
        UnknownWord.objects.create(key="well", written="well", count=3),
        audit.record(user, "term.propose", after={"english": "well"}),
    ]
    return {row._meta.label: row for row in rows}


def erase_one(summary):
    erase(summary_ids=[summary.pk], action=ERASE, reason=Reason.OTHER, user=None)


@pytest.fixture
def summary(db):
    return add_summary(text="Quibell was well.", patient_name="Ottoline Quibell", user=None)


def test_each_swept_field_loses_the_name(summary, admin):
    rows, kept = one_of_each(admin), []
    for label, name in sorted(fields_of(SWEPT)):
        model = type(rows[label])
        is_json = isinstance(model._meta.get_field(name), models.JSONField)
        planted = [{"text": "to Quibell"}] if is_json else "to Quibell"
        with transaction.atomic():
            if model is AuditEvent:
                audit.record(admin, "term.propose", after=planted)
            else:
                model.objects.filter(pk=rows[label].pk).update(**{name: planted})
            erase_one(summary)
            if "Quibell" in str(list(model.objects.values_list(name))):
                kept.append((label, name))
            transaction.set_rollback(True)
    assert kept == []


def test_rows_that_hold_nothing_of_the_patient_stay_as_they_are(summary, admin):
    def contents():
        return [type(row).objects.filter(pk=row.pk).values().get() for row in rows.values()]

    rows = one_of_each(admin)
    before = contents()
    erase_one(summary)
    assert contents() == before
