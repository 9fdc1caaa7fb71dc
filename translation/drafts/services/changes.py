"""What every change to a translation does: lock, add a revision, count, withdraw the release."""

import re
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Max, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from core import audit, jobs
from core.errors import ConflictError, InputError
from core.models import User
from translation.drafts.models import Cause, Draft, Revision, Segment, Status

MAX_SENTENCE_LENGTH = 10_000
MAX_REASON_LENGTH = 500
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def lock(draft_id: int) -> Draft:
    return Draft.objects.select_for_update().get(pk=draft_id)


def lock_segment(segment: Segment, base: int | None = None) -> tuple[Draft, Segment]:
    """The segment as it now stands, refused if it is no longer at version `base`."""
    draft = lock(segment.draft_id)
    current = draft.segments.select_related("machine").get(pk=segment.pk)
    if current.joined_to_id or base not in (None, current.version):
        raise ConflictError(_("This sentence has just been changed. Look at it again."))
    return draft, current


def add_revision(
    segment: Segment, cause: Cause, target: str, *, applied: bool = True, **details: Any
) -> Revision:
    """Append to the segment's history. The caller saves the segment."""
    last = segment.revisions.aggregate(last=Max("number"))["last"] or 0
    revision = segment.revisions.create(
        number=last + 1,
        cause=cause,
        applied=applied,
        source=segment.source,
        target=target,
        **details,
    )
    if applied:
        segment.target, segment.version = target, revision.number
    return revision


def publish(
    draft: Draft, segments: Sequence[Segment] = (), fields: list[str] | None = None
) -> None:
    """Save changed segments under a new version of the draft, so that open pages fetch them."""
    draft.version += 1
    for segment in segments:
        segment.changed_in = draft.version
        segment.save(update_fields=fields and [*fields, "changed_in"])
    totals = draft.segments.filter(joined_to=None).aggregate(
        sentence_count=Count("pk"),
        error_count=Sum("error_count", default=0),
        warning_count=Sum("warning_count", default=0),
    )
    for name, total in totals.items():
        setattr(draft, name, total)
    draft.save()


def publish_edit(draft: Draft, user: User, segments: Sequence[Segment] = ()) -> None:
    """A person changed what the patient would get, so no earlier release may stand."""
    if draft.is_released:
        withdraw(draft, user)
    elif draft.status == Status.READY:
        draft.status = Status.EDITING
    draft.owner_id = draft.owner_id or user.pk
    draft.changed_at = timezone.now()
    publish(draft, segments)


def withdraw(draft: Draft, user: User, reason: str = "") -> None:
    release = draft.releases.get(withdrawn_at=None)
    release.withdrawn_by, release.withdrawn_at = user, timezone.now()
    release.withdrawal_reason = reason
    release.save(update_fields=["withdrawn_by", "withdrawn_at", "withdrawal_reason"])
    draft.status = Status.WITHDRAWN
    audit.record(user, "summary.withdraw", draft.summary, release=release.number)
    request_learning()


def request_learning() -> None:
    """By name, because learning imports this app."""
    jobs.enqueue("learning.learn", key="learn")


def checked_text(text: str, limit: int = MAX_SENTENCE_LENGTH) -> str:
    """Word's line break, pasted, is a control character, and PostgreSQL refuses some others."""
    if len(text) > limit:
        raise InputError(
            _("This is longer than the limit of %(limit)d characters.") % {"limit": limit}
        )
    return _CONTROL.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))


def checked_reason(reason: str) -> str:
    reason = checked_text(reason, MAX_REASON_LENGTH).strip()
    if not reason:
        raise InputError(_("Give a reason. It is kept on the record."))
    return reason
