import pytest

from annotate.queues import inspection, leases, reports, selectors
from annotate.queues.demo import prepare_queues
from annotate.queues.models import Decision, QueueItem
from core.errors import ConflictError
from core.roles import Role
from language.starter import starter_pairs
from patterns import services
from patterns.extension import extend_patterns
from patterns.mining.services import mine_and_wait
from patterns.models import BilingualPattern
from patterns.selectors import current_patterns
from summaries.services import add_summary
from terminology.services import save_term
from tests.queue_support import answer, finish_run, item
from translation.catalogue.drafter import current_drafter

pytestmark = pytest.mark.django_db

KEY = "received SURGERY on DATE"


def verdicts():
    return list(Decision.objects.order_by("pk").values_list("verdict", flat=True))


def test_approval_and_withdrawal_take_effect_in_the_next_draft(drafting_model, resident, admin):
    def draft():
        return current_drafter().draft(["He received appendectomy on 2021/3/4."])[0].target

    finish_run(KEY)
    decision = answer(resident, KEY, "DATE當天做了SURGERY")
    assert "當天做了" not in draft()

    inspection.approve(decision_ids=[decision.pk], user=admin)
    assert "2021年3月4日當天做了闌尾切除" in draft()

    services.withdraw_pattern(pattern=BilingualPattern.objects.get(), user=admin)
    assert "當天做了" not in draft()
    assert leases.lease(user=resident, is_class=True) == [item(KEY)]


def test_mending_approves_the_new_wording_and_keeps_the_doctors(resident, admin, make_user):
    finish_run(KEY)
    first = answer(resident, KEY, "在DATE接收SURGERY")
    answer(make_user("colleague", Role.RESIDENT), KEY, "DATE SURGERY")

    inspection.mend(decision_id=first.pk, chinese="在DATE接受SURGERY", user=admin)

    assert [pattern.chinese for pattern in current_patterns()] == ["在DATE接受SURGERY"]
    assert verdicts() == ["mended", "passed_over"]
    assert Decision.objects.get(pk=first.pk).chinese == "在DATE接收SURGERY"


def test_a_wrong_translation_returns_its_pattern_to_the_queue(resident, admin):
    finish_run(KEY)
    decision = answer(resident, KEY, "在DATE拒絕SURGERY")

    inspection.mark_wrong(decision_id=decision.pk, user=admin)

    assert not BilingualPattern.objects.exists()
    assert leases.lease(user=resident, is_class=True) == [item(KEY)]
    with pytest.raises(ConflictError):
        inspection.mend(decision_id=decision.pk, chinese="在DATE接受SURGERY", user=admin)


def test_a_lost_negation_is_kept_out_of_the_approval_of_a_page(resident):
    finish_run("showed no DIAGNOSIS", KEY)
    answer(resident, "showed no DIAGNOSIS", "顯示DIAGNOSIS")
    answer(resident, KEY, "在DATE接受SURGERY")

    submissions = map(selectors.submission, selectors.submitted_items(is_class=True))

    assert [submission.is_plain for submission in submissions] == [False, True]


@pytest.fixture
def extended(admin):
    for english, chinese in (("received", "接受"), ("refused", "拒絕")):
        save_term(english=english, slot_class="WORD", chinese=chinese, user=None)
    finish_run(KEY, "received TEST on DATE", "refused TEST on DATE", "received SURGERY")
    services.approve_translations(translations={KEY: "在DATE接受SURGERY"}, user=admin)
    return extend_patterns(user=admin)


def test_extension_records_parents_and_spares_the_residents(extended):
    derived = BilingualPattern.objects.filter(standing="unreviewed")

    assert set(derived.values_list("key", "chinese", "parent__key")) == {
        ("received SURGERY", "接受SURGERY", KEY),
        ("on DATE", "在DATE", KEY),
        ("received TEST on DATE", "在DATE接受TEST", KEY),
        ("refused TEST on DATE", "在DATE拒絕TEST", "received TEST on DATE"),
    }
    assert not leases.waiting(is_class=True).exists()
    assert extend_patterns(user=None) == (1, 0, 0)
    assert reports.extension().totals == ["Total", 1, 2, 2, 5, 0, 5.0]


def test_confirming_approves_and_a_rejected_one_is_queued_and_not_derived_again(extended, resident):
    [(_source, members)] = selectors.derived_by_source()
    wrong = BilingualPattern.objects.get(key="refused TEST on DATE").pk

    services.confirm_derived(
        right=[pk for pk in members if pk != wrong], wrong=[wrong], user=resident
    )
    extend_patterns(user=None)

    assert BilingualPattern.objects.filter(standing="approved").count() == 4
    assert [row.key for row in leases.waiting(is_class=True)] == ["refused TEST on DATE"]


def test_withdrawal_takes_the_unconfirmed_descendants_with_it(extended, admin):
    services.withdraw_pattern(pattern=BilingualPattern.objects.get(key=KEY), user=admin)

    assert len(current_patterns()) == 0
    assert leases.waiting(is_class=True).count() == 4


def test_a_real_run_fills_both_queues_with_drafts_and_coverage_follows(drafting_model, admin):
    history = [pair.en for pair in starter_pairs()][:150]
    add_summary(text="\n".join(history), user=None)
    mine_and_wait(min_count=2, parser="none")

    counts = prepare_queues()

    assert min(counts) > 0
    assert not QueueItem.objects.filter(draft_source="").exists()
    drafted = leases.waiting(is_class=True).exclude(draft="").order_by("position")[:5]
    services.approve_translations(translations={row.key: row.draft for row in drafted}, user=admin)
    [(_day, approved, percent)] = reports.coverage().rows
    assert approved == 5
    assert 0 < percent < 50
