"""The job that follows an erasure."""

from core import audit
from core.jobs import JobContext, Queue, enqueue, register
from core.models import Job
from language.i18n import gettext_noop
from summaries.erasure import parts
from summaries.erasure.compacting import compact_database

CLEARING_JOB = "erasure.clear"


def start_clearing() -> Job:
    return enqueue(CLEARING_JOB, key="erased so far")


def latest_clearing() -> Job | None:
    return Job.objects.filter(kind=CLEARING_JOB).order_by("pk").last()


@register(CLEARING_JOB, Queue.MINING)
def clear(context: JobContext) -> None:
    step = gettext_noop("Clearing erased text from models and files…")
    for clearing in parts.clearings:
        context.progress(0, 0, step)
        clearing(context)
    compact_database()
    with context.finishing():
        audit.record(None, "erasure.finish")
