"""Correcting the Chinese and confirming it, and overriding errors."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import ConflictError, InputError
from core.models import User
from core.roles import Permission
from summaries.blocks import Kind
from translation.drafts import findings, selectors
from translation.drafts.models import Cause, Draft, Revision, Segment
from translation.drafts.services import changes
from translation.orders import Medicine, write_medicines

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
    may_withdraw: bool = True,
) -> Saved:
    """Save Chinese that was written over version `base`. The same `save_id` again adds nothing.

    `reading` is a slot's `reading_key` and the Chinese chosen for it. Unless the writer
    `may_withdraw` a release, one that is in force is a conflict.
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
    conflict |= draft.is_released and not may_withdraw
    revision = changes.add_revision(
        segment,
        cause,
        text,
        applied=not conflict,
        medicines=_medicines_saying(segment, text),
        author=user,
        save_id=save_id,
        editing_ms=min(editing_ms, MAX_EDITING_MS),
    )
    if not conflict:
        segment.readings.update([reading] if reading else [])
        _apply(draft, segment, revision, user)
    _audit_edit(user, draft, revision)
    return Saved(segment, revision.number, conflict)


def _medicines_saying(segment: Segment, text: str) -> list[dict[str, Any]]:
    """An order keeps its fields only with the very Chinese that was written from them."""
    if segment.kind == Kind.SENTENCE:
        return []
    same = segment.revisions.filter(source=segment.source, target=text)
    return next(filter(None, same.reverse().values_list("medicines", flat=True)), [])


@transaction.atomic
def save_medicines(
    *, segment: Segment, medicines: Sequence[Medicine], base: int, user: User
) -> None:
    """Correct an order's fields. Its Chinese is written from them."""
    user.require(Permission.EDIT_SUMMARIES)
    draft, segment = changes.lock_segment(segment, base)
    if segment.kind != Kind.MEDICINE or not medicines:
        raise InputError(_("Only a medicine has fields to correct."))
    stored = [medicine.stored() for medicine in medicines]
    if stored != segment.medicines:
        text = changes.checked_text(write_medicines(medicines))
        revision = changes.add_revision(segment, Cause.FIELDS, text, medicines=stored, author=user)
        _apply(draft, segment, revision, user)
        _audit_edit(user, draft, revision)


def _apply(draft: Draft, segment: Segment, revision: Revision, user: User) -> None:
    segment.editor, segment.source_changed, segment.awaits_model = user, False, False
    findings.assess(segment)
    if revision.cause != Cause.CARRIED and not segment.warning_count:
        segment.confirmed_by = user
    changes.publish_edit(draft, user, [segment])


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
def confirm(*, segment: Segment, base: int, user: User) -> None:
    """Note that version `base` was read and may stand. Any other version stays unread."""
    user.require(Permission.EDIT_SUMMARIES)
    draft = changes.lock(segment.draft_id)
    unread = draft.segments.filter(pk=segment.pk, version=base, confirmed_by=None, error_count=0)
    current = unread.exclude(target="").first()
    if current and not draft.is_released:
        current.confirmed_by, current.awaits_model = user, False
        changes.take_up(draft, user)
        changes.publish(draft, [current], ["confirmed_by", "awaits_model"], is_content=False)
        audit.record(user, "summary.confirm", draft.summary, segment=current.pk, revision=base)


@transaction.atomic
def override_errors(
    *, segment: Segment, finding_keys: Collection[str], reason: str, user: User
) -> None:
    """Let the errors that were shown stand, for as long as the sentence is worded as it is now."""
    user.require(Permission.RELEASE_SUMMARIES)
    reason = changes.checked_reason(reason)
    draft, segment = changes.lock_segment(segment)
    errors = findings.open_errors(segment)
    if not set(finding_keys) <= errors.keys() | findings.overrides_in_force(segment).keys():
        raise ConflictError(_("This sentence has just been changed. Look at it again."))
    chosen = {key: flag for key, flag in errors.items() if key in finding_keys}
    if chosen and not segment.target.strip():
        raise InputError(_("This sentence has no Chinese yet. Write it, or withhold it."))
    for key, flag in chosen.items():
        segment.overrides.create(finding_key=key, flag=flag.stored(), reason=reason, user=user)
        audit.record(user, "summary.override", draft.summary, segment=segment.pk, check=flag.check)
    if chosen:
        segment.confirmed_by, segment.awaits_model = user, False
        findings.count_flags(segment)
        changes.publish_edit(draft, user, [segment])


def refresh_flags(*, draft: Draft, each_sentence: bool) -> None:
    """Bring flags up to date with the other sentences, and with today's terms if `each_sentence`.

    The checking is done before the lock is taken, so that nobody's save waits for it.
    """
    if draft.is_released:
        return
    segments = list(selectors.segments_of(draft))
    changed = findings.reassess(draft, segments, each_sentence=each_sentence)
    if not changed:
        return
    with transaction.atomic():
        draft = changes.lock(draft.pk)
        versions = dict(draft.segments.values_list("pk", "changed_in"))
        untouched = [each for each in changed if versions[each.pk] == each.changed_in]
        if untouched and not draft.is_released:
            changes.publish(draft, untouched, findings.FLAG_FIELDS)
