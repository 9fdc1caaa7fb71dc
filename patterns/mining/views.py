"""The admin's pages: starting and following runs, and browsing what they found."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from core.errors import InputError, UserError
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import page_of
from patterns.mining import chunks, figures, selectors, services
from patterns.mining.algorithms.corpus import ORDERS
from patterns.mining.forms import PARSER_LABELS, BrowseForm, OrderForm, RunForm
from patterns.mining.models import Clustering, MinedPattern, QueueOrder, Run
from patterns.mining.parser_choice import installed_parsers
from patterns.mining.progress import progress_of
from patterns.mining.scope import Scope
from summaries.models import Summary

_SHOWN_RELATIVES = 25


@requires(Permission.RUN_MINING)
def runs(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, Run.objects.select_related("created_by").order_by("-pk"), 20)
    context = {
        "page": page,
        "rows": [(run, figures.funnel_totals(run)) for run in page],
        "latest": selectors.latest_run(),
        "running": selectors.running_run(),
    }
    return render(request, "mining/runs.html", context)


@requires(Permission.RUN_MINING)
def start(request: SignedInRequest) -> HttpResponse:
    form = RunForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect(
                "mining:run", services.start_run(user=request.user, **form.options()).pk
            )
        except UserError as error:
            if run := services.started_just_now(user=request.user, **form.options()):
                return redirect("mining:run", run.pk)
            form.add_error(None, str(error))
    context = {
        "form": form,
        "has_summaries": Summary.objects.exists(),
        "has_parser": bool(installed_parsers()),
    }
    return render(request, "mining/start.html", context)


def _progress(pk: int) -> dict[str, Any]:
    run = get_object_or_404(Run, pk=pk)
    chunks.stop_if_failed(run)
    run.refresh_from_db()
    return {
        "run": run,
        "steps": progress_of(run),
        "funnel": figures.funnel(run),
        "totals": figures.funnel_totals(run),
    }


@requires(Permission.RUN_MINING)
def run_page(request: SignedInRequest, pk: int) -> HttpResponse:
    context = _progress(pk)
    run = context["run"]
    context |= {
        "scope": Scope(**run.scope).describe(),
        "parser": PARSER_LABELS[run.parser],
        "parses": figures.parse_savings(run),
        "clusters": figures.clusters(run),
        "methods": Clustering.labels,
        "coverage": figures.coverage(run),
        "orders": QueueOrder.choices,
        "is_latest": run == selectors.latest_run(),
    }
    return render(request, "mining/run.html", context)


@requires(Permission.RUN_MINING)
def progress(request: SignedInRequest, pk: int) -> HttpResponse:
    context = _progress(pk)
    if not context["run"].is_active:
        return HttpResponseClientRefresh()
    return render(request, "mining/_progress.html", context)


@requires(Permission.RUN_MINING)
@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    services.cancel_run(run=get_object_or_404(Run, pk=pk), user=request.user)
    return redirect("mining:run", pk)


@requires(Permission.RUN_MINING)
@require_POST
def choose_order(request: SignedInRequest, pk: int) -> HttpResponse:
    form = OrderForm(request.POST)
    if not form.is_valid():
        raise InputError(_("Choose one of the orders."))
    services.choose_order(run=get_object_or_404(Run, pk=pk), user=request.user, **form.cleaned_data)
    messages.success(request, _("The queues now follow this order."))
    return redirect("mining:run", pk)


@requires(Permission.RUN_MINING)
def patterns(request: SignedInRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk, status=Run.Status.DONE)
    # Searched words may come from a summary, so they are posted and never part of an address.
    form = BrowseForm(request.GET.dict() | {"text": request.POST.get("text", "")})
    form.full_clean()
    chosen = {name: value for name, value in form.cleaned_data.items() if value}
    context = {
        "run": run,
        "form": form,
        "orders": ORDERS,
        "page": page_of(request, selectors.browse(run, **chosen), 100),
        "kind": "class",
        **chosen,
    }
    return render(request, "mining/patterns.html", context)


@requires(Permission.RUN_MINING)
def pattern_page(request: SignedInRequest, pk: int) -> HttpResponse:
    finished = MinedPattern.objects.filter(run__status=Run.Status.DONE).select_related("run")
    pattern = get_object_or_404(selectors.with_translations(finished), pk=pk)
    siblings = selectors.cluster_of(pattern)
    wholes = pattern.covered_by.select_related("whole", "part").order_by("-whole__count", "pk")
    samples = selectors.samples_of(pattern)
    services.record_view(request.user, pattern, samples)
    context = {
        "run": pattern.run,
        "pattern": pattern,
        "share": 100 * pattern.token_count / pattern.run.token_count,
        "samples": samples,
        "page": page_of(request, siblings, _SHOWN_RELATIVES),
        "parts": pattern.covers.select_related("whole", "part").order_by("pk"),
        "wholes": wholes[:_SHOWN_RELATIVES],
        "more_wholes": max(0, wholes.count() - _SHOWN_RELATIVES),
    }
    return render(request, "mining/pattern.html", context)
