"""Terminology's background work."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from core.files import File
from core.jobs import JobContext, Queue, register
from language.i18n import gettext_noop
from terminology import corpus
from terminology.classes import class_named
from terminology.counting import CorpusCounts
from terminology.models import TermImport
from terminology.planning import Plan, Readings, gather
from terminology.readers import ReadOptions, read_terms
from terminology.selectors import COUNT_JOB, current_tagger, semantic_mapping
from terminology.services.counts import store_counts
from terminology.services.imports import IMPORT_JOB, PREVIEW_JOB, apply_import, preview

T = TypeVar("T")


def _with_progress(context: JobContext, items: Iterable[T], step: str) -> Iterator[T]:
    for done, item in enumerate(items):
        if done % 1000 == 0:
            context.progress(done, 0, step)
        yield item


def _read(context: JobContext) -> tuple[TermImport, Readings, Plan]:
    batch = TermImport.objects.get(pk=context.params["import_id"])
    files = [File(stored.name, stored.read()) for stored in batch.files.order_by("pk")]
    options = ReadOptions(
        class_named(batch.default_class), semantic_mapping(), encoding=batch.encoding
    )
    rows = _with_progress(context, read_terms(files, options), gettext_noop("Reading the list…"))
    plan = Plan()
    return batch, gather(rows, plan), plan


@register(PREVIEW_JOB, Queue.MINING)
def preview_upload(context: JobContext) -> None:
    batch, readings, plan = _read(context)
    batch.report = preview(readings, plan, approved=batch.approved)
    with context.finishing():
        batch.save(update_fields=["report"])


@register(IMPORT_JOB, Queue.MINING)
def import_upload(context: JobContext) -> None:
    batch, readings, plan = _read(context)
    with context.finishing():
        apply_import(batch=batch, readings=readings, plan=plan, user=context.job.created_by)


@register(COUNT_JOB, Queue.MINING)
def count_corpus(context: JobContext) -> None:
    counts = CorpusCounts(current_tagger())
    step = gettext_noop("Counting the corpus's terms and words…")
    for sentence in _with_progress(context, corpus.sentences(), step):
        counts.add(sentence)
    with context.finishing() as result:
        store_counts(counts=counts)
        result["sentences"] = counts.sentences
