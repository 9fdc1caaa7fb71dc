"""How far each step of a run has come, and how long it has left."""

from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from core.models import Job
from patterns.mining.models import Run, Step

_LEAST_TO_ESTIMATE = 0.01
_IDLE = timedelta(seconds=15)  # Longer than a live worker takes to pick up the next chunk.


class StepProgress(NamedTuple):
    step: Step
    state: str  # done, running, waiting (for a worker), pending or stopped
    percent: int = 0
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
    jobs = list(Job.objects.filter(pk__in=run.chunks.filter(step=step).values("job_id")))
    now = timezone.now()
    done = [job for job in jobs if job.status == Job.Status.DONE]
    running = [job for job in jobs if job.status == Job.Status.RUNNING]
    share = (len(done) + sum(job.percent / 100 for job in running)) / (len(jobs) or 1)
    if not running and all(now - job.seen_at > _IDLE for job in done):
        return StepProgress(step, "waiting", int(100 * share))
    elapsed = (now - min(job.started_at or now for job in jobs)).total_seconds()
    left = elapsed * (1 - share) / share if share >= _LEAST_TO_ESTIMATE else None
    return StepProgress(step, "running", int(100 * share), left)
