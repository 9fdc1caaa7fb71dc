"""Erasure's part in the memory, the corrections and the models."""

from collections.abc import Sequence

from django.db import transaction

from core.jobs import JobContext
from language.standing import Standing
from summaries.erasure.parts import Erasing, clearings, deletions, sweeps, where
from summaries.erasure.sweeps import NO_NAME
from summaries.models import Sentence
from translation.learning.models import MemoryEntry, Wording
from translation.learning.services import forgetting


@sweeps.add
def sweep_imported_memory(erasing: Erasing) -> None:
    """An exported memory may have come back as an import. Any other import has its own words."""
    traces, erased = erasing.traces, set(erasing.summary_ids)

    def is_patients(text: str) -> bool:
        holders = Sentence.objects.filter(text=text).values_list("section__summary_id", flat=True)
        return traces.names(text) or (traces.quotes(text) and not erased.isdisjoint(holders))

    imported = MemoryEntry.objects.filter(sentence=None)
    for entries in where(imported, is_patients, "english", "chinese", "draft", "terms"):
        with transaction.atomic():
            entries.update(standing=Standing.REJECTED)
            forgetting.drop_outdated_models()
            entries.delete()
    for entries in where(imported, traces.names, "source"):
        entries.update(source=NO_NAME)
    texts = ("english", "before", "after", "phrase", "replaces", "beside")
    for wordings in where(Wording.objects.all(), traces.names, *texts):
        wordings.delete()


@deletions.add
def forget_sentences(summary_ids: Sequence[int]) -> None:
    forgetting.forget_sentences(summary_ids=summary_ids)


@clearings.add
def purge_models(context: JobContext) -> None:
    forgetting.purge_models()
