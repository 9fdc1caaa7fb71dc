from types import SimpleNamespace

import pytest

from annotate.queues import google as client
from annotate.queues import outbound, pretranslation
from annotate.queues.models import QueueItem
from core import jobs
from core.errors import ConflictError, UserError
from core.models import Job
from tests.fake_google import API_KEY, running_google
from tests.queue_support import finish_run, item

pytestmark = pytest.mark.django_db


@pytest.fixture
def google(settings):
    with running_google() as server:
        settings.MEDSUM_GOOGLE_URL, settings.MEDSUM_GOOGLE_API_KEY = server.url, API_KEY
        yield server


def send(admin, withheld=()):
    seen = outbound.fingerprint(outbound.next_list())
    return jobs.finish_here(outbound.send_to_google(seen=seen, withheld=withheld, user=admin))


def sent(google):
    return [text for request in google.requests for text in request["q"]]


def test_only_frequent_lexical_patterns_without_identifiers_that_the_admin_let_go(google, admin):
    finish_run(
        *("for follow - up", "withheld by hand", "rarely seen", "received SURGERY"),
        *("by dr. kramer", "kramer suggested", "told okonkwo", "at 仁愛"),
        text="Dr. Kramer suggested rest.",
        patient_name="Ada Okonkwo",
    )
    QueueItem.objects.filter(key="rarely seen").update(summary_count=4)

    send(admin, withheld=[item("withheld by hand").pk])

    assert sent(google) == ["for follow-up"]
    assert outbound.next_list() == []


def test_nothing_leaves_before_an_admin_has_seen_that_very_list(google, admin):
    finish_run("for help")
    seen = outbound.fingerprint(outbound.next_list())
    finish_run("for help", "at home")

    with pytest.raises(ConflictError, match="list has changed"):
        outbound.send_to_google(seen=seen, withheld=[], user=admin)
    jobs.finish_here(outbound.resume_google(user=admin))

    assert google.requests == []


def test_a_stopped_job_goes_on_without_asking_twice(google, admin, monkeypatch):
    monkeypatch.setattr(client, "MAX_STRINGS", 2)
    finish_run("for help", "at home", "at rest")
    google.script = [None, (403, "Daily Limit Exceeded")]
    with pytest.raises(UserError, match="daily quota"):
        send(admin)
    google.requests.clear()

    jobs.finish_here(outbound.resume_google(user=admin))

    assert sent(google) == ["at rest"]
    assert QueueItem.objects.filter(draft_source="google").count() == 3


def test_simplified_answers_are_converted(google, admin):
    finish_run("the hospital")
    google.dictionary["the hospital"] = "医院。"

    send(admin)

    assert item("the hospital").draft == "醫院"


def test_without_a_key_nothing_is_cleared(admin):
    finish_run("for help")

    with pytest.raises(UserError, match="No key"):
        send(admin)
    assert not outbound.cleared().exists()


@pytest.mark.parametrize("chinese", ["在DATE接受", "DATE DATE SURGERY", "在D A T E接受SURGERY"])
def test_a_draft_that_lost_or_doubled_a_slot_is_not_offered(chinese):
    assert pretranslation.usable_draft("received SURGERY on DATE", chinese) == ""


def test_a_blank_answer_keeps_the_draft_and_is_not_asked_for_again(google, admin):
    finish_run("for help", drafts={"for help": "求助"})
    google.dictionary["for help"] = ""

    send(admin)

    assert item("for help").draft == "求助"
    assert not outbound.cleared().exists()


def test_a_job_that_waits_for_google_can_be_cancelled(google, admin, monkeypatch):
    finish_run("for help")
    google.script = [(500, "Backend Error")] * client.MAX_TRIES
    monkeypatch.setattr(jobs, "_PROGRESS_SECONDS", 0)
    cancel = SimpleNamespace(
        sleep=lambda _: pretranslation.cancel(job=Job.objects.get(), user=admin)
    )
    monkeypatch.setattr("annotate.queues.jobs.time", cancel)

    assert send(admin).status == "cancelled"
    assert len(google.requests) == 1
