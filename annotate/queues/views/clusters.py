"""Confirming derived patterns, a cluster at a time."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotate.queues import selectors
from annotate.queues.forms import ids
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from core.web import page_of
from patterns.extension import extend_patterns
from patterns.services import confirm_derived

PAGE_LENGTH = 5


@requires(Permission.CONFIRM_CLUSTERS, Permission.APPROVE_PATTERNS)
def clusters(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        right = ids(request.POST, "right")
        wrong = [pk for pk in ids(request.POST, "shown") if pk not in right]
        count = confirm_derived(right=right, wrong=wrong, user=request.user)
        messages.success(request, _("Patterns checked: %(n)d.") % {"n": count})
        return redirect(request.get_full_path())
    page = page_of(request, selectors.derived_by_source(), PAGE_LENGTH)
    context = {"page": page, "families": selectors.families(list(page))}
    return render(request, "queues/clusters.html", context)


@requires(Permission.APPROVE_PATTERNS)
@require_POST
def extend(request: SignedInRequest) -> HttpResponse:
    messages.success(request, str(extend_patterns(user=request.user)))
    return redirect("queues:clusters")
