"""How far each step of a run has come, and how long it has left."""

from typing import NamedTuple

from django.utils import timezone

from core.models import Job
from patterns.mining.models import Run, Step

_LEAST_TO_ESTIMATE = 0.01


class StepProgress(NamedTuple):
    step: Step
    state: str  # done, running, waiting (for a worker), pending or stopped
    percent: int = 0
    chunks_done: int = 0
    chunks: int = 0
    seconds: float | None = None  # Taken if the step is done, and left if it is running.


def progress_of(run: Run) -> list[StepProgress]:
    steps = []
    for step in Step:
        if step in run.step_seconds:
            steps.append(StepProgress(step, "done", 100, seconds=run.step_seconds[step]))
        elif step != run.step:
            steps.append(StepProgress(step, "pending"))
        else:
            steps.append(_current(run, step) if run.is_active else StepProgress(step, "stopped"))
    return steps


def _current(run: Run, step: Step) -> StepProgress:
    chunk_jobs = run.chunks.filter(step=step).values("job_id")
    jobs = list(Job.objects.filter(pk__in=chunk_jobs).only("status", "done", "total", "started_at"))
    starts = [job.started_at for job in jobs if job.started_at]
    if not starts:
        return StepProgress(step, "waiting", chunks=len(jobs))
    done = sum(job.status == Job.Status.DONE for job in jobs)
    under_way = sum(job.percent / 100 for job in jobs if job.status == Job.Status.RUNNING)
    share = (done + under_way) / len(jobs)
    elapsed = (timezone.now() - min(starts)).total_seconds()
    left = elapsed * (1 - share) / share if share >= _LEAST_TO_ESTIMATE else None
    return StepProgress(step, "running", int(100 * share), done, len(jobs), left)
