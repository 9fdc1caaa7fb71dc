"""The pages that belong to no one subject."""

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from core import navigation
from core.models import Job
from core.permissions import SignedInRequest, public, requires
from core.roles import Permission


@requires(Permission.USE_SITE)
def home(request: SignedInRequest) -> HttpResponse:
    """Straight to the user's first kind of work."""
    _entry, url = navigation.links_for(request.user)[0]
    return redirect(url)


@requires(Permission.USE_SITE)
@require_safe
def job_progress(request: SignedInRequest, pk: int) -> HttpResponse:
    """Polled by `core/_job.html`. The page reloads when the job ends, and shows the outcome."""
    job = get_object_or_404(Job, pk=pk)
    if not job.is_active:
        return HttpResponseClientRefresh()
    return render(request, "core/_job.html", {"job": job})


@public
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return JsonResponse({"status": "database unreachable"}, status=503)
    return JsonResponse({"status": "ok"})
