"""What every change to a translation does: lock, add a revision, count, withdraw the release."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Max, Q, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from core import audit, jobs
from core.errors import ConflictError, InputError
from core.models import User
from core.text import MAX_SENTENCE_LENGTH, clean_text
from summaries.blocks import Block
from translation.drafts import findings
from translation.drafts.models import Cause, Draft, Revision, Segment, Status

MAX_REASON_LENGTH = 500


def lock(draft_id: int) -> Draft:
    return Draft.objects.select_for_update().get(pk=draft_id)


def lock_segment(segment: Segment, base: int | None = None) -> tuple[Draft, Segment]:
    """The segment as it now stands, refused if it is no longer at version `base`."""
    draft = lock(segment.draft_id)
    current = draft.segments.select_related("machine", "section").get(pk=segment.pk)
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
        segment.medicines, segment.confirmed_by = revision.medicines, None
    return revision


def rewrite_source(
    segment: Segment, block: Block, correction: str | None, cause: Cause, user: User
) -> None:
    """A machine draft of other English is dropped; a correction stays, marked for comparing."""
    segment.block, segment.machine, segment.summary_flags = block, None, []
    segment.awaits_draft, segment.source_changed = True, correction is not None
    add_revision(segment, cause, correction or "", author=user)
    findings.assess(segment)


def publish(
    draft: Draft,
    segments: Sequence[Segment] = (),
    fields: list[str] | None = None,
    *,
    is_content: bool = True,
) -> None:
    """Save changed segments under a new version of the draft, so that open pages fetch them.

    A change that `is_content` of the release to come must be seen before that is given.
    """
    draft.version += 1
    if is_content and (not segments or any(map(draft.covers, segments))):
        draft.content_version = draft.version
    for segment in segments:
        segment.changed_in = draft.version
        segment.save(update_fields=fields and [*fields, "changed_in"])
    covered = Q() if draft.is_full else Q(on_sheet=True)
    totals = draft.segments.filter(joined_to=None).aggregate(
        sentence_count=Count("pk"),
        error_count=Sum("error_count", filter=covered, default=0),
        warning_count=Sum("warning_count", filter=covered, default=0),
    )
    for name, total in totals.items():
        setattr(draft, name, total)
    draft.save()


def publish_edit(draft: Draft, user: User, segments: Sequence[Segment] = ()) -> None:
    """A person changed what the patient would get, so no earlier release may stand."""
    if draft.is_released:
        withdraw(draft, user)
    take_up(draft, user)
    publish(draft, segments)


def take_up(draft: Draft, user: User) -> None:
    if draft.status == Status.READY:
        draft.status = Status.EDITING
    draft.owner_id = draft.owner_id or user.pk
    draft.changed_at = timezone.now()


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
    if len(text) > limit:
        raise InputError(
            _("This is longer than the limit of %(limit)d characters.") % {"limit": limit}
        )
    return clean_text(text)


def checked_reason(reason: str) -> str:
    reason = checked_text(reason, MAX_REASON_LENGTH).strip()
    if not reason:
        raise InputError(_("Give a reason. It is kept on the record."))
    return reason
