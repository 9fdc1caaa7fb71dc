"""Choosing what the patient gets: which copies, and which sentences in them."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import InputError
from core.models import User
from core.roles import Permission
from translation.drafts import findings, selectors
from translation.drafts.models import Draft, Segment
from translation.drafts.services import changes


@transaction.atomic
def set_full(*, draft: Draft, is_full: bool, user: User) -> None:
    """Review and release the full translation too, or the family sheet alone."""
    user.require(Permission.EDIT_SUMMARIES)
    draft = changes.lock(draft.pk)
    if draft.is_full == is_full:
        return
    if not is_full:
        _require_a_sheet(draft)
    draft.is_full = is_full
    changes.publish_edit(draft, user)
    audit.record(user, "summary.set_full", draft.summary, full=is_full)


@transaction.atomic
def set_on_sheet(*, segment: Segment, on_sheet: bool, user: User) -> None:
    """Print a sentence from elsewhere in the summary on the family sheet, or no longer."""
    user.require(Permission.EDIT_SUMMARIES)
    draft, segment = changes.lock_segment(segment)
    if not selectors.is_movable(segment):
        raise InputError(
            _("Only a sentence from another section can be moved to or from the sheet.")
        )
    if segment.on_sheet != on_sheet:
        _require_a_sheet(draft)
        segment.on_sheet = on_sheet
        changes.publish(draft, [segment], ["on_sheet"])
        draft.is_full |= not _has_a_sheet(draft)
        changes.publish_edit(draft, user)
        audit.record(user, "summary.set_on_sheet", draft.summary, segment=segment.pk, on=on_sheet)


def _has_a_sheet(draft: Draft) -> bool:
    return any(segment.is_order for segment in selectors.segments_of(draft).filter(on_sheet=True))


def _require_a_sheet(draft: Draft) -> None:
    if not _has_a_sheet(draft):
        raise InputError(_("This summary has no family sheet, only its full translation."))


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
    _decide(draft, [each for each in chosen if each.withheld != withheld], withheld, reason, user)


@transaction.atomic
def decide_on_sensitive(
    *, draft: Draft, asked: Collection[int], withhold: Collection[int], reason: str, user: User
) -> None:
    """Withhold some of the segments that were `asked` about. The rest are not asked about again."""
    user.require(Permission.RELEASE_SUMMARIES)
    draft = changes.lock(draft.pk)
    segments = list(selectors.segments_of(draft).filter(pk__in=asked, withheld=False))
    hidden = [each for each in segments if each.pk in withhold]
    _decide(draft, hidden, True, changes.checked_reason(reason), user)
    _decide(draft, [each for each in segments if each not in hidden], False, "", user)


def _decide(
    draft: Draft, segments: Sequence[Segment], withheld: bool, reason: str, user: User
) -> None:
    for each in segments:
        each.withheld = withheld
        each.withholdings.create(withheld=withheld, reason=reason, user=user)
        findings.count_flags(each)
    if segments:
        changes.publish_edit(draft, user, segments)
        action = "summary.withhold" if withheld else "summary.include"
        audit.record(user, action, draft.summary, segments=[each.pk for each in segments])
