import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from core import audit, jobs
from core.errors import UserError
from core.models import AuditEvent, Job

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _queued_not_inline(settings):
    settings.MEDSUM_JOBS_INLINE = False


@pytest.fixture
def sent(monkeypatch):
    ids = []
    monkeypatch.setattr(jobs, "_send", lambda job: ids.append(job.pk) or True)
    return ids


def queue(handler, **options):
    jobs.register("test", jobs.Queue.DRAFTS)(handler)
    return jobs.enqueue("test", **options)


def fall_silent(job):
    Job.objects.filter(pk=job.pk).update(seen_at=timezone.now() - timedelta(hours=1))


def test_a_job_runs_once_however_often_its_message_comes():
    runs = []
    job = queue(lambda context: runs.append(1) or {"answer": 42})

    assert [jobs.run(job.pk), jobs.run(job.pk)] == [True, False]
    job.refresh_from_db()
    assert (runs, job.status, job.result) == ([1], "done", {"answer": 42})


def test_a_worker_that_was_given_up_on_cannot_commit(sent):
    def handler(context):
        if context.job.attempt == 1:
            fall_silent(context.job)
            jobs.requeue_stalled()
            jobs.run(context.job.pk)
        with context.finishing():
            audit.record(None, "test.finish", attempt=context.job.attempt)

    jobs.run(queue(handler).pk)

    assert [event.details for event in AuditEvent.objects.all()] == [{"attempt": 2}]


def test_a_lost_message_is_sent_again_but_not_at_every_round(sent):
    job = queue(lambda context: None)
    assert jobs.requeue_stalled() == 0
    fall_silent(job)
    assert [jobs.requeue_stalled(), jobs.requeue_stalled()] == [1, 0]
    assert sent == [job.pk]


def test_a_job_that_always_kills_its_worker_fails_in_the_end(sent):
    job = queue(lambda context: None)
    Job.objects.update(status="running", attempt=jobs.MAX_ATTEMPTS)
    fall_silent(job)
    jobs.requeue_stalled()
    job.refresh_from_db()
    assert (job.status, sent) == ("failed", [])


def test_cancelling_stops_the_handler_at_its_next_report():
    reached = []

    def handler(context):
        jobs.cancel(context.job)
        context.progress(1, 2, "step")
        reached.append("end")

    assert jobs.finish_here(queue(handler)).status == "cancelled"
    assert reached == []


@pytest.mark.parametrize(
    ("error", "shown"), [(UserError("Row 3 is wrong."), "Row 3"), (KeyError("x"), "unexpected")]
)
def test_a_failure_keeps_no_writes_and_has_a_message(error, shown):
    def handler(context):
        with context.finishing():
            audit.record(None, "test.finish")
            raise error

    with pytest.raises(UserError, match=shown):
        jobs.finish_here(queue(handler))
    assert not AuditEvent.objects.exists()


def test_a_key_joins_waiting_jobs_only():
    first = queue(lambda context: None, key="k")
    assert jobs.enqueue("test", key="k") == first
    jobs.run(first.pk)
    assert jobs.enqueue("test", key="k") != first


def test_the_message_goes_out_only_after_commit(sent, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        job = queue(lambda context: None)
        assert sent == []
    jobs._outbox._thread.submit(list).result()
    assert sent == [job.pk]


def test_nobody_waits_for_a_frozen_broker(monkeypatch, django_capture_on_commit_callbacks):
    thawed, tried = threading.Event(), []

    def send_to_frozen_broker(job):
        tried.append(thawed.wait(30))
        return False

    monkeypatch.setattr(jobs, "_send", send_to_frozen_broker)
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(8):
            queue(lambda context: None)
    assert tried == []
    thawed.set()
    jobs._outbox._thread.submit(list).result()
    assert tried == [True]
