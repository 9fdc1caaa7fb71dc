"""What both queues ask of an item."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from annotate.queues import leases, selectors
from annotate.queues.decisions import AnsweredAlreadyError
from annotate.queues.forms import ids
from annotate.queues.models import QueueItem
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from patterns.mining import selectors as mined
from patterns.mining.services import record_view

_DOCTORS = (Permission.TRANSLATE_CLASS_PATTERNS, Permission.REVIEW_LEXICAL_PATTERNS)


def conflict(error: AnsweredAlreadyError) -> JsonResponse:
    context = {"message": str(error), "earlier": error.earlier}
    return JsonResponse(
        {"conflict": render_to_string("queues/_conflict.html", context)}, status=409
    )


@requires(*_DOCTORS, Permission.APPROVE_PATTERNS)
def samples(request: SignedInRequest, pk: int) -> HttpResponse:
    item = get_object_or_404(QueueItem, pk=pk)
    found = mined.samples(item.key)
    record_view(request.user, item, found)
    context = {"item": item, "samples": found, "proposals": selectors.open_proposals(item)}
    return JsonResponse({"html": render_to_string("queues/_samples.html", context)})


@requires(*_DOCTORS)
@require_POST
def renew(request: SignedInRequest) -> HttpResponse:
    leases.renew(user=request.user, item_ids=ids(request.POST, "item"))
    return HttpResponse(status=204)
