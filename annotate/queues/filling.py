"""What stands in the queues: the latest run's patterns, proposals, and what comes back."""

import zlib
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from annotate.queues.models import (
    ANSWERS,
    PROPOSAL,
    Decision,
    QueueItem,
    QueueOptions,
)
from core import audit, jobs
from core.errors import InputError
from core.models import User
from core.roles import Permission
from language.standing import Standing
from patterns import notation, store
from patterns.mining.models import Run
from patterns.mining.selectors import latest_run
from patterns.models import DERIVED, BilingualPattern, Proposal
from patterns.store import Change

ENGINE_JOB = "queues.pretranslate"
TRANSLATED = Q(standing=Standing.APPROVED) | Q(standing=Standing.UNREVIEWED, origin__in=DERIVED)
_FROM_RUN = ("position", "count", "summary_count", "cluster")


def fill_queues(*, run: Run) -> None:
    """Queue a run's patterns in its order, and start drafting them. Every decision stays."""
    if (latest := latest_run()) and latest != run:
        return
    with store.writing():
        percent = percent_twice()
        mined = run.patterns.filter(position__isnull=False)
        items = [
            QueueItem(**row, wants_two=_is_drawn(row["key"], percent) and row["is_class"])
            for row in mined.values("key", "is_class", "order", *_FROM_RUN)
        ]
        QueueItem.objects.update(position=None, cluster=None, count=0, summary_count=0)
        QueueItem.objects.bulk_create(
            items,
            batch_size=store.BATCH,
            update_conflicts=True,
            unique_fields=["key"],
            update_fields=_FROM_RUN,
        )
        QueueItem.objects.filter(is_proposed=True).update(position=0)
        translated = BilingualPattern.objects.filter(TRANSLATED, key=OuterRef("key"))
        QueueItem.objects.filter(Exists(translated), is_proposed=False).update(is_settled=True)
        jobs.enqueue(ENGINE_JOB, {"engine": "builtin"}, key="after a run")


def queue_proposal(proposal: Proposal) -> None:
    """A proposal goes to the front, with its wording as the draft."""
    keys = proposal.keys
    QueueItem.objects.get_or_create(
        key=proposal.key, defaults={"is_class": notation.has_class(keys), "order": len(keys)}
    )
    item = QueueItem.objects.filter(key=proposal.key)
    item.update(
        is_proposed=True,
        is_settled=False,
        position=0,
        draft=proposal.chinese,
        draft_source=PROPOSAL,
    )
    start_new_round(item.filter(is_decided=True))


def follow_patterns(changes: Sequence[Change]) -> None:
    """A translated pattern leaves its queue, and a withdrawn one comes back."""
    for batch in store.batched(changes):
        approved = {c.key for c in batch if c.standing == Standing.APPROVED}
        derived = {
            c.key for c in batch if c.standing == Standing.UNREVIEWED and c.origin in DERIVED
        }
        items = QueueItem.objects.filter(key__in=[change.key for change in batch])
        list(items.order_by("pk").select_for_update().values_list("pk"))
        items.filter(key__in=approved).update(is_settled=True, is_proposed=False)
        items.filter(key__in=derived, is_proposed=False).update(is_settled=True)

        unsettled = items.filter(is_settled=True).exclude(key__in=approved | derived)
        standing = Decision.objects.filter(
            ANSWERS, item=OuterRef("pk"), round=OuterRef("round"), verdict=""
        )
        start_new_round(unsettled.filter(~Exists(standing)))
        unsettled.update(is_settled=False)


def start_new_round(items: QuerySet[QueueItem]) -> None:
    items.update(round=F("round") + 1, is_decided=False)


def percent_twice() -> int:
    return QueueOptions.objects.values_list("percent_twice", flat=True).first() or 0


@transaction.atomic
def set_percent_twice(*, percent: int, user: User) -> None:
    """Have this share of the class patterns not yet answered translated by two people."""
    user.require(Permission.APPROVE_PATTERNS)
    if not 0 <= percent <= 100:
        raise InputError(_("The share must be between 0 and 100."))
    QueueOptions.objects.update_or_create(pk=1, defaults={"percent_twice": percent})
    answered = Decision.objects.filter(ANSWERS, item=OuterRef("pk"), round=OuterRef("round"))
    fresh = QueueItem.objects.filter(~Exists(answered), is_class=True)
    drawn = [pk for pk, key in fresh.values_list("pk", "key") if _is_drawn(key, percent)]
    fresh.filter(wants_two=True).update(wants_two=False)
    for batch in store.batched(drawn):
        QueueItem.objects.filter(pk__in=batch).update(wants_two=True)
    audit.record(user, "queue.set_percent_twice", percent=percent)


def _is_drawn(key: str, percent: int) -> bool:
    """By the key alone, so that mining again draws the same patterns."""
    return zlib.crc32(key.encode()) % 100 < percent
