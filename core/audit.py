"""Writing the audit log."""

from collections.abc import Iterable
from typing import Any

from django.db import models, transaction

from core.models import AuditEvent, AuditMention, User


def record(
    user: User | None,
    action: str,
    subject: models.Model | None = None,
    *,
    summaries: Iterable[int | None] = (),
    **details: Any,
) -> AuditEvent:
    """Call it inside the change's transaction. Details are ids and counts, never patient text.

    `summaries` are the ids of those that a list or an export showed. The event is then found
    under each of them.
    """
    with transaction.atomic(savepoint=False):
        event = AuditEvent.objects.create(
            actor=user.username if user else "",
            action=action,
            subject_type=subject._meta.model_name or "" if subject else "",
            subject_id=str(subject.pk) if subject else "",
            details=details,
        )
        AuditMention.objects.bulk_create(
            AuditMention(event=event, summary_id=pk) for pk in dict.fromkeys(summaries) if pk
        )
    return event
