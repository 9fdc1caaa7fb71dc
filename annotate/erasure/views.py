"""The pages that ask before erasing. A chart number travels by POST, never in an address."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from annotate.erasure import services
from annotate.erasure.forms import DiscardForm, ErasureForm, PatientForm
from core import audit
from core.access.entries import SummaryLink, entries_of
from core.access.numbers import summary_numbers
from core.errors import ConflictError, InputError
from core.models import AuditEvent
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from summaries.erasure import selectors
from summaries.erasure.clearing import latest_clearing, start_clearing
from summaries.erasure.services import DISCARD, ERASE, Reason
from summaries.models import Summary
from translation.drafts.models import Draft

_RECENT = 20


@requires(Permission.EDIT_SUMMARIES)
def discard(request: SignedInRequest, pk: int) -> HttpResponse:
    draft = get_object_or_404(Draft.objects.select_related("summary"), pk=pk)
    if services.released_among([draft.summary_id]):
        raise ConflictError(_("This summary has been released, so only an admin can erase it."))
    form = DiscardForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        services.discard(draft=draft, reason=form.cleaned_data["reason"], user=request.user)
        messages.success(request, _("Summary %(number)s was discarded.") % {"number": pk})
        return redirect("workbench:worklist")
    audit.record(request.user, "erasure.search", summaries=[draft.summary_id])
    context = {"form": form, "draft": draft, "rows": _rows([draft.summary])}
    return render(request, "erasure/discard.html", context)


@requires(Permission.ERASE_SUMMARIES)
def start(request: SignedInRequest) -> HttpResponse:
    form = PatientForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        if found := list(selectors.summaries_of_patient(form.cleaned_data["chart_number"])):
            return _ask(request, ErasureForm(), found)
        form.add_error("chart_number", _("No summary has this chart number."))
    recent = AuditEvent.objects.filter(action__in=[DISCARD, ERASE])
    reasons = dict(Reason.choices)
    context = {
        "form": form,
        "job": latest_clearing(),
        "recent": [
            (entry, reasons[entry.details["reason"]])
            for entry in entries_of(list(recent.order_by("-pk")[:_RECENT]))
        ],
    }
    return render(request, "erasure/start.html", context)


@requires(Permission.ERASE_SUMMARIES)
@require_safe
def summary(request: SignedInRequest, pk: int) -> HttpResponse:
    return _ask(request, ErasureForm(), [get_object_or_404(Summary, pk=pk)])


@requires(Permission.ERASE_SUMMARIES)
@require_POST
def erase(request: SignedInRequest) -> HttpResponse:
    ids = [int(pk) for pk in request.POST.getlist("summary") if pk.isdecimal() and len(pk) < 16]
    if not ids:
        raise InputError(_("Tick at least one summary."))
    chosen = list(Summary.objects.filter(pk__in=ids).defer("text").order_by("pk"))
    if not chosen:
        raise Http404
    form = ErasureForm(request.POST)
    if not form.is_valid():
        return _ask(request, form, chosen)
    try:
        services.erase_summaries(
            summary_ids=[each.pk for each in chosen],
            reason=form.cleaned_data["reason"],
            even_if_released="even_if_released" in request.POST,
            user=request.user,
        )
    except services.ReleasedError:
        audit.record(request.user, "erasure.search", summaries=ids)
        context = {"rows": _rows(chosen), "reason": form.cleaned_data["reason"]}
        return render(request, "erasure/released.html", context)
    messages.success(request, _("Summaries erased: %(count)d.") % {"count": len(chosen)})
    return redirect("erasure:start")


@requires(Permission.ERASE_SUMMARIES)
@require_POST
def clear_again(request: SignedInRequest) -> HttpResponse:
    start_clearing()
    return redirect("erasure:start")


def _ask(request: SignedInRequest, form: ErasureForm, chosen: Sequence[Summary]) -> HttpResponse:
    others = selectors.mentioning(chosen)
    audit.record(request.user, "erasure.search", summaries=[it.pk for it in (*chosen, *others)])
    context = {"form": form, "rows": _rows(chosen), "others": _rows(others)}
    return render(request, "erasure/erase.html", context)


def _rows(summaries: Sequence[Summary]) -> list[dict[str, Any]]:
    ids = [each.pk for each in summaries]
    numbers, released = summary_numbers(ids), services.released_among(ids)
    return [
        {
            "summary": each,
            "link": SummaryLink(each.pk, numbers[each.pk], is_erased=False),
            "is_released": each.pk in released,
        }
        for each in summaries
    ]
