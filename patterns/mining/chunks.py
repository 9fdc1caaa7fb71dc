"""A run's life as chunks: each is a job, and whoever finishes a step's last one opens the next."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core import audit, jobs
from core.models import Job
from patterns.mining.models import Chunk, CoverageSample, Run, SharedWords, Step
from patterns.mining.signals import run_finished
from patterns.mining.steps.base import Outcome

JOB_KIND = "mining.chunk"


def jobs_of(run: Run) -> QuerySet[Job]:
    return Job.objects.filter(pk__in=run.chunks.values("job_id"))


def open_step(run: Run, step: str, inputs: Sequence[bytes]) -> None:
    Run.objects.filter(pk=run.pk).update(step=step, step_started_at=timezone.now())
    for given in inputs or [b""]:
        job = jobs.enqueue(JOB_KIND, {"run": run.pk}, user=run.created_by)
        Chunk.objects.create(run=run, step=step, job=job, input=given)


def finish(chunk: Chunk, outcome: Outcome) -> None:
    """Call it inside the transaction that ends the chunk's job."""
    # The lock makes chunks finish one at a time, so exactly one finds itself the last.
    run = _lock_if_running(chunk.run)
    if run is None:
        return
    Chunk.objects.filter(pk=chunk.pk).update(input=b"", output=outcome.output)
    row = Run.objects.filter(pk=run.pk)
    if outcome.run_fields:
        row.update(**outcome.run_fields)
    if run.chunks.filter(output=None).exists():
        return
    seconds = (timezone.now() - run.step_started_at).total_seconds()
    row.update(step_seconds=run.step_seconds | {run.step: round(seconds, 1)})
    if run.step != Step.CLUSTER:
        open_step(run, Step.values[Step.values.index(run.step) + 1], outcome.next_inputs)
        return
    has_patterns = run.patterns.exists()
    row.update(chosen_at=timezone.now() if has_patterns else None)
    _end(run, Run.Status.DONE)
    audit.record(run.created_by, "mining.finish", run)
    for model in (CoverageSample, SharedWords):
        (model.objects.exclude if has_patterns else model.objects.filter)(run=run).delete()
    if has_patterns:
        run_finished.send(Run, run=run)


@transaction.atomic
def stop(run: Run, status: Run.Status, error: str = "") -> bool:
    """End a run early. False if it is over already."""
    # Jobs are locked before the run, as a finishing worker does, so the two cannot deadlock.
    for job in jobs_of(run).filter(status__in=Job.ACTIVE).order_by("pk"):
        jobs.cancel(job)
    if _lock_if_running(run) is None:
        return False
    _end(run, status, error)
    run.patterns.all().delete()
    CoverageSample.objects.filter(run=run).delete()
    SharedWords.objects.filter(run=run).delete()
    return True


def stop_if_failed(run: Run) -> None:
    """A job can fail with none of our code running, when it kills each worker that takes it."""
    if run.is_active and (failed := jobs_of(run).filter(status=Job.Status.FAILED).first()):
        stop(run, Run.Status.FAILED, failed.error)


def _lock_if_running(run: Run) -> Run | None:
    running = Run.objects.filter(pk=run.pk, status=Run.Status.RUNNING)
    return running.select_for_update(no_key=True).first()


def _end(run: Run, status: Run.Status, error: str = "") -> None:
    Run.objects.filter(pk=run.pk).update(status=status, error=error, finished_at=timezone.now())
    run.chunks.all().delete()
    run.refresh_from_db()
