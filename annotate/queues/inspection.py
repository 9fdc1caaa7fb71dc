"""An admin's verdict on what the doctors submitted (paper, section 7.1)."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.queues import decisions, filling
from annotate.queues.models import UNINSPECTED, Decision, QueueItem, Verdict
from annotate.queues.selectors import set_aside
from core import audit
from core.errors import ConflictError
from core.models import User
from core.roles import Permission
from patterns import notation, store
from patterns.services import approve_translations


def approve(*, decision_ids: Sequence[int], user: User) -> int:
    """Approve translations as they are, and count those that were still waiting."""
    user.require(Permission.APPROVE_PATTERNS)
    with store.writing():
        chosen = {decision.item.key: decision.chinese for decision in _lock(decision_ids)}
        approve_translations(translations=chosen, user=user)
    return len(chosen)


def mend(*, decision_id: int, chinese: str, user: User) -> None:
    """Approve a corrected translation. The doctor's own stays on record."""
    user.require(Permission.APPROVE_PATTERNS)
    with store.writing():
        decision = _lock_one(decision_id)
        chinese = notation.tidy_chinese(decision.item.key, chinese)
        if chinese != decision.chinese:
            _judge(Decision.objects.filter(pk=decision_id), Verdict.MENDED, user)
        approve_translations(translations={decision.item.key: chinese}, user=user)


def mark_wrong(*, decision_id: int, user: User) -> None:
    """Turn a translation down. Unless another is waiting, the pattern returns to its queue."""
    user.require(Permission.APPROVE_PATTERNS)
    with store.writing():
        item = _lock_one(decision_id).item
        _judge(Decision.objects.filter(pk=decision_id), Verdict.WRONG, user)
        decisions.resubmit(item)
        if not item.decisions.filter(UNINSPECTED).exists():
            filling.start_new_round(QueueItem.objects.filter(pk=item.pk))
        audit.record(user, "queue.mark_wrong", item, decision=decision_id)


def judge_waiting(approved: Mapping[str, str], user: User | None) -> None:
    """However these keys' translations were approved, what was submitted for them is answered."""
    for keys in store.batched(approved):
        waiting = Decision.objects.filter(UNINSPECTED, item__key__in=keys)
        same = [d.pk for d in waiting.select_related("item") if d.chinese == approved[d.item.key]]
        _judge(waiting.filter(pk__in=same), Verdict.APPROVED, user)
        _judge(waiting, Verdict.PASSED_OVER, user)


@transaction.atomic
def queue_again(*, item_ids: Sequence[int], user: User) -> int:
    """Put patterns that were set aside at the front of their queues."""
    user.require(Permission.APPROVE_PATTERNS)
    ids = list(set_aside().filter(pk__in=item_ids).values_list("pk", flat=True))
    items = QueueItem.objects.filter(pk__in=ids)
    filling.start_new_round(items)
    audit.record(user, "queue.requeue", items=ids)
    return items.update(position=0)


def _lock(decision_ids: Sequence[int]) -> list[Decision]:
    """The decisions that still wait. With their items locked, none can be undone meanwhile."""
    named = Decision.objects.filter(pk__in=decision_ids)
    list(QueueItem.objects.filter(pk__in=named.values("item")).order_by("pk").select_for_update())
    return list(named.filter(UNINSPECTED).select_related("item"))


def _lock_one(decision_id: int) -> Decision:
    if not (found := _lock([decision_id])):
        raise ConflictError(_("This translation was inspected or taken back a moment ago."))
    return found[0]


def _judge(judged: QuerySet[Decision], verdict: Verdict, user: User | None) -> None:
    judged.update(verdict=verdict, inspector=user, inspected_at=timezone.now())
