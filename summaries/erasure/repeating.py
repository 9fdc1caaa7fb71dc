"""Erasing again what a restored backup has brought back."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from core.models import AuditEvent
from summaries.erasure.services import DISCARD, ERASE, Reason, erase
from summaries.models import Summary


def erasures() -> list[AuditEvent]:
    return list(AuditEvent.objects.filter(action__in=[DISCARD, ERASE]))


def erase_again(events: Sequence[AuditEvent]) -> list[int]:
    """Another installation's backup has the same ids, but not the same times of storing."""
    by_cause = defaultdict(list)
    for event in events:
        stored_at = datetime.fromisoformat(event.details["stored_at"])
        if Summary.objects.filter(pk=event.subject_id, created_at=stored_at).exists():
            by_cause[event.action, Reason(event.details["reason"])].append(int(event.subject_id))
    for (action, reason), summary_ids in by_cause.items():
        erase(summary_ids=summary_ids, action=action, reason=reason, user=None)
    return [pk for summary_ids in by_cause.values() for pk in summary_ids]
