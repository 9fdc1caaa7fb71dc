"""Handing out items so that no two people work on the same one."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotate.queues.models import WAITING, Decision, QueueItem
from core.models import User
from core.roles import Permission


def require_queue(user: User, *, is_class: bool) -> None:
    user.require(
        Permission.TRANSLATE_CLASS_PATTERNS if is_class else Permission.REVIEW_LEXICAL_PATTERNS
    )


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.MEDSUM_LEASE_SECONDS)


def waiting(*, is_class: bool) -> QuerySet[QueueItem]:
    """A lexical pattern is ready once it has been pre-translated."""
    items = QueueItem.objects.filter(WAITING, is_class=is_class)
    return items if is_class else items.exclude(draft_source="")


def lease(*, user: User, is_class: bool, count: int = 1) -> list[QueueItem]:
    """The first items that nobody else holds and that this person has not answered or skipped."""
    require_queue(user, is_class=is_class)
    seen = Decision.objects.filter(
        item=OuterRef("pk"), round=OuterRef("round"), user=user, undone_at=None
    )
    free = Q(holder=None) | Q(holder=user) | Q(held_until__lt=timezone.now())
    available = waiting(is_class=is_class).filter(free, ~Exists(seen)).order_by("position", "pk")
    with transaction.atomic(savepoint=False):
        # SQLite has no row locks; there, a transaction has the whole database to itself.
        items = list(available.select_for_update(skip_locked=True)[:count])
        QueueItem.objects.filter(pk__in=[item.pk for item in items]).update(
            holder=user, held_until=lease_end()
        )
    return items


def renew(*, user: User, item_ids: list[int]) -> None:
    QueueItem.objects.filter(pk__in=item_ids, holder=user).update(held_until=lease_end())
