"""Correcting the Chinese, overriding errors and withholding sentences."""

from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import ConflictError
from core.models import User
from core.roles import Permission
from language.flags import Severity
from translation.drafts import findings, selectors
from translation.drafts.models import Cause, Draft, Revision, Segment
from translation.drafts.services import changes

MAX_EDITING_MS = 60 * 60 * 1000


class Saved(NamedTuple):
    """In a conflict the text is kept in the history, and `segment` holds the other person's."""

    segment: Segment
    version: int
    conflict: bool = False


@transaction.atomic
def save_text(
    *,
    segment: Segment,
    text: str,
    base: int,
    user: User,
    save_id: str = "",
    editing_ms: int = 0,
    cause: Cause = Cause.EDIT,
    reading: tuple[str, str] | None = None,
) -> Saved:
    """Save Chinese that was written over version `base`. The same `save_id` again adds nothing.

    `reading` is a slot's `reading_key` and the Chinese chosen for it.
    """
    user.require(Permission.EDIT_SUMMARIES)
    text = changes.checked_text(text)
    draft = changes.lock(segment.draft_id)
    segment = draft.segments.select_related("machine").get(pk=segment.pk)
    if save_id and (earlier := segment.revisions.filter(save_id=save_id).first()):
        return Saved(segment, earlier.number, conflict=not earlier.applied)
    if text == segment.target and not (reading or segment.joined_to_id):
        return Saved(segment, segment.version)

    conflict = bool(segment.joined_to_id) or _edited_since(segment, base)
    revision = changes.add_revision(
        segment,
        cause,
        text,
        applied=not conflict,
        author=user,
        save_id=save_id,
        editing_ms=min(editing_ms, MAX_EDITING_MS),
    )
    if not conflict:
        segment.editor, segment.source_changed = user, False
        segment.readings.update([reading] if reading else [])
        findings.assess(segment)
        changes.publish_edit(draft, user, [segment])
    _audit_edit(user, draft, revision)
    return Saved(segment, revision.number, conflict)


def _edited_since(segment: Segment, base: int) -> bool:
    """A machine draft that arrived meanwhile does not count: a person's text beats it."""
    if base == segment.version:
        return False
    later = segment.revisions.filter(number__gt=base, applied=True)
    return base > segment.version or later.exclude(cause=Cause.MACHINE).exists()


def _audit_edit(user: User, draft: Draft, revision: Revision) -> None:
    action = "summary.edit" if revision.applied else "summary.edit_conflict"
    audit.record(user, action, draft.summary, segment=revision.segment_id, revision=revision.number)


@transaction.atomic
def override_error(*, segment: Segment, finding_key: str, reason: str, user: User) -> None:
    """Let one error stand, for as long as the sentence is worded exactly as it is now."""
    user.require(Permission.RELEASE_SUMMARIES)
    reason = changes.checked_reason(reason)
    draft, segment = changes.lock_segment(segment)
    errors = {segment.finding_key(f): f for f in segment.flags if f.severity == Severity.ERROR}
    if finding_key not in errors:
        raise ConflictError(_("This sentence has just been changed. Look at it again."))
    flag = errors[finding_key]
    _override, is_new = segment.overrides.get_or_create(
        finding_key=finding_key, defaults={"flag": flag.stored(), "reason": reason, "user": user}
    )
    if is_new:
        findings.count_flags(segment)
        changes.publish_edit(draft, user, [segment])
        audit.record(user, "summary.override", draft.summary, segment=segment.pk, check=flag.check)


@transaction.atomic
def set_withheld(
    *, segment: Segment, withheld: bool, user: User, reason: str = "", whole_section: bool = False
) -> None:
    """Leave a sentence or its section out of the patient's copy, or put it back."""
    user.require(Permission.RELEASE_SUMMARIES)
    reason = changes.checked_reason(reason) if withheld else ""
    draft, segment = changes.lock_segment(segment)
    chosen = [segment]
    if whole_section or segment.is_heading:
        chosen = list(selectors.segments_of(draft).filter(section=segment.section_id))
    elif not withheld:
        chosen += selectors.segments_of(draft).filter(section=segment.section_id, is_heading=True)
    changed = [each for each in chosen if each.withheld != withheld]
    for each in changed:
        each.withheld = withheld
        each.withholdings.create(withheld=withheld, reason=reason, user=user)
        findings.count_flags(each)
    if changed:
        changes.publish_edit(draft, user, changed)
        action = "summary.withhold" if withheld else "summary.include"
        audit.record(user, action, draft.summary, segments=[each.pk for each in changed])


def refresh_flags(*, draft: Draft, each_sentence: bool) -> None:
    """Bring flags up to date with the other sentences, and with today's terms if `each_sentence`.

    The checking is done before the lock is taken, so that nobody's save waits for it.
    """
    if draft.is_released:
        return
    segments = list(selectors.segments_of(draft))
    changed = findings.reassess(segments, each_sentence=each_sentence)
    if not changed:
        return
    with transaction.atomic():
        draft = changes.lock(draft.pk)
        versions = dict(draft.segments.values_list("pk", "changed_in"))
        untouched = [each for each in changed if versions[each.pk] == each.changed_in]
        if untouched and not draft.is_released:
            changes.publish(draft, untouched, findings.FLAG_FIELDS)
