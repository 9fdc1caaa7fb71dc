import pytest

from annotate.queues import decisions, inspection, leases, reports, selectors
from annotate.queues.demo import prepare_queues
from annotate.queues.impact import impact_of
from annotate.queues.models import Decision, QueueItem
from core.errors import ConflictError
from core.files import File
from core.roles import Role
from language.starter import starter_pairs
from patterns import services
from patterns.exchange import import_patterns
from patterns.extension import extend_patterns
from patterns.mining.services import mine_and_wait
from patterns.models import BilingualPattern
from patterns.selectors import current_patterns
from patterns.vetting import FaultyPatternError, current_check
from summaries.services import add_summary
from terminology.services import save_term
from tests.integration.learning.clinic import edit, release
from tests.queue_support import answer, finish_run, item
from translation.catalogue.drafter import current_drafter
from translation.learning.models import MemoryEntry

pytestmark = pytest.mark.django_db

KEY = "received SURGERY on DATE"


def verdicts():
    return list(Decision.objects.order_by("pk").values_list("verdict", flat=True))


def test_approval_and_withdrawal_take_effect_in_the_next_draft(
    drafting_model, resident, admin, clinician
):
    def draft():
        return current_drafter().draft(["He received appendectomy on 2021/3/4."])[0].target

    finish_run(KEY)
    decision = answer(resident, KEY, "DATE當天做了SURGERY")
    assert "當天做了" not in draft()

    inspection.approve(decision_ids=[decision.pk], user=admin)
    assert "2021年3月4日當天做了闌尾切除" in draft()

    release(clinician, {"He received appendectomy on 2021/3/4.": None})
    MemoryEntry.objects.all().delete()
    edit(clinician, {"She received tracheostomy on 2021/3/5.": None}, "李大華")
    assert impact_of(resident) == (1, 2, 1, 1)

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


@pytest.mark.parametrize("confirmed", [0, 2, 4])
def test_withdrawal_takes_the_descendants_with_it(extended, admin, confirmed):
    [(_source, members)] = selectors.derived_by_source()
    services.confirm_derived(right=members[:confirmed], wrong=[], user=admin)

    services.withdraw_pattern(pattern=BilingualPattern.objects.get(key=KEY), user=admin)

    assert len(current_patterns()) == 0
    assert leases.waiting(is_class=True).count() == 4


def test_a_real_run_fills_both_queues_with_drafts_and_coverage_follows(drafting_model, admin):
    history = [pair.en for pair in starter_pairs()][:150]
    for start in range(5):
        add_summary(text="\n".join(history[start::5]), user=None)
    mine_and_wait(min_count=2, parser="none")

    counts = prepare_queues()

    assert min(counts) > 0
    assert not QueueItem.objects.filter(draft_source="").exists()
    waiting, faults_in = leases.waiting(is_class=True).exclude(draft=""), current_check()
    drafted = [row for row in waiting.order_by("position") if not faults_in(row.keys, row.draft)][
        :5
    ]
    services.approve_translations(translations={row.key: row.draft for row in drafted}, user=admin)
    [(_day, approved, percent)] = reports.coverage().rows
    assert approved == 5
    assert 0 < percent < 50


@pytest.mark.parametrize(
    "chinese", ["顯示DIAGNOSIS", "未显示DIAGNOSIS", "未ㄒㄧㄢˇ示DIAGNOSIS", "DIAGNOSIS"]
)
def test_no_way_to_approve_skips_the_checks(chinese, resident, admin):
    key = "showed no DIAGNOSIS"
    finish_run(key)
    decision = answer(resident, key, chinese)
    pattern = BilingualPattern.objects.get()
    ways = [
        lambda: inspection.approve(decision_ids=[decision.pk], user=admin),
        lambda: inspection.mend(decision_id=decision.pk, chinese=chinese, user=admin),
        lambda: services.approve_pattern(pattern=pattern, chinese=chinese, user=admin),
    ]
    for approve in ways:
        with pytest.raises(FaultyPatternError):
            approve()
    table = f"english\tchinese\n{key}\t{chinese}\non DATE\t於DATE\n"
    result = import_patterns(file=File("p.tsv", table.encode()), approved=True, user=admin)

    assert "row 2" in result.faults[0]
    assert [p.english for p in current_patterns() if p.standing == "approved"] == ["on DATE"]
    assert verdicts() == [""]


def test_a_submission_beside_a_starter_pattern_is_listed_and_answered_on_its_page(resident, admin):
    table = f"english\tchinese\n{KEY}\tDATE做SURGERY\n"
    import_patterns(file=File("p.tsv", table.encode()), approved=False, user=admin)
    finish_run(KEY)
    decision = answer(resident, KEY, "在DATE接收SURGERY")
    [pattern] = selectors.library(text="", standing="submitted")
    assert pattern.submitted == "在DATE接收SURGERY"

    services.approve_pattern(pattern=pattern, chinese="在DATE接受SURGERY", user=admin)

    assert inspection.approve(decision_ids=[decision.pk], user=admin) == 0
    assert [pattern.chinese for pattern in current_patterns()] == ["在DATE接受SURGERY"]


def test_extension_leaves_a_starter_pattern_alone(admin, monkeypatch):
    monkeypatch.setattr(
        services, "starter_patterns", lambda: [{"english": "on DATE", "chinese": "於DATE"}]
    )
    services.load_starter_patterns()
    services.approve_translations(translations={KEY: "在DATE接受SURGERY"}, user=admin)
    extend_patterns(user=admin)
    services.withdraw_pattern(pattern=BilingualPattern.objects.get(key=KEY), user=admin)

    assert [(p.english, p.chinese) for p in current_patterns()] == [("on DATE", "於DATE")]


@pytest.mark.parametrize("outcome", ["ignored", "right"])
def test_what_was_set_aside_forces_nothing_and_can_be_queued_again(outcome, resident, admin):
    finish_run(KEY)
    QueueItem.objects.update(engine_draft="於DATE接受SURGERY")
    answer(resident, KEY, outcome=outcome)
    assert not (leases.waiting(is_class=True) or BilingualPattern.objects.exists())

    assert inspection.queue_again(item_ids=[row.pk for row in selectors.set_aside()], user=admin)
    assert leases.lease(user=resident, is_class=True) == [item(KEY)]


def test_undo_never_hands_out_a_finished_pattern(resident, make_user):
    finish_run(KEY)
    skip = answer(resident, KEY, outcome="skipped")
    answer(make_user("colleague", Role.RESIDENT), KEY, "在DATE接受SURGERY")

    assert selectors.last_undoable(resident, is_class=True) is None
    with pytest.raises(ConflictError, match="finished"):
        decisions.undo(decision_id=skip.pk, user=resident)


def test_a_proposal_is_in_the_queue_or_says_why_not(resident, clinician, admin):
    def propose():
        services.propose_pattern(english=KEY, chinese="在DATE接受SURGERY", user=clinician)

    propose()
    answer(resident, KEY, outcome="ignored")
    propose()
    assert leases.lease(user=resident, is_class=True) == [item(KEY)]
    services.approve_translations(translations={KEY: "在DATE接受SURGERY"}, user=admin)
    with pytest.raises(ConflictError, match="in force"):
        propose()
