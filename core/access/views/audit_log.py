"""Searching and exporting the audit log."""

import json

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from core import audit
from core.access.forms import AuditSearchForm
from core.access.labels import ACTION_LABELS
from core.access.selectors import audit_events
from core.errors import InputError
from core.models import User
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import table_download

PAGE_SIZE = 50
MAX_EXPORTED_EVENTS = 200_000


@requires(Permission.VIEW_AUDIT_LOG)
@require_safe
def audit_log(request: SignedInRequest) -> HttpResponse:
    form = AuditSearchForm(request.GET)
    # Paged by id: counting a log of years would take longer than showing it.
    events = list(audit_events(**form.cleaned_data)[: PAGE_SIZE + 1]) if form.is_valid() else []
    actors = User.objects.filter(username__in={event.actor for event in events})
    names = dict(actors.values_list("username", "full_name"))
    rows = [
        (event, names.get(event.actor, ""), ACTION_LABELS.get(event.action), event.details.items())
        for event in events[:PAGE_SIZE]
    ]
    context = {
        "form": form,
        "rows": rows,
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
    rows = (
        (
            event.pk,
            timezone.localtime(event.at).isoformat(timespec="seconds"),
            event.actor,
            event.action,
            event.subject_type,
            event.subject_id,
            json.dumps(event.details, ensure_ascii=False),
        )
        for event in events.iterator()
    )
    header = ["id", "time", "username", "action", "subject", "subject_id", "details"]
    response = table_download("audit-log", header, rows)
    audit.record(request.user, "audit.export", events=count)
    return response
