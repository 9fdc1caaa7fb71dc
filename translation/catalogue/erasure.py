"""Erasure's part in comparisons of engines, whose test sets may be made of released sentences."""

from django.db import transaction

from core import audit, jobs
from summaries.erasure.parts import Erasing, sweeps, where
from translation.catalogue.engines.models import Comparison


@sweeps.add
def sweep_comparisons(erasing: Erasing) -> None:
    for found in where(Comparison.objects.all(), erasing.traces.quotes, "name", "pairs", "drafts"):
        for comparison in found.select_related("job"):
            with transaction.atomic():
                jobs.cancel(comparison.job)
                audit.record(None, "engine.delete_comparison", comparison)
                comparison.delete()
