import pytest
from django.core.exceptions import PermissionDenied

from core.errors import ConflictError, InputError
from patterns import services
from patterns.models import BilingualPattern, PatternRevision
from patterns.selectors import current_patterns

pytestmark = pytest.mark.django_db

CORRECT = "under the impression of DIAGNOSIS"
TYPO = "under the impresison of DIAGNOSIS"


def pattern(key):
    return BilingualPattern.objects.get(key=key)


def in_force():
    return {p.english: p.chinese for p in current_patterns() if p.standing == "approved"}


@pytest.fixture
def correct(admin):
    services.approve_translations(translations={CORRECT: "因 DIAGNOSIS"}, user=admin)
    return pattern(CORRECT)


def test_approval_and_withdrawal_reach_the_book_and_the_history(correct, admin):
    assert in_force() == {CORRECT: "因DIAGNOSIS"}

    services.withdraw_pattern(pattern=correct, user=admin)

    assert len(current_patterns()) == 0
    history = PatternRevision.objects.order_by("pk").values_list("standing", "user")
    assert list(history) == [("approved", admin.pk), ("rejected", admin.pk)]


def test_an_unchanged_book_costs_one_query(correct, django_assert_num_queries):
    book = current_patterns()

    with django_assert_num_queries(1):
        assert current_patterns() is book


def test_only_an_admin_approves(correct, resident):
    with pytest.raises(PermissionDenied):
        services.approve_pattern(pattern=correct, chinese="疑DIAGNOSIS", user=resident)


def test_a_change_made_meanwhile_is_not_overwritten(correct, admin):
    services.approve_pattern(pattern=correct, chinese="臆斷為DIAGNOSIS", user=admin)

    with pytest.raises(ConflictError):
        services.withdraw_pattern(pattern=correct, user=admin)


def test_a_typo_follows_its_correct_form(correct, admin):
    services.tie_variant(english=TYPO, correct=correct, user=admin)
    assert in_force()[TYPO] == "因DIAGNOSIS"

    services.approve_pattern(pattern=correct, chinese="臆斷為DIAGNOSIS", user=admin)
    assert in_force()[TYPO] == "臆斷為DIAGNOSIS"

    services.withdraw_pattern(pattern=pattern(CORRECT), user=admin)
    assert in_force() == {}


def test_a_typo_must_have_the_same_classes(correct, admin):
    with pytest.raises(InputError, match="same classes"):
        services.tie_variant(english="under the impresison of DRUG", correct=correct, user=admin)


def test_a_proposal_is_masked_kept_once_and_changes_no_draft(correct, clinician):
    evidence = [("Dr. Kramer saw him on 2020/3/4.", "2020年3月4日看診。")]

    for count in (2, 3):
        proposal = services.propose_pattern(
            english=CORRECT, chinese="疑DIAGNOSIS", user=clinician, evidence=evidence, count=count
        )

    assert (type(proposal).objects.count(), proposal.count) == (1, 3)
    assert proposal.evidence == [["Dr. [name] saw him on [date].", "[date]看診。"]]
    assert in_force() == {CORRECT: "因DIAGNOSIS"}


def test_the_starter_pack_loads_unreviewed_and_spares_decisions(correct, monkeypatch):
    rows = [
        {"english": CORRECT, "chinese": "疑DIAGNOSIS"},
        {"english": "on DATE", "chinese": "於DATE"},
    ]
    monkeypatch.setattr(services, "starter_patterns", lambda: rows)

    assert [services.load_starter_patterns(), services.load_starter_patterns()] == [1, 0]
    assert in_force() == {CORRECT: "因DIAGNOSIS"}
    assert current_patterns().get(["on", "DATE"]).standing == "unreviewed"


def test_and_needs_a_word_or_a_mark_between_its_slots(admin):
    def approve(chinese):
        services.approve_translations(translations={"DRUG and DRUG": chinese}, user=admin)

    approve("DRUG1、DRUG2")
    with pytest.raises(InputError, match="no Chinese"):
        approve("DRUG1 DRUG2")
