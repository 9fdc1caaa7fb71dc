"""Background jobs that finish exactly once, whatever is killed on the way.

A worker claims a job's row and keeps a heartbeat on it. `requeue_stalled` takes back a job whose
heartbeat has stopped and sends again one whose message was lost. So a handler may start more than
once, but only the writes made under `JobContext.finishing` of one attempt are ever committed.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from functools import partial
from typing import Any

from django.conf import settings
from django.db import (
    DatabaseError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    connection,
    transaction,
)
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules, import_string

from core.errors import UserError
from core.models import Job, User
from language.i18n import gettext_noop

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 10
_PROGRESS_SECONDS = 0.5
_RESEND_PER_QUEUE = 20


class Queue(StrEnum):
    DRAFTS = "drafts"  # A clinician is waiting.
    MINING = "mining"  # Everything long: mining, imports, training.


class JobStopped(BaseException):
    """The job was cancelled or given to another worker. Not for handlers to catch."""


class JobContext:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.params: dict[str, Any] = job.params
        self.finished = False
        self._reported_at = 0.0

    def _own_row(self) -> QuerySet[Job]:
        return Job.objects.filter(
            pk=self.job.pk, status=Job.Status.RUNNING, attempt=self.job.attempt
        )

    def _update(self, **fields: Any) -> None:
        if not self._own_row().update(seen_at=timezone.now(), **fields):
            raise JobStopped

    def progress(self, done: int, total: int, step: str = "") -> None:
        """Report progress, and stop if cancelled. `step` is marked with `gettext_noop`."""
        now = time.monotonic()
        if now - self._reported_at >= _PROGRESS_SECONDS or step != self.job.step:
            self._reported_at, self.job.step = now, step
            self._update(done=done, total=total, step=step)

    @contextmanager
    def step(self) -> Iterator[None]:
        """A transaction that commits only if this attempt still owns the job."""
        with transaction.atomic():
            self._update()
            yield
            self._update()

    @contextmanager
    def finishing(self) -> Iterator[dict[str, Any]]:
        """The last transaction: its writes and the job's end commit together. Yields the result."""
        result: dict[str, Any] = {}
        with transaction.atomic():
            self._update()
            yield result
            self._update(status=Job.Status.DONE, result=result, finished_at=timezone.now())
        self.finished = True


Handler = Callable[[JobContext], dict[str, Any] | None]


@dataclass(frozen=True)
class _Kind:
    handler: Handler
    queue: Queue


_kinds: dict[str, _Kind] = {}


def register(kind: str, queue: Queue) -> Callable[[Handler], Handler]:
    """Declare a handler, in an app's `jobs.py`."""

    def add(handler: Handler) -> Handler:
        _kinds[kind] = _Kind(handler, queue)
        return handler

    return add


def _kind(name: str) -> _Kind:
    if name not in _kinds:
        autodiscover_modules("jobs")
    return _kinds[name]


def enqueue(
    kind: str, params: dict[str, Any] | None = None, *, user: User | None = None, key: str = ""
) -> Job:
    """Queue a job when the transaction commits. One still waiting under `key` is reused."""
    while True:
        try:
            with transaction.atomic():
                job = Job.objects.create(
                    kind=kind,
                    queue=_kind(kind).queue,
                    params=params or {},
                    key=key,
                    created_by=user,
                )
        except IntegrityError:
            if not key:
                raise
            waiting = Job.objects.filter(kind=kind, key=key, status=Job.Status.QUEUED, attempt=0)
            # The update locks the row, so the job cannot start before our own writes commit.
            if waiting.update(seen_at=timezone.now()) and (existing := waiting.first()):
                return existing
        else:
            transaction.on_commit(partial(_post, job))
            return job


