"""Releasing a translation, withdrawing it, and recording who has seen it."""

from typing import Any, Literal

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core import audit
from core.errors import ConflictError
from core.models import User
from core.roles import Permission
from translation.drafts import selectors, signals
from translation.drafts.models import Draft, Release, ReleasedSentence, Revision, Status
from translation.drafts.services import changes
from translation.drafts.services.editing import refresh_flags


def release(*, draft: Draft, version: int, user: User) -> Release:
    """Freeze `version`, the one that the reviewer saw. Asking twice gives the same release."""
    user.require(Permission.RELEASE_SUMMARIES)
    # Outside the transaction: an error that a new term brings to light outlives the refusal.
    refresh_flags(draft=draft, each_sentence=True)
    with transaction.atomic():
        draft = changes.lock(draft.pk)
        if draft.is_released:
            return draft.releases.get(withdrawn_at=None)
        if obstacle := obstacle_to_release(draft):
            raise ConflictError(obstacle)
        if not draft.content_version <= version <= draft.version:
            raise ConflictError(
                _("The translation has changed since you read it. Close this and look again.")
            )
        frozen = _freeze(draft, user)
        draft.segments.update(awaits_draft=False, awaits_model=False)
        draft.status, draft.changed_at = Status.RELEASED, frozen.released_at
        draft.owner_id = draft.owner_id or user.pk
        changes.publish(draft)
        audit.record(user, "summary.release", draft.summary, release=frozen.number)
        changes.request_learning()
        return frozen


def obstacle_to_release(draft: Draft) -> str:
    segments = selectors.segments_of(draft)
    if not draft.is_full:
        segments = segments.filter(on_sheet=True)
    awaited = segments.filter(awaits_draft=True, editor=None, confirmed_by=None)
    if draft.status == Status.DRAFTING or (draft.is_being_drafted and awaited.exists()):
        return _("Some sentences are still being drafted.")
    if draft.error_count:
        return ngettext(
            "%(count)d error is open. Mend it, or override it with a reason.",
            "%(count)d errors are open. Mend each, or override it with a reason.",
            draft.error_count,
        ) % {"count": draft.error_count}
    if not segments.filter(withheld=False, is_heading=False).exists():
        return _("Every sentence is withheld, so there is nothing to release.")
    return ""


def _freeze(draft: Draft, user: User) -> Release:
    summary = draft.summary
    frozen = draft.releases.create(
        number=draft.releases.count() + 1,
        released_by=user,
        reviewer_name=str(user),
        hospital=settings.MEDSUM_HOSPITAL,
        patient_name=summary.patient_name,
        chart_number=summary.chart_number,
        admitted_on=summary.admitted_on,
        discharged_on=summary.discharged_on,
        allergies=summary.allergies,
        is_full=draft.is_full,
    )
    spent: dict[int, int] = {}
    times = Revision.objects.filter(segment__draft=draft).values("segment", "segment__joined_to")
    for row in times.annotate(total=Sum("editing_ms")).order_by():
        segment_id = row["segment__joined_to"] or row["segment"]
        spent[segment_id] = spent.get(segment_id, 0) + row["total"]
    sentences = selectors.sentences_as_they_stand(draft)
    for sentence in sentences:
        sentence.release, sentence.editing_ms = frozen, spent.get(sentence.segment_id, 0)
    ReleasedSentence.objects.bulk_create(sentences)
    signals.released.send(Release, release=frozen)
    return frozen


@transaction.atomic
def withdraw_release(*, draft: Draft, reason: str, user: User) -> None:
    user.require(Permission.RELEASE_SUMMARIES)
    reason = changes.checked_reason(reason)
    draft = changes.lock(draft.pk)
    if not draft.is_released:
        raise ConflictError(_("This translation is not released."))
    changes.withdraw(draft, user, reason)
    draft.changed_at = timezone.now()
    changes.publish(draft)


def record_access(
    *, draft: Draft, how: Literal["view", "print", "export"], user: User, **details: Any
) -> None:
    """Call it before patient text is shown to anyone."""
    user.require(Permission.VIEW_SUMMARIES)
    audit.record(user, f"summary.{how}", draft.summary, **details)
