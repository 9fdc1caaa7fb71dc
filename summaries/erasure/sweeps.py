"""The part of the apps up to this one: jobs, sign-ins, terms and imports."""

import json

from django.contrib.sessions.models import Session
from django.db import transaction

from core.access.append_only import ERASED, QUOTING_ACTIONS
from core.jobs import JobContext
from core.models import AuditEvent, Job, StoredFile
from language.entries import PROPOSAL_SOURCE, STAFF_SOURCE
from language.i18n import gettext_noop
from summaries.erasure.parts import Erasing, clearings, sweeps, texts_in, where
from summaries.models import CorpusImport
from terminology.live import next_revision
from terminology.models import ClassReport, Term, TermCount, UnknownWord

NO_NAME = "—"
_ERASED_ERROR = gettext_noop("The message was erased with a patient's summary.")
_MESSAGES = "_messages"


@sweeps.add
def sweep_jobs(erasing: Erasing) -> None:
    for jobs in where(Job.objects.exclude(error=""), erasing.traces.quotes, "error"):
        jobs.update(error=_ERASED_ERROR)


@sweeps.add
def sweep_sessions(erasing: Erasing) -> None:
    """A message that waits to be shown may name the patient."""
    for session in Session.objects.all():
        contents = session.get_decoded()
        if any(map(erasing.traces.quotes, texts_in(json.loads(contents.pop(_MESSAGES, "[]"))))):
            unchanged = Session.objects.filter(pk=session.pk, session_data=session.session_data)
            unchanged.update(session_data=Session.objects.encode(contents))


@sweeps.add
def sweep_imports(erasing: Erasing) -> None:
    imports, quotes = CorpusImport.objects.all(), erasing.traces.quotes
    for found in where(imports, quotes, "name"):
        found.update(name=NO_NAME)
    for found in where(imports, quotes, "skip_reasons", "left_out"):
        found.update(skip_reasons=[], left_out=[])


@sweeps.add
def sweep_terms(erasing: Erasing) -> None:
    """A proposal was taken out of a summary. What staff wrote is theirs, unless it is a name."""
    traces = erasing.traces
    proposed, written = (Term.objects.filter(source=it) for it in (PROPOSAL_SOURCE, STAFF_SOURCE))
    doomed = where(proposed, traces.quotes, "english", "chinese")
    doomed += where(written, traces.names, "english", "chinese")
    if doomed:
        with transaction.atomic():
            next_revision(in_bulk=True)
            for terms in doomed:
                TermCount.objects.filter(key__in=terms.values("key")).delete()
                terms.delete()
    annotated = Term.objects.exclude(changed_by=None) | proposed
    for terms in where(annotated.exclude(note=""), traces.quotes, "note"):
        terms.update(note="")
    for reports in where(ClassReport.objects.all(), traces.quotes, "english", "note"):
        reports.delete()
    for words in where(UnknownWord.objects.all(), traces.outlives, "key", "written"):
        words.delete()
    quoting = AuditEvent.objects.filter(action__startswith=QUOTING_ACTIONS)
    for events in where(quoting, traces.quotes, "details"):
        events.update(details=ERASED)


@clearings.add
def delete_abandoned_uploads(context: JobContext) -> None:
    """A job that fails unexpectedly leaves the file that it was given."""
    ended = Job.objects.filter(status__in=[Job.Status.FAILED, Job.Status.CANCELLED])
    for params in ended.filter(params__has_key="file").values_list("params", flat=True):
        StoredFile.objects.filter(pk=params["file"]).only("pk").delete()
