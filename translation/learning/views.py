"""The memory, the model versions and the quality charts."""

from operator import attrgetter

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core import audit
from core.errors import UserError
from core.files import MEGABYTE
from core.models import Job
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import download, page_of, table_download, uploaded
from translation.catalogue.engines.registry import missing_setup
from translation.catalogue.models import ModelVersion
from translation.learning import jobs, reports, selectors, tmx
from translation.learning.models import MemoryEntry
from translation.learning.services import improving, remembering

_SEARCH_RESULTS = 100
_PERIODS = (8, 26, 104)


def _latest(*kinds: str) -> Job | None:
    return Job.objects.filter(kind__in=kinds).order_by("pk").last()


@requires(Permission.VIEW_SUMMARIES)
def memory(request: SignedInRequest, state: str = "used") -> HttpResponse:
    """A search is a POST, since what is typed may be patient text."""
    states = selectors.entries_by_state()
    query = request.POST.get("query", "").replace("\0", "").strip()
    entries = selectors.search_entries(state, query)
    page = None if query else page_of(request, entries)
    shown = list(entries[:_SEARCH_RESULTS] if page is None else page)
    audit.record(request.user, "memory.view", entries=[entry.pk for entry in shown])
    context = {
        "state": state,
        "counts": {name: chosen.count() for name, chosen in states.items()},
        "query": query,
        "page": page,
        "entries": shown,
        "has_more": page is None and len(shown) == _SEARCH_RESULTS,
        "may_decide": remembering.may_decide(request.user),
    }
    return render(request, "learning/memory.html", context)


@require_POST
@requires(Permission.VIEW_SUMMARIES)
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(MemoryEntry, pk=pk)
    count = remembering.withdraw_entry(entry=entry, user=request.user)
    jobs.start_study(user=None)
    messages.success(request, _("Entries withdrawn, with the same wording: %d.") % count)
    return redirect("learning:held" if entry.hold else "learning:memory")


@require_POST
@requires(Permission.VIEW_SUMMARIES)
def use(request: SignedInRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(MemoryEntry, pk=pk)
    remembering.use_entry(entry=entry, user=request.user)
    messages.success(request, _("The entry is used from the next draft on."))
    return redirect("learning:held" if entry.hold else "learning:withdrawn")


@requires(Permission.MANAGE_ENGINES)
def exchange(request: SignedInRequest) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            file = uploaded(request, limit=tmx.MAX_BYTES)
            jobs.start_import(file=file, approved="approved" in request.POST, user=request.user)
        except UserError as refusal:
            error = str(refusal)
        else:
            return redirect("learning:exchange")
    context = {
        "state": "exchange",
        "counts": {name: chosen.count() for name, chosen in selectors.entries_by_state().items()},
        "error": error,
        "job": None if error else _latest(jobs.IMPORT),
        "max_megabytes": tmx.MAX_BYTES // MEGABYTE,
    }
    return render(request, "learning/exchange.html", context, status=422 if error else 200)


@require_POST
@requires(Permission.MANAGE_ENGINES)
def export(request: SignedInRequest) -> HttpResponse:
    content = remembering.export_tmx(user=request.user)
    return download(content, "medsum-memory.tmx", "application/x-tmx+xml")


@requires(Permission.MANAGE_ENGINES)
def versions(request: SignedInRequest) -> HttpResponse:
    listed = ModelVersion.objects.select_related("created_by").order_by("-pk")
    by_hand = Job.objects.filter(kind__in=(jobs.STUDY, jobs.TUNE))
    active = by_hand.filter(status__in=Job.ACTIVE).order_by("pk").first()
    context = {
        "page": page_of(request, listed),
        "job": active or by_hand.exclude(key="study").order_by("pk").last(),
        "has_moses": not missing_setup("moses"),
        "pairs_between": improving.pairs_between_retrainings(),
    }
    return render(request, "learning/versions.html", context)


@require_POST
@requires(Permission.MANAGE_ENGINES)
def improve(request: SignedInRequest) -> HttpResponse:
    if decoder := request.POST.get("tune"):
        jobs.start_tuning(user=request.user, decoder=decoder)
    else:
        jobs.start_study(user=request.user, retrain=True)
    return redirect("learning:versions")


@require_POST
@requires(Permission.MANAGE_ENGINES)
def roll_back(request: SignedInRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=pk)
    improving.roll_back(version=version, user=request.user)
    messages.success(request, _("Model %s drafts from now on.") % version.name)
    return redirect("learning:versions")


@requires(Permission.VIEW_REPORTS)
def quality(request: SignedInRequest) -> HttpResponse:
    weeks = next((each for each in _PERIODS if str(each) == request.GET.get("weeks")), 26)
    rows = reports.weekly_quality(weeks)
    measures = (
        ("edit_rate", _("Edit rate (TER)"), "%"),
        ("left_unchanged", _("Sentences left unchanged"), "%"),
        ("seconds", _("Editing time, seconds a sentence"), ""),
        ("flag_rate", _("Drafts with a flag"), "%"),
        ("error_rate", _("Drafts with an error"), "%"),
        ("coverage", _("Covered by memory, patterns and terms"), "%"),
    )
    if "csv" in request.GET:
        names = [name for name, _title, _unit in measures]
        table = (
            [
                row.week.isoformat(),
                row.engine,
                row.totals.sentences,
                *attrgetter(*names)(row.totals),
            ]
            for row in rows
        )
        return table_download("quality", ["week", "engine", "sentences", *names], table)
    context = {
        "weeks": weeks,
        "periods": _PERIODS,
        "total": reports.overall(rows),
        "charts": [
            (title, unit, reports.series(rows, attrgetter(name))) for name, title, unit in measures
        ],
        "corrections": reports.commonest_corrections(),
    }
    return render(request, "learning/quality.html", context)
