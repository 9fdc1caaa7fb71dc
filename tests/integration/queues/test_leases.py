from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.utils import timezone

from annotate.queues import decisions, filling, inspection, leases, reports
from annotate.queues.models import Decision, QueueItem
from core.errors import ConflictError
from core.roles import Role
from patterns import services
from patterns.models import BilingualPattern
from patterns.selectors import current_patterns
from terminology.models import ClassReport
from tests.queue_support import answer, finish_run, item

pytestmark = pytest.mark.django_db

FIRST, SECOND = "received SURGERY", "on DATE"


@pytest.fixture
def colleague(make_user):
    return make_user("colleague", Role.RESIDENT)


def next_for(user):
    return next((leased.key for leased in leases.lease(user=user, is_class=True)), None)


def abandon():
    QueueItem.objects.exclude(holder=None).update(held_until=timezone.now() - timedelta(seconds=1))


def at_once(work, arguments):
    barrier = Barrier(len(arguments))

    def run(argument):
        barrier.wait()
        try:
            return work(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(run, arguments))


@pytest.mark.django_db(transaction=True)
def test_32_residents_at_once_get_32_different_patterns(make_user):
    keys = [f"word{number} DRUG" for number in range(40)]
    finish_run(*keys)
    residents = [make_user(f"resident{number}", Role.RESIDENT) for number in range(32)]

    assert sorted(at_once(next_for, residents)) == sorted(keys[:32])


@pytest.mark.django_db(transaction=True)
def test_one_answer_sent_several_times_at_once_is_stored_once(resident):
    finish_run(FIRST)
    next_for(resident)

    at_once(lambda user: answer(user, FIRST, "接受SURGERY"), [resident] * 4)

    assert Decision.objects.count() == 1


def test_a_lease_holds_until_it_is_abandoned(resident, colleague):
    finish_run(FIRST)
    assert [next_for(resident), next_for(resident), next_for(colleague)] == [FIRST, FIRST, None]

    abandon()
    leases.renew(user=resident, item_ids=[item(FIRST).pk])
    assert next_for(colleague) is None

    abandon()
    assert next_for(colleague) == FIRST


def test_an_answer_after_its_lease_is_kept_but_counted_once(resident, colleague):
    finish_run(FIRST)
    next_for(resident)
    abandon()
    next_for(colleague)

    answer(colleague, FIRST, "接受SURGERY")
    answer(resident, FIRST, "進行SURGERY")

    assert Decision.objects.count() == 2
    assert reports.accuracy().rows == [("2-gram", 1, 0, 0, 0, 100.0)]


def test_a_skipped_pattern_goes_to_a_colleague_and_can_be_brought_back(resident, colleague):
    finish_run(FIRST, SECOND)
    next_for(resident)

    answer(resident, FIRST, outcome="skipped")

    assert [next_for(resident), next_for(colleague)] == [SECOND, FIRST]
    abandon()
    decisions.bring_back_skipped(user=resident, is_class=True)
    assert next_for(resident) == FIRST


def test_a_translation_is_submitted_until_it_is_undone(resident):
    finish_run(FIRST, SECOND)

    decision = answer(resident, FIRST, "接受 SURGERY")
    assert BilingualPattern.objects.get().standing == "submitted"
    assert (len(current_patterns()), next_for(resident)) == (0, SECOND)

    decisions.undo(decision_id=decision.pk, user=resident)
    assert not BilingualPattern.objects.exists()
    assert next_for(resident) == FIRST
    assert Decision.objects.get().chinese == "接受SURGERY"


def test_an_inspected_translation_cannot_be_undone(resident, admin):
    finish_run(FIRST)
    decision = answer(resident, FIRST, "接受SURGERY")
    inspection.approve(decision_ids=[decision.pk], user=admin)

    with pytest.raises(ConflictError, match="already inspected"):
        decisions.undo(decision_id=decision.pk, user=resident)


def test_a_wrong_class_goes_to_the_terminology_queue_and_undo_closes_it(resident):
    finish_run("was DRUG")

    decision = answer(resident, "was DRUG", outcome="wrong_class", term="Stable", term_class="DRUG")
    assert ClassReport.objects.get(is_open=True).english == "Stable"

    decisions.undo(decision_id=decision.pk, user=resident)
    assert not ClassReport.objects.get().is_open


def test_each_queue_needs_its_own_role(resident, visiting_staff):
    finish_run(FIRST, "for help")

    for user, key in ((resident, "for help"), (visiting_staff, FIRST)):
        with pytest.raises(PermissionDenied):
            answer(user, key, outcome="ignored")


def test_mining_again_keeps_decisions_and_follows_the_new_order(resident):
    finish_run(FIRST, SECOND, "for NUMBER")
    answer(resident, FIRST, outcome="ignored")

    finish_run(FIRST, "with DRUG", SECOND)

    waiting = leases.waiting(is_class=True).order_by("position")
    assert [row.key for row in waiting] == ["with DRUG", SECOND]


def test_an_approved_pattern_is_not_queued_until_it_is_withdrawn(resident, admin):
    services.approve_translations(translations={FIRST: "接受SURGERY"}, user=admin)
    finish_run(FIRST)
    assert next_for(resident) is None

    services.withdraw_pattern(pattern=BilingualPattern.objects.get(), user=admin)

    assert next_for(resident) == FIRST


def test_a_proposal_comes_first_and_survives_mining(resident, clinician, admin):
    finish_run(FIRST)
    services.approve_translations(translations={SECOND: "在DATE"}, user=admin)

    services.propose_pattern(english=SECOND, chinese="於DATE", user=clinician)
    finish_run(FIRST)

    assert (next_for(resident), item(SECOND).draft) == (SECOND, "於DATE")


def test_a_share_is_translated_twice_by_different_people(resident, colleague, admin):
    finish_run(FIRST, SECOND)
    filling.set_percent_twice(percent=100, user=admin)

    for user, wording in ((resident, "在DATE"), (colleague, "於DATE")):
        answer(user, next_for(user), "接受SURGERY")
        answer(user, next_for(user), wording)
        assert next_for(user) is None

    assert not leases.waiting(is_class=True).exists()
    assert reports.agreement().totals == ("In agreement", 1, 50.0)


def test_the_share_draws_about_that_many(admin):
    filling.set_percent_twice(percent=20, user=admin)

    finish_run(*(f"word{number} DRUG" for number in range(500)))

    assert 75 < QueueItem.objects.filter(wants_two=True).count() < 125
