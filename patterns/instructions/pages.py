"""What the pages of reviewed text share: the filtered list, and deciding on what it shows."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from core.errors import InputError
from core.permissions import SignedInRequest
from core.web import page_of
from language.standing import Standing
from patterns.instructions import review
from patterns.instructions.models import Reviewed

_SHOWN = (Standing.UNREVIEWED, Standing.APPROVED, Standing.REJECTED)
_PAGE = 25


def listing(request: SignedInRequest, model: type[Reviewed], *fields: str) -> dict[str, Any]:
    """The context of `instructions/_list.html`."""
    text, standing = (request.GET.get(name, "").replace("\0", "") for name in ("q", "standing"))
    rows = model._default_manager.all()
    counts = dict(rows.values_list("standing").annotate(Count("pk")).order_by())
    return {
        "page": page_of(request, review.search(rows, fields, text, standing), _PAGE),
        "q": text,
        "standing": standing,
        "standings": [(each.value, each.label, counts.get(each, 0)) for each in _SHOWN],
    }


def decide(request: SignedInRequest, model: type[Reviewed]) -> HttpResponse:
    """Each value names a row and the version that the page showed. It returns to that page."""
    posted = request.POST
    standing = Standing.REJECTED if "withdraw" in posted else Standing.APPROVED
    values = posted.getlist("withdraw") or posted.getlist("approve") or posted.getlist("shown")
    review.decide(seen=_seen(model, values), standing=standing, user=request.user)
    done = _("Withdrawn.") if "withdraw" in posted else _("Approved: %(count)d.")
    messages.success(request, done % {"count": len(values)})
    return redirect(request.get_full_path())


def _seen(model: type[Reviewed], values: Sequence[str]) -> list[tuple[Reviewed, str]]:
    versions = dict(value.partition(" ")[::2] for value in values[:_PAGE])
    rows = model._default_manager.filter(pk__in=[pk[:9] for pk in versions if pk.isdecimal()])
    if not rows:
        raise InputError(_("Choose a wording first."))
    return [(row, versions.get(str(row.pk), "")) for row in rows]
