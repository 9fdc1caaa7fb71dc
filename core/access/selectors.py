"""Reading the audit log."""

from collections.abc import Iterator
from datetime import date, datetime, time

from django.db.models import QuerySet
from django.utils import timezone

from core.models import AuditEvent


def audit_events(
    *,
    actor: str = "",
    action: str = "",
    summary: int | None = None,
    since: date | None = None,
    until: date | None = None,
    before: int | None = None,
) -> QuerySet[AuditEvent]:
    """Newest first. Days are the hospital's, and `before` is an event's id."""
    conditions = {
        "actor__in": actor and {actor, actor.lower()},
        "action": action,
        "subject_type": summary and "summary",
        "subject_id": summary and str(summary),
        "at__gte": since and timezone.make_aware(datetime.combine(since, time.min)),
        "at__lte": until and timezone.make_aware(datetime.combine(until, time.max)),
        "pk__lt": before,
    }
    given = {lookup: value for lookup, value in conditions.items() if value}
    return AuditEvent.objects.filter(**given).order_by("-pk")


def audit_actions() -> Iterator[str]:
    """The distinct actions, by hopping along the index instead of reading every event."""
    actions = AuditEvent.objects.order_by("action").values_list("action", flat=True)
    action: str | None = ""
    while action := actions.filter(action__gt=action).first():
        yield action
