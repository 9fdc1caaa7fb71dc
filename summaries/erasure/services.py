"""Erasing summaries. `user` is None for a command."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from django.db import models, transaction
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from core import audit
from core.errors import ConflictError
from core.jobs import JobContext
from core.models import Job, User
from language.i18n import gettext_noop
from summaries.erasure import parts, sweeps
from summaries.erasure.clearing import start_clearing
from summaries.erasure.index import is_held_outside
from summaries.erasure.traces import Record, Traces
from summaries.models import CorpusImport, Sentence, Summary
from terminology.services import start_count

DISCARD, ERASE = "summary.discard", "summary.erase"


class Reason(models.TextChoices):
    """A choice, because the log keeps it for ever and free text would name the patient."""

    WRONG_PATIENT = "wrong_patient", pgettext_lazy("erasure", "Entered for the wrong patient")
    DUPLICATE = "duplicate", pgettext_lazy("erasure", "A duplicate, or replaced by a newer one")
    NOT_NEEDED = "not_needed", pgettext_lazy("erasure", "A trial, or no longer needed")
    REQUEST = "request", pgettext_lazy("erasure", "The patient asked for it")
    EXPIRED = "expired", pgettext_lazy("erasure", "The time for keeping it has passed")
    OTHER = "other", pgettext_lazy("erasure", "Another reason")


def erase(
    *,
    summary_ids: Sequence[int],
    action: str,
    reason: Reason,
    user: User | None,
    check: Callable[[], None] = lambda: None,
) -> Job:
    """Delete summaries and their traces, and return the job that clears models and files.

    The caller has seen to permissions. Its `check` may still refuse, once nothing can change.
    """
    check()
    _sweep(summary_ids)
    with transaction.atomic():
        check()
        chosen = Summary.objects.filter(pk__in=summary_ids).select_for_update(no_key=True)
        summaries = list(chosen.defer("text").order_by("pk"))
        if not summaries:
            raise ConflictError(_("This has been erased already."))
        for summary in summaries:
            stored_at = summary.created_at.isoformat()
            audit.record(user, action, summary, reason=reason.value, stored_at=stored_at)
        _delete([summary.pk for summary in summaries])
        # A file that held nobody else is likely to be named after the patient.
        imports = CorpusImport.objects.filter(pk__in=[it.corpus_import_id or 0 for it in summaries])
        _forget_files(imports.filter(summaries=None, also_held=None))
        return start_clearing()


def remove_from_corpus(
    *, corpus_import: CorpusImport, summary_ids: Sequence[int], context: JobContext
) -> None:
    """In steps, which leave the database to clinicians between them. Safe to run again."""
    context.progress(0, 0, gettext_noop("Removing the summaries…"))
    _sweep(summary_ids)
    for number, batch in enumerate(parts.batches(summary_ids)):
        with context.step():
            # One may have been taken up to translate since.
            chosen = Summary.objects.filter(pk__in=batch, purpose=Summary.Purpose.CORPUS)
            removed = list(chosen.select_for_update().values_list("pk", flat=True))
            _delete(removed)
            audit.record(context.job.created_by, "corpus.remove", corpus_import, summaries=removed)
        context.progress(
            number * parts.BATCH, len(summary_ids), gettext_noop("Removing the summaries…")
        )
    with context.step():
        _forget_files(CorpusImport.objects.filter(pk=corpus_import.pk))
        start_count(user=None)
        start_clearing()


def _sweep(summary_ids: Sequence[int]) -> None:
    traces = Traces(_records(summary_ids), partial(is_held_outside, frozenset(summary_ids)))
    for sweep in parts.sweeps:
        sweep(parts.Erasing(summary_ids, traces))


def _records(summary_ids: Sequence[int]) -> Iterator[Record]:
    for batch in parts.batches(summary_ids):
        # The English as it now stands may have words that the text lacked.
        sentences = Sentence.objects.filter(section__summary__in=batch)
        mended = sentences.filter(section__summary__purpose=Summary.Purpose.TRANSLATE)
        english, chinese = defaultdict(list), defaultdict(list)
        for pk, text in mended.values_list("section__summary_id", "text"):
            english[pk].append(text)
        for translations in parts.translations:
            for pk, text in translations(batch):
                chinese[pk].append(text)
        for summary in Summary.objects.filter(pk__in=batch):
            yield Record(
                summary.patient_key,
                summary.patient_name,
                [summary.chart_number, summary.external_id],
                "\n".join([summary.text, *english[summary.pk]]),
                "\n".join(chinese[summary.pk]),
            )


def _delete(summary_ids: Sequence[int]) -> None:
    for deletion in parts.deletions:
        deletion(summary_ids)
    Summary.objects.filter(pk__in=summary_ids).delete()


def _forget_files(imports: models.QuerySet[CorpusImport]) -> None:
    imports.update(name=sweeps.NO_NAME, skip_reasons=[], left_out=[])
