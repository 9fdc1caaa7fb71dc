"""The memory, the model versions and the quality charts."""

import re
from datetime import timedelta
from operator import attrgetter

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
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
from translation.learning.models import MemoryEntry, Wording
from translation.learning.services import improving, remembering

_SEARCH_RESULTS = 100
_PERIODS = (8, 26, 104)


def _latest(*kinds: str) -> Job | None:
    return Job.objects.filter(kind__in=kinds).order_by("pk").last()


@requires(Permission.VIEW_SUMMARIES)
def memory(request: SignedInRequest, state: str = "used") -> HttpResponse:
    """A search is a POST, since what is typed may be patient text."""
    query = request.POST.get("query", "").replace("\0", "").strip()
    entries = selectors.search_entries(state, query)
    page = None if query else page_of(request, entries)
    shown = list(entries[:_SEARCH_RESULTS] if page is None else page)
    ids = [entry.pk for entry in shown]
    summaries = selectors.summaries_of(MemoryEntry.objects.filter(pk__in=ids))
    audit.record(request.user, "memory.view", entries=ids, summaries=summaries)
    context = {
        "state": state,
        "counts": selectors.tab_counts(),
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
    messages.success(request, _("Entries withdrawn, with the same wording: %d.") % count)
    return redirect("learning:held" if entry.hold else "learning:memory")


@require_POST
@requires(Permission.VIEW_SUMMARIES)
def use(request: SignedInRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(MemoryEntry, pk=pk)
    remembering.use_entry(entry=entry, user=request.user)
    messages.success(request, _("The entry is used from the next draft on."))
    return redirect("learning:held" if entry.hold else "learning:withdrawn")


@requires(Permission.VIEW_SUMMARIES)
def wordings(request: SignedInRequest) -> HttpResponse:
    listed = (
        Wording.objects.from_releases()
        .select_related("withdrawn_by")
        .order_by("-created_at", "-pk")
    )
    if only := re.fullmatch(r"[0-9]{1,18}", request.GET.get("only", "")):
        listed = listed.filter(pk=only[0]) or listed
    context = {
        "state": "wordings",
        "counts": selectors.tab_counts(),
        "page": page_of(request, listed),
        "may_decide": remembering.may_decide(request.user),
    }
    return render(request, "learning/wordings.html", context)


@require_POST
@requires(Permission.VIEW_SUMMARIES)
def withdraw_wording(request: SignedInRequest, pk: int) -> HttpResponse:
    remembering.withdraw_wording(wording=get_object_or_404(Wording, pk=pk), user=request.user)
    messages.success(request, _("New drafts no longer use this wording."))
    back = request.POST.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(back, allowed_hosts=None) and back.startswith("/")
    return redirect(back if is_ours else "learning:wordings")


@require_POST
@requires(Permission.VIEW_SUMMARIES)
def restore_wording(request: SignedInRequest, pk: int) -> HttpResponse:
    remembering.restore_wording(wording=get_object_or_404(Wording, pk=pk), user=request.user)
    return redirect("learning:wordings")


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
        "counts": selectors.tab_counts(),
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
    work = Job.objects.filter(kind__in=(jobs.STUDY, jobs.TUNE)).order_by("pk")
    job = work.filter(status__in=Job.ACTIVE).first()
    # How the last request ended is news only until the next model comes, or the day is over.
    recent = work.exclude(key="study").filter(finished_at__gt=timezone.now() - timedelta(days=1))
    if not job and (last := recent.last()):
        job = None if listed.filter(created_at__gt=last.finished_at).exists() else last
    context = {
        "page": page_of(request, listed),
        "job": job,
        "is_held_back": improving.is_held_back(),
        "has_moses": not missing_setup("moses"),
        "pairs_between": improving.pairs_between_retrainings(),
    }
    return render(request, "learning/versions.html", context)


@require_POST
@requires(Permission.MANAGE_ENGINES)
def improve(request: SignedInRequest) -> HttpResponse:
    if decoder := request.POST.get("tune"):
        try:
            improving.pairs_to_tune()
        except UserError as refusal:
            messages.error(request, str(refusal))
        else:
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
        ("edited_without_flag", _("Unflagged drafts that were edited"), "%"),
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
