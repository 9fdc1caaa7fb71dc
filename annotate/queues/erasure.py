"""Erasure's part in the doctors' queues."""

from django.db import transaction
from django.db.models import Exists, OuterRef

import patterns.mining.erasure  # noqa: F401  Its clearing comes before ours.
from annotate.queues.models import Decision, QueueItem
from core.jobs import JobContext
from patterns.mining.models import MinedPattern, Run
from summaries.erasure.parts import Erasing, clearings, sweeps, where


@sweeps.add
def sweep_queues(erasing: Erasing) -> None:
    """What a doctor has answered stays, unless it is one patient's."""
    traces = erasing.traces
    for items in where(QueueItem.objects.all(), traces.quotes, "key"):
        with transaction.atomic():
            Decision.objects.filter(item__in=items).delete()
            items.delete()
    unasked = QueueItem.objects.filter(decisions=None, is_proposed=False)
    for items in where(unasked, traces.outlives, "key"):
        items.delete()
    for items in where(QueueItem.objects.exclude(draft=""), traces.quotes, "draft"):
        items.update(draft="", draft_source="")
    for items in where(QueueItem.objects.exclude(engine_draft=""), traces.quotes, "engine_draft"):
        items.update(engine_draft="", engine_model="")
    for decisions in where(Decision.objects.all(), traces.quotes, "chinese"):
        decisions.delete()
    for decisions in where(Decision.objects.exclude(draft=""), traces.quotes, "draft"):
        decisions.update(draft="")


@clearings.add
def delete_items_without_patterns(context: JobContext) -> None:
    runs = Run.objects.values("pk")  # Named, so that the index on run and key is used.
    mined = MinedPattern.objects.filter(run__in=runs, key=OuterRef("key"))
    orphans = QueueItem.objects.filter(~Exists(mined), is_proposed=False)
    orphans.filter(decisions=None).delete()
    orphans.exclude(position=None).update(position=None)
