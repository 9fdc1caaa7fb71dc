"""Who may erase what. `user` is None for a command."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from core.errors import ConflictError
from core.models import Job, User
from core.roles import Permission
from summaries.erasure.services import DISCARD, ERASE, Reason, erase
from translation.drafts.models import Draft, Release


class ReleasedError(ConflictError):
    """What was ever released is a medical record."""


def released_among(summary_ids: Sequence[int]) -> set[int]:
    releases = Release.objects.filter(draft__summary__in=summary_ids)
    return set(releases.values_list("draft__summary_id", flat=True))


def discard(*, draft: Draft, reason: Reason, user: User) -> Job:
    user.require(Permission.EDIT_SUMMARIES)
    refusal = _("This summary has been released, so only an admin can erase it.")
    return _erase([draft.summary_id], DISCARD, reason, user, refusal)


def erase_summaries(
    *, summary_ids: Sequence[int], reason: Reason, even_if_released: bool, user: User | None
) -> Job:
    if user:
        user.require(Permission.ERASE_SUMMARIES)
    refusal = "" if even_if_released else _("A summary has been released. Confirm its erasure.")
    return _erase(summary_ids, ERASE, reason, user, refusal)


def _erase(
    summary_ids: Sequence[int], action: str, reason: Reason, user: User | None, refusal: str
) -> Job:
    @transaction.atomic
    def check() -> None:
        # Every change locks its draft first, so no release can come between this and the deletion.
        list(Draft.objects.filter(summary__in=summary_ids).order_by("pk").select_for_update())
        if refusal and released_among(summary_ids):
            raise ReleasedError(refusal)

    return erase(summary_ids=summary_ids, action=action, reason=reason, user=user, check=check)
