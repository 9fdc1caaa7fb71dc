"""The visiting staff's review: many lexical patterns to a page."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotate.queues import decisions, leases, selectors
from annotate.queues.forms import ids, read_answer
from annotate.queues.impact import impact_of
from annotate.queues.lapsed import drop_lapsed_proposals
from annotate.queues.models import WAITING, ErrorType, Outcome, QueueItem
from annotate.queues.pretranslation import keep_current
from annotate.queues.views.items import conflict
from core.permissions import SignedInRequest, requires
from core.roles import Permission

PAGE_LENGTH = 20

staff = requires(Permission.REVIEW_LEXICAL_PATTERNS)


@staff
def review(request: SignedInRequest) -> HttpResponse:
    user = request.user
    drop_lapsed_proposals()
    keep_current()
    waiting = leases.waiting(is_class=False)
    context = {
        "items": leases.lease(user=user, is_class=False, count=PAGE_LENGTH),
        "impact": impact_of(user),
        "error_types": ErrorType.choices,
        "waiting": waiting.count(),
        "today": selectors.answered_today(user, is_class=False),
        "skipped": selectors.skipped_count(user, waiting),
        "undrafted": QueueItem.objects.filter(WAITING, is_class=False, draft_source="").count(),
    }
    return render(request, "queues/lexical.html", context)


@staff
@require_POST
def decide(request: SignedInRequest, pk: int) -> HttpResponse:
    try:
        decision = decisions.decide(
            item_id=pk,
            answer=read_answer(request.POST),
            user=request.user,
            replace="replace" in request.POST,
        )
    except decisions.AnsweredAlreadyError as error:
        return conflict(error)
    label = decision.get_outcome_display()
    if decision.outcome == Outcome.TRANSLATED:
        label = _("Accepted") if decision.chinese == decision.draft else _("Corrected")
    faults = render_to_string("queues/_faults.html", {"faults": decisions.faults_of(decision)})
    return JsonResponse({"id": decision.pk, "label": label, "faults": faults.strip()})


@staff
@require_POST
def undo(request: SignedInRequest) -> HttpResponse:
    for decision_id in ids(request.POST, "decision"):
        decisions.undo(decision_id=decision_id, user=request.user)
    return JsonResponse({})


@staff
@require_POST
def bring_back_skipped(request: SignedInRequest) -> HttpResponse:
    decisions.bring_back_skipped(user=request.user, is_class=False)
    return redirect("queues:lexical")
