"""What a doctor does with a pattern: translate, find right, ignore, skip, report, and undo."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.queues import leases
from annotate.queues.models import UNINSPECTED, Decision, Outcome, QueueItem
from core import audit
from core.errors import ConflictError, InputError
from core.models import User
from patterns import notation
from patterns.services import mark_submitted, unmark_submitted
from patterns.vetting import current_check
from terminology.services import close_report, report_wrong_class

# Longer than this, the doctor was called away.
MAX_SECONDS = 300


@dataclass(frozen=True)
class Answer:
    outcome: str
    chinese: str = ""
    draft: str = ""  # As it was offered.
    draft_source: str = ""
    used_draft: bool = False
    errors: Sequence[str] = ()
    seconds: float = 0
    # Of a wrong class: the words, the class that they were given, and the one they should have.
    term: str = ""
    term_class: str = ""
    suggested_class: str = ""


class AnsweredAlreadyError(ConflictError):
    """The same person gave this pattern another answer, from another tab."""

    def __init__(self, earlier: Decision) -> None:
        super().__init__(_("You have already answered this pattern, perhaps in another tab."))
        self.earlier = earlier


@transaction.atomic
def decide(*, item_id: int, answer: Answer, user: User, replace: bool = False) -> Decision:
    """Record an answer. The same one sent again changes nothing.

    An answer that arrives after its lease has passed to somebody else is kept too: the inspector
    then sees both.
    """
    return _decide(item_id, answer, user, replace)


@transaction.atomic
def decide_and_lease(
    *, item_id: int, answer: Answer, user: User, replace: bool = False
) -> tuple[Decision, list[QueueItem]]:
    """Save-and-next, in one commit."""
    decision = _decide(item_id, answer, user, replace)
    return decision, leases.lease(user=user, is_class=decision.item.is_class)


def _decide(item_id: int, answer: Answer, user: User, replace: bool) -> Decision:
    item = get_object_or_404(QueueItem.objects.select_for_update(), pk=item_id)
    leases.require_queue(user, is_class=item.is_class)
    is_translation = answer.outcome == Outcome.TRANSLATED
    chinese = notation.tidy_chinese(item.key, answer.chinese) if is_translation else ""
    if answer.outcome == Outcome.RIGHT and not (chinese := item.engine_draft):
        raise InputError(_("The engine has no translation of this pattern."))

    # Answering ends a lease, so whoever still holds an undecided item is its first to answer.
    is_first = item.holder_id == user.pk and not (item.is_decided or item.wants_two)
    standing = [] if is_first else list(item.decisions.filter(round=item.round, undone_at=None))
    for earlier in [decision for decision in standing if decision.user_id == user.pk]:
        if (earlier.outcome, earlier.chinese) == (answer.outcome, chinese):
            return earlier
        if Outcome.SKIPPED not in (earlier.outcome, answer.outcome):
            if not replace:
                raise AnsweredAlreadyError(earlier)
            _take_back(earlier, item, user)
            standing.remove(earlier)

    report = None
    if answer.outcome == Outcome.WRONG_CLASS:
        report = report_wrong_class(
            english=answer.term,
            slot_class=answer.term_class,
            suggested_class=answer.suggested_class,
            note=item.english,
            user=user,
        )
    decision = Decision.objects.create(
        item=item,
        round=item.round,
        user=user,
        outcome=answer.outcome,
        chinese=chinese,
        draft=answer.draft,
        draft_source=answer.draft_source,
        used_draft=is_translation and answer.used_draft and bool(answer.draft),
        errors=list(answer.errors) if is_translation and chinese != answer.draft else [],
        report=report,
        seconds=min(answer.seconds, MAX_SECONDS),
    )
    item.is_decided = _is_enough([*standing, decision], item)
    if item.holder_id == user.pk:
        item.holder = item.held_until = None
    item.save(update_fields=["is_decided", "holder", "held_until"])
    if is_translation:
        mark_submitted(key=item.key, chinese=chinese)
    audit.record(user, f"queue.{answer.outcome}", decision)
    return decision


def faults_of(decision: Decision) -> list[str]:
    """Why no admin could approve it. Its author can mend that in seconds, if told at once."""
    is_translation = decision.outcome == Outcome.TRANSLATED
    return current_check()(decision.item.keys, decision.chinese) if is_translation else []


@transaction.atomic
def undo(*, decision_id: int, user: User) -> Decision:
    """Take an answer back, and hold its pattern for this person again."""
    own = Decision.objects.filter(user=user)
    item_id = get_object_or_404(own, pk=decision_id).item_id
    item = QueueItem.objects.select_for_update().get(pk=item_id)
    decision = own.get(pk=decision_id)
    decision.item = item
    if decision.is_overtaken and not decision.verdict:
        raise ConflictError(_("This pattern has been finished meanwhile."))
    if item.holder_id != user.pk and item.held_until and item.held_until > timezone.now():
        raise ConflictError(_("A colleague is working on this pattern now."))
    if decision.undone_at is None:
        _take_back(decision, item, user)
    standing = item.decisions.filter(round=item.round, undone_at=None)
    item.is_decided = _is_enough(list(standing), item)
    item.holder, item.held_until = user, leases.lease_end()
    item.save(update_fields=["is_decided", "holder", "held_until"])
    return decision


@transaction.atomic
def bring_back_skipped(*, user: User, is_class: bool) -> int:
    leases.require_queue(user, is_class=is_class)
    count = Decision.objects.filter(
        user=user, outcome=Outcome.SKIPPED, undone_at=None, item__is_class=is_class
    ).update(undone_at=timezone.now())
    audit.record(user, "queue.bring_back_skipped", count=count)
    return count


def resubmit(item: QueueItem) -> None:
    """After a translation is taken back or marked wrong, show the one that still waits, if any."""
    unmark_submitted(key=item.key)
    if waiting := item.decisions.filter(UNINSPECTED).order_by("pk").first():
        mark_submitted(key=item.key, chinese=waiting.chinese)


def _take_back(decision: Decision, item: QueueItem, user: User) -> None:
    if decision.verdict:
        raise ConflictError(_("An admin has already inspected this translation."))
    decision.undone_at = timezone.now()
    decision.save(update_fields=["undone_at"])
    resubmit(item)
    if decision.report and decision.report.reported_by_id == user.pk:
        close_report(report=decision.report, user=None)
    audit.record(user, "queue.undo", decision)


def _is_enough(decisions: Sequence[Decision], item: QueueItem) -> bool:
    outcomes = [decision.outcome for decision in decisions if decision.outcome != Outcome.SKIPPED]
    return Outcome.WRONG_CLASS in outcomes or len(outcomes) >= (2 if item.wants_two else 1)
