"""A withdrawn wording must not come back through the doctors' queues."""

import pytest
from django.urls import reverse

from annotate.queues.models import QueueItem
from patterns.services import propose_pattern
from tests.integration.learning.clinic import draft_of, release, running_jobs
from tests.queue_support import finish_run, item
from translation.learning.models import Wording
from translation.learning.services import remembering, studying


@pytest.fixture
def offered(visiting_staff, client_for):
    def drafts():
        with running_jobs():
            page = client_for(visiting_staff).get(reverse("queues:lexical"))
        return [row.draft for row in page.context["items"] if row.is_proposed]

    return drafts


def test_a_proposal_leaves_with_its_wording_and_returns_with_it(drafting_model, clinician, offered):
    for english, patient in (("He denied fever.", "王小明"), ("She denied chest pain.", "李大華")):
        release(clinician, {english: draft_of(english).target.replace("否認", "自述沒有")}, patient)
    assert offered() == ["自述沒有"]

    remembering.withdraw_wording(wording=Wording.objects.get(), user=clinician)
    assert (offered(), QueueItem.objects.get().position) == ([], None)

    remembering.restore_wording(wording=Wording.objects.get(), user=clinician)
    studying.propose_recurring()
    assert offered() == ["自述沒有"]


def test_a_mined_pattern_goes_back_to_its_place_with_a_new_draft(drafting_model, offered):
    finish_run("at night", "at first")
    place = item("at first").position
    propose_pattern(english="at first", chinese="頭先", learned=True)

    assert offered() == []
    assert item("at first").position == place
    assert item("at first").draft_source not in ("", "proposal")


def test_what_a_person_proposed_stays(clinician, offered):
    propose_pattern(english="at first", chinese="起先", learned=True)
    propose_pattern(english="at first", chinese="起先", user=clinician)
    propose_pattern(english="at first", chinese="頭先", learned=True)

    assert offered() == ["起先"]
