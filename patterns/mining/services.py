"""Starting, finishing, cancelling and reordering mining runs."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, Model
from django.utils import timezone
from django.utils.translation import gettext as _

from core import audit, jobs
from core.errors import ConflictError, InputError, UserError
from core.models import Job, User
from core.roles import Permission
from patterns.mining import chunks
from patterns.mining.models import Clustering, QueueOrder, Run, Step
from patterns.mining.models.run import NO_PARSER
from patterns.mining.parser_choice import choose_parser
from patterns.mining.scope import Scope
from patterns.mining.selectors import Sample, running_run
from patterns.mining.signals import run_finished
from patterns.mining.steps import tag

MAX_NUMBER = 1_000_000_000
_POLL_SECONDS = 0.2
_DOUBLE_CLICK = timedelta(seconds=30)


def start_run(
    *,
    user: User | None,
    scope: Scope | None = None,
    min_count: int | None = None,
    parser: str = "",
    seed: int = 0,
    clustering: str = Clustering.SINGLE_LINK,
    queue_order: str = QueueOrder.GAIN,
) -> Run:
    """Queue a run for the workers. With no user, the command line is acting."""
    _require_permission(user)
    scope = scope or Scope()
    min_count = settings.MEDSUM_MINING_MIN_COUNT if min_count is None else min_count
    if not 1 <= min_count <= MAX_NUMBER:
        raise InputError(_("The minimum count must be from 1 to %(n)d.") % {"n": MAX_NUMBER})
    if not 0 <= seed <= MAX_NUMBER:
        raise InputError(_("The seed must be from 0 to %(n)d.") % {"n": MAX_NUMBER})
    chosen = choose_parser(parser)
    inputs = tag.plan(scope)
    if not inputs:
        raise InputError(
            _("There are no summaries to mine. Import some first.")
            if scope == Scope()
            else _("No summary matches the chosen summaries and sections.")
        )
    if other := running_run():
        chunks.stop_if_failed(other)
    with transaction.atomic():
        try:
            run = Run.objects.create(
                scope=asdict(scope),
                min_count=min_count,
                seed=seed,
                parser=chosen.name if chosen else NO_PARSER,
                parser_signature=chosen.signature() if chosen else "",
                clustering=Clustering(clustering),
                queue_order=QueueOrder(queue_order),
                created_by=user,
            )
        except IntegrityError:
            raise ConflictError(_("Another run is under way. Wait for it, or cancel it.")) from None
        audit.record(user, "mining.start", run, min_count=min_count, parser=run.parser)
        chunks.open_step(run, Step.TAG, inputs)
    return run


def started_just_now(*, user: User, scope: Scope, **options: Any) -> Run | None:
    """The run that the first click of a double click started with these options."""
    runs = Run.objects.filter(
        created_by=user, created_at__gt=timezone.now() - _DOUBLE_CLICK, **options
    )
    return next((run for run in runs if run.scope == asdict(scope) and run.is_active), None)


def work_until_over(*, run: Run, report: Callable[[Run], None] | None = None) -> Run:
    """Take the run's chunks in this process, beside any workers, until it ends in any way."""
    while True:
        run.refresh_from_db()
        chunks.stop_if_failed(run)
        if not run.is_active:
            return run
        if report:
            report(run)
        if job := chunks.jobs_of(run).filter(status=Job.Status.QUEUED).order_by("pk").first():
            jobs.run(job.pk)
        else:
            time.sleep(_POLL_SECONDS)
            jobs.requeue_stalled()


def mine_and_wait(
    *, user: User | None = None, report: Callable[[Run], None] | None = None, **options: Any
) -> Run:
    """Mine with the options of `start_run`, whether or not a worker is running.

    A run that is under way, or that a killed command left behind, is finished first.
    """
    _require_permission(user)
    if earlier := running_run():
        work_until_over(run=earlier, report=report)
    run = start_run(user=user, **options)
    try:
        work_until_over(run=run, report=report)
    except KeyboardInterrupt:
        cancel_run(run=run, user=user)
        raise
    if run.status != Run.Status.DONE:
        raise UserError(_(run.error) if run.error else _("The run was cancelled."))
    return run


@transaction.atomic
def cancel_run(*, run: Run, user: User | None) -> None:
    _require_permission(user)
    if not chunks.stop(run, Run.Status.CANCELLED):
        raise ConflictError(_("This run is already over."))
    audit.record(user, "mining.cancel", run)


@transaction.atomic
def choose_order(*, run: Run, queue_order: str, user: User | None) -> None:
    """Fill the queues from this run, the latest or an earlier one, in one of its orders."""
    _require_permission(user)
    order = QueueOrder(queue_order)
    done = Run.objects.filter(pk=run.pk, status=Run.Status.DONE, chosen_at__isnull=False)
    if not done.update(queue_order=order, chosen_at=timezone.now()):
        raise ConflictError(_("Only a finished run that found patterns can fill the queues."))
    run.patterns.filter(position__isnull=False).update(position=F(order.field))
    run.refresh_from_db()
    audit.record(user, "mining.reorder", run, order=order.value)
    run_finished.send(Run, run=run)


def record_view(user: User, subject: Model, samples: Sequence[Sample]) -> None:
    """Call it before samples are shown."""
    if samples:
        audit.record(
            user,
            "queue.view_samples",
            subject,
            sentences=[sample.sentence_id for sample in samples],
            summaries=sorted({sample.summary_id for sample in samples}),
        )


def _require_permission(user: User | None) -> None:
    if user:
        user.require(Permission.RUN_MINING)
