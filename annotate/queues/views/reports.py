from django.http import Http404, HttpResponse
from django.shortcuts import render

from annotate.queues.reports import REPORTS
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import table_download


@requires(Permission.VIEW_REPORTS)
def overview(request: SignedInRequest) -> HttpResponse:
    reports = {name: build() for name, build in REPORTS.items()}
    return render(request, "queues/reports.html", {"reports": reports})


@requires(Permission.VIEW_REPORTS)
def as_csv(request: SignedInRequest, name: str) -> HttpResponse:
    if name not in REPORTS:
        raise Http404
    report = REPORTS[name]()
    rows = [*report.rows, report.totals] if report.totals else report.rows
    return table_download(f"patterns-{name}", report.header, rows)
