"""Both queues, ready for the demo's first visitor."""

from annotate.queues.filling import ENGINE_JOB
from annotate.queues.leases import waiting
from core import jobs
from core.models import Job


def prepare_queues() -> tuple[int, int]:
    """Finish the drafting that a mining run starts. Returns the class and lexical counts."""
    unfinished = list(Job.objects.filter(kind=ENGINE_JOB, status__in=Job.ACTIVE))
    for job in unfinished or [jobs.enqueue(ENGINE_JOB, {"engine": "builtin"})]:
        jobs.finish_here(job)
    return waiting(is_class=True).count(), waiting(is_class=False).count()