class _Outbox:
    """Sends from a thread of its own, so that no request ever waits for the broker."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "outbox")
        self._failed_at = 0.0

    def post(self, job: Job) -> None:
        self._thread.submit(self._deliver, job, time.monotonic())

    def _deliver(self, job: Job, posted_at: float) -> None:
        # What piled up behind a failure is left to the scheduler, or each would wait as long.
        if posted_at > self._failed_at and not _send(job):
            self._failed_at = time.monotonic()


_outbox = _Outbox()


def _post(job: Job) -> None:
    if settings.MEDSUM_JOBS_INLINE:
        run(job.pk)
    else:
        _outbox.post(job)


def _send(job: Job) -> bool:
    if settings.MEDSUM_JOBS_INLINE:
        run(job.pk)
        return True
    try:
        import_string(settings.MEDSUM_CELERY_APP).send_task(
            "core.run_job", args=[job.pk], queue=job.queue
        )
    except Exception as error:
        logger.warning("Job %s waits for the broker (%s).", job.pk, type(error).__name__)
        return False
    return True


def cancel(job: Job) -> bool:
    active = Job.objects.filter(pk=job.pk, status__in=Job.ACTIVE)
    return bool(active.update(status=Job.Status.CANCELLED, finished_at=timezone.now()))


def run(job_id: int) -> bool:
    """Run a job here and now. False if it is not waiting: another worker has it, or it is over."""
    waiting = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED)
    job = waiting.first()
    if job is None:
        return False
    now = timezone.now()
    claim = waiting.filter(attempt=job.attempt)
    if not claim.update(
        status=Job.Status.RUNNING, attempt=job.attempt + 1, started_at=now, seen_at=now
    ):
        return False
    job.status, job.attempt, job.started_at = Job.Status.RUNNING, job.attempt + 1, now
    context = JobContext(job)
    with suppress(JobStopped), _heartbeat(context):
        _attempt(context)
    return True


def _attempt(context: JobContext) -> None:
    job = context.job
    try:
        returned = _kind(job.kind).handler(context)
        if not context.finished:
            with context.finishing() as result:
                result.update(returned or {})
    except UserError as error:
        _fail(context, str(error))
    except (OperationalError, InterfaceError):
        # The database went away. The heartbeat stops, and the job is taken back in due course.
        logger.exception("Job %s (%s) lost the database.", job.pk, job.kind)
        connection.close()
    except Exception:
        logger.exception("Job %s (%s) failed.", job.pk, job.kind)
        _fail(context, gettext_noop("An unexpected error stopped this job. It is in the log."))
        if settings.MEDSUM_JOBS_INLINE:
            raise


def _fail(context: JobContext, message: str) -> None:
    context._update(status=Job.Status.FAILED, error=message, finished_at=timezone.now())


@contextmanager
def _heartbeat(context: JobContext) -> Iterator[None]:
    stop = threading.Event()

    def beat() -> None:
        while not stop.wait(settings.MEDSUM_JOB_STALL_SECONDS / 5):
            with suppress(DatabaseError, InterfaceError):
                context._own_row().update(seen_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def requeue_stalled() -> int:
    """Take back jobs whose worker died, and send again those whose message may be lost."""
    now = timezone.now()
    silent = Job.objects.filter(
        seen_at__lt=now - timedelta(seconds=settings.MEDSUM_JOB_STALL_SECONDS)
    )
    dead = silent.filter(status=Job.Status.RUNNING)
    dead.filter(attempt__gte=MAX_ATTEMPTS).update(
        status=Job.Status.FAILED,
        error=gettext_noop("The worker stopped each time it ran this job."),
        finished_at=now,
    )
    dead.update(status=Job.Status.QUEUED)
    sent = 0
    for queue in Queue:
        # A long queue is usually just long. Sending only its head keeps the broker from filling.
        head = Job.objects.filter(status=Job.Status.QUEUED, queue=queue).order_by("pk")
        head_ids = list(head.values_list("pk", flat=True)[:_RESEND_PER_QUEUE])
        for job in silent.filter(pk__in=head_ids).order_by("pk"):
            if not _send(job):
                return sent
            Job.objects.filter(pk=job.pk, status=Job.Status.QUEUED).update(seen_at=now)
            sent += 1
    return sent


def finish_here(job: Job) -> Job:
    """For commands: run the job unless a worker has it, wait for its end, and raise its error."""
    while True:
        run(job.pk)
        job.refresh_from_db()
        if job.status == Job.Status.FAILED:
            raise UserError(job.error)
        if not job.is_active:
            return job
        time.sleep(0.2)
        requeue_stalled()
