"""The residents' queue: one class pattern at a time."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from annotate.queues import decisions, leases, selectors
from annotate.queues.forms import read_answer
from annotate.queues.impact import impact_of
from annotate.queues.lapsed import drop_lapsed_proposals
from annotate.queues.models import Decision, QueueItem
from annotate.queues.pretranslation import keep_current
from annotate.queues.views.items import conflict
from core.models import User
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from patterns import notation
from patterns.mining.selectors import latest_run, samples
from patterns.mining.services import record_view

resident = requires(Permission.TRANSLATE_CLASS_PATTERNS)


def _next_card(user: User, last: Decision | None, leased: list[QueueItem]) -> dict[str, Any]:
    previous = {"last": last, "faults": decisions.faults_of(last) if last else []}
    if leased:
        return {"item": leased[0], **previous}
    waiting = leases.waiting(is_class=True)
    return {
        **previous,
        "was_mined": latest_run() is not None,
        "waiting": waiting.count(),
        "skipped": selectors.skipped_count(user, waiting),
    }


def _card_response(card: dict[str, Any]) -> JsonResponse:
    return JsonResponse({"html": render_to_string("queues/_card.html", card)})


@resident
def queue(request: SignedInRequest) -> HttpResponse:
    user = request.user
    drop_lapsed_proposals()
    keep_current()
    last = selectors.last_undoable(user, is_class=True)
    context = {
        **_next_card(user, last, leases.lease(user=user, is_class=True)),
        "is_newcomer": not Decision.objects.filter(user=user).exists(),
        "impact": impact_of(user),
        "classes": notation.CHINESE_NAMES,
    }
    return render(request, "queues/class_queue.html", context)


@resident
@require_POST
def decide(request: SignedInRequest, pk: int) -> HttpResponse:
    """Save, and answer with the next pattern."""
    try:
        decision, leased = decisions.decide_and_lease(
            item_id=pk,
            answer=read_answer(request.POST),
            user=request.user,
            replace="replace" in request.POST,
        )
    except decisions.AnsweredAlreadyError as error:
        return conflict(error)
    return _card_response(_next_card(request.user, decision, leased))


@resident
@require_POST
def undo(request: SignedInRequest, pk: int) -> HttpResponse:
    undone = decisions.undo(decision_id=pk, user=request.user)
    last = selectors.last_undoable(request.user, is_class=True)
    return _card_response({**_next_card(request.user, last, [undone.item]), "undone": undone})


@resident
def details(request: SignedInRequest, pk: int) -> HttpResponse:
    """What helps but need not be waited for: a real instance, the siblings, the evidence."""
    item = get_object_or_404(QueueItem, pk=pk, is_class=True)
    found = samples(item.key)
    record_view(request.user, item, found[:1])
    context = {
        "item": item,
        "sample": found[0] if found else None,
        "siblings": selectors.siblings(item),
        "proposals": selectors.open_proposals(item),
        "today": selectors.answered_today(request.user, is_class=True),
    }
    instance = found[0].slots if found else {}
    return JsonResponse(
        {
            "html": render_to_string("queues/_details.html", context),
            "instance": {
                position: {"english": slot.text, "chinese": slot.chinese}
                for position, slot in instance.items()
                if not selectors.is_masked(slot)
            },
        }
    )


@resident
def terms(request: SignedInRequest, pk: int) -> HttpResponse:
    item = get_object_or_404(QueueItem, pk=pk, is_class=True)
    context = {"terms": selectors.tagged_terms(samples(item.key))}
    return JsonResponse({"html": render_to_string("queues/_terms.html", context)})


@resident
@require_POST
def bring_back_skipped(request: SignedInRequest) -> HttpResponse:
    decisions.bring_back_skipped(user=request.user, is_class=True)
    return redirect("queues:class")


@resident
def tutorial(request: SignedInRequest) -> HttpResponse:
    practice = QueueItem(key="received SURGERY on DATE")
    return render(request, "queues/tutorial.html", {"practice": practice})
