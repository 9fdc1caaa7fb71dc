"""Searching and exporting the audit log."""

import json
from collections.abc import Iterator
from itertools import islice

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from core import audit
from core.access.entries import entries_of
from core.access.forms import AuditSearchForm
from core.access.selectors import audit_events
from core.errors import InputError
from core.models import AuditEvent
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import table_download

PAGE_SIZE = 50
MAX_EXPORTED_EVENTS = 200_000
_EVENTS_AT_ONCE = 900


@requires(Permission.VIEW_AUDIT_LOG)
@require_safe
def audit_log(request: SignedInRequest) -> HttpResponse:
    form = AuditSearchForm(request.GET)
    # Paged by id: counting a log of years would take longer than showing it.
    events = list(audit_events(**form.cleaned_data)[: PAGE_SIZE + 1]) if form.is_valid() else []
    context = {
        "form": form,
        "rows": entries_of(events[:PAGE_SIZE]),
        "older_than": events[PAGE_SIZE - 1].pk if len(events) > PAGE_SIZE else None,
    }
    return render(request, "access/audit_log.html", context)


@requires(Permission.VIEW_AUDIT_LOG)
@require_safe
def export_audit_log(request: SignedInRequest) -> HttpResponse:
    form = AuditSearchForm(request.GET)
    if not form.is_valid():
        raise InputError(_("Correct the search before exporting it."))
    search = {name: value for name, value in form.cleaned_data.items() if name != "before"}
    events = audit_events(**search)
    count = events[: MAX_EXPORTED_EVENTS + 1].count()
    if count > MAX_EXPORTED_EVENTS:
        raise InputError(
            _("An export holds at most %(limit)s events. Choose a shorter period.")
            % {"limit": f"{MAX_EXPORTED_EVENTS:,}"}
        )
    header = ["id", "time", "username", "action", "subject", "subject_id", "details", "description"]
    response = table_download("audit-log", header, _exported(events))
    audit.record(request.user, "audit.export", events=count)
    return response


def _exported(events: QuerySet[AuditEvent]) -> Iterator[tuple[object, ...]]:
    remaining = events.iterator()
    while batch := list(islice(remaining, _EVENTS_AT_ONCE)):
        for entry in entries_of(batch):
            event, details = entry.event, entry.details
            if entry.mentions:
                details["summaries"] = [link.number for link in entry.mentions]
            yield (
                event.pk,
                timezone.localtime(event.at).isoformat(timespec="seconds"),
                event.actor,
                event.action,
                event.subject_type,
                entry.summary.number if entry.summary else event.subject_id,
                json.dumps(details, ensure_ascii=False),
                entry.action,
            )
