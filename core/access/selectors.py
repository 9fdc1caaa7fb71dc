"""Reading the audit log."""

from collections.abc import Iterator
from datetime import date, datetime, time

from django.db.models import QuerySet
from django.utils import timezone

from core.access.numbers import summary_id_of
from core.models import AuditEvent, AuditMention

# The first and last days of the calendar do not exist in every time zone.
_EARLIEST, _LATEST = date(1900, 1, 1), date(9000, 1, 1)


def audit_events(
    *,
    actor: str = "",
    action: str = "",
    summary: str = "",
    since: date | None = None,
    until: date | None = None,
    before: int | None = None,
) -> QuerySet[AuditEvent]:
    """Newest first. `summary` is a number, days are the hospital's, `before` is an event's id."""
    conditions = {
        "actor__in": actor and {actor, actor.lower()},
        "action": action,
        "at__gte": since and _moment(since, time.min),
        "at__lte": until and _moment(until, time.max),
        "pk__lt": before,
    }
    given = {lookup: value for lookup, value in conditions.items() if value}
    events = events_about(summary_id_of(summary) or 0) if summary else AuditEvent.objects.all()
    return events.filter(**given).order_by("-pk")


def events_about(summary_id: int) -> QuerySet[AuditEvent]:
    """What was done to a summary, and the searches and lists that showed it."""
    mentions = AuditMention.objects.filter(summary_id=summary_id).values("event_id")
    own = AuditEvent.objects.filter(subject_type="summary", subject_id=str(summary_id))
    # A union, because neither database uses both indexes for an OR with a subquery.
    return AuditEvent.objects.filter(pk__in=own.values("pk").union(mentions))


def _moment(day: date, hour: time) -> datetime:
    return timezone.make_aware(datetime.combine(min(max(day, _EARLIEST), _LATEST), hour))


def audit_actions() -> Iterator[str]:
    """The distinct actions, by hopping along the index instead of reading every event."""
    actions = AuditEvent.objects.order_by("action").values_list("action", flat=True)
    action: str | None = ""
    while action := actions.filter(action__gt=action).first():
        yield action
