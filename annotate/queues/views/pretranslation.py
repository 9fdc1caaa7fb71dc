"""Starting the drafts, on site or at Google."""

from django.conf import settings
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.queues import outbound, pretranslation
from annotate.queues.filling import ENGINE_JOB
from annotate.queues.forms import ids, text
from annotate.queues.models import WAITING, QueueItem
from core.models import Job
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from translation.catalogue.engines.registry import ENGINE_NAMES, missing_setup

admin = requires(Permission.APPROVE_PATTERNS)


def _latest(kind: str) -> Job | None:
    of_kind = Job.objects.filter(kind=kind).order_by("pk")
    return of_kind.filter(status__in=Job.ACTIVE).first() or of_kind.last()


@admin
def overview(request: SignedInRequest) -> HttpResponse:
    has_key = bool(settings.MEDSUM_GOOGLE_API_KEY)
    listed = outbound.next_list() if has_key else []
    lexical = QueueItem.objects.filter(WAITING, is_class=False)
    context = {
        "sources": lexical.values_list("draft_source")
        .annotate(Count("pk"))
        .order_by("draft_source"),
        "engines": [name for name in ENGINE_NAMES if not missing_setup(name)],
        "engine_job": _latest(ENGINE_JOB),
        "google_job": _latest(outbound.GOOGLE_JOB),
        "has_key": has_key,
        "listed": listed,
        "fingerprint": outbound.fingerprint(listed),
        "unsent": outbound.cleared().count(),
    }
    return render(request, "queues/pretranslation.html", context)


@admin
@require_POST
def start_engine(request: SignedInRequest) -> HttpResponse:
    pretranslation.start_engine(engine=text(request.POST, "engine"), user=request.user)
    return redirect("queues:pretranslation")


@admin
@require_POST
def send_to_google(request: SignedInRequest) -> HttpResponse:
    outbound.send_to_google(
        seen=text(request.POST, "seen"), withheld=ids(request.POST, "withheld"), user=request.user
    )
    return redirect("queues:pretranslation")


@admin
@require_POST
def resume_google(request: SignedInRequest) -> HttpResponse:
    outbound.resume_google(user=request.user)
    return redirect("queues:pretranslation")


@admin
@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, kind__in=(ENGINE_JOB, outbound.GOOGLE_JOB))
    pretranslation.cancel(job=job, user=request.user)
    return redirect("queues:pretranslation")
