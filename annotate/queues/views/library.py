"""Every bilingual pattern: search, history, mending, withdrawal, import and export."""

from typing import Any, cast

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotate.queues import selectors
from annotate.queues.forms import text
from annotate.queues.models import UNINSPECTED, Decision
from core.errors import ConflictError, InputError
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.tables import CONTENT_TYPES, TableFormat
from core.web import download, page_of, uploaded
from language.standing import standing_choices
from patterns import exchange, services
from patterns.models import BilingualPattern, PatternRevision
from patterns.notation import MAX_LENGTH

_KINDS = {"class": True, "lexical": False}


def _library(request: SignedInRequest, status: int = 200, **more: Any) -> HttpResponse:
    query = {name: text(request.GET, name)[:MAX_LENGTH] for name in ("q", "standing", "kind")}
    patterns = selectors.library(
        text=query["q"], standing=query["standing"], is_class=_KINDS.get(query["kind"])
    )
    context = {"page": page_of(request, patterns), "standings": standing_choices(), **query, **more}
    return render(request, "queues/library.html", context, status=status)


@requires(Permission.VIEW_PATTERNS)
def library(request: SignedInRequest) -> HttpResponse:
    return _library(request)


@requires(Permission.VIEW_PATTERNS)
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    pattern = get_object_or_404(BilingualPattern.objects.select_related("parent"), pk=pk)
    value, problem = pattern.chinese, ""
    if request.method == "POST":
        value = text(request.POST, "chinese")
        try:
            messages.success(request, _change(request, pattern, value))
            return redirect("queues:pattern", pk)
        except (InputError, ConflictError) as error:
            problem = str(error)
    history = PatternRevision.objects.filter(key=pattern.key).select_related("user")
    context = {
        "pattern": pattern,
        "value": value,
        "problem": problem,
        "history": history.order_by("-pk"),
        "submitted": Decision.objects.filter(UNINSPECTED, item__key=pattern.key)
        .select_related("user")
        .order_by("pk"),
        "children": pattern.children.order_by("key"),
    }
    return render(request, "queues/pattern.html", context, status=400 if problem else 200)


def _change(request: SignedInRequest, pattern: BilingualPattern, chinese: str) -> str:
    user = request.user
    if not user.can(Permission.APPROVE_PATTERNS):
        services.propose_pattern(english=pattern.english, chinese=chinese, user=user)
        return _("Your wording is in the doctors' queue.")
    if request.POST.get("seen") != pattern.changed_at.isoformat():
        raise ConflictError(_("Somebody has just changed this pattern. Compare, then save again."))
    if "withdraw" in request.POST:
        if others := services.withdraw_pattern(pattern=pattern, user=user):
            done = _("Withdrawn, with the approved patterns that came from it: %(n)d.")
            return done % {"n": others}
        return _("Withdrawn. The next draft will not use it.")
    services.approve_pattern(pattern=pattern, chinese=chinese, user=user)
    return _("Approved. The next draft will use it.")


@requires(Permission.IMPORT_DATA)
@require_POST
def import_file(request: SignedInRequest) -> HttpResponse:
    try:
        result = exchange.import_patterns(
            file=uploaded(request, limit=exchange.MAX_BYTES),
            approved="approved" in request.POST,
            user=request.user,
        )
    except InputError as error:
        return _library(request, 400, problem=str(error))
    (messages.warning if result.faults else messages.success)(request, str(result))
    return redirect("queues:patterns")


@requires(Permission.IMPORT_DATA)
def export_file(request: SignedInRequest, table_format: str) -> HttpResponse:
    exported = exchange.export_patterns(
        table_format=cast(TableFormat, table_format), user=request.user
    )
    if exported.withheld:
        note = _("Patterns left out of the export because they may name a person: %(n)d.")
        messages.warning(request, note % {"n": exported.withheld})
    return download(exported.content, f"patterns.{table_format}", CONTENT_TYPES[table_format])
