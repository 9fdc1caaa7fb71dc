"""Every view names the permission it needs. One that names none is refused."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from core.errors import ConflictError, UserError
from core.models import User
from core.roles import Permission

View = TypeVar("View", bound=Callable[..., Any])


class SignedInRequest(HttpRequest):
    """The request as a view under `requires` receives it."""

    user: User
    htmx: Any


def requires(*any_of: Permission) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.permissions = any_of  # type: ignore[attr-defined]
        return view

    return mark


def public(view: View) -> View:
    """For the few views that need no sign-in, or that authenticate by themselves."""
    view.is_public = True  # type: ignore[attr-defined]
    return view


def may_open(user: User, view: Callable[..., Any]) -> bool:
    return any(user.can(permission) for permission in getattr(view, "permissions", ()))


def _wants_page(request: HttpRequest) -> bool:
    """False for htmx and fetch, which would put the sign-in page inside the current one."""
    headers = request.headers
    return "HX-Request" not in headers and "application/json" not in headers.get("Accept", "")


def refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """A message as a whole page, or as plain text for a script to show."""
    if _wants_page(request):
        return render(request, "core/refusal.html", {"message": message}, status=status)
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")


class PermissionMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, kwargs: Any
    ) -> HttpResponse | None:
        if getattr(view, "is_public", False):
            return None
        if not isinstance(request.user, User):
            if _wants_page(request):
                return redirect_to_login(request.get_full_path())
            return refusal(request, _("Your sign-in has expired. Sign in again."), 401)
        if not may_open(request.user, view):
            return refusal(request, _("Your roles do not include this page."), 403)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, UserError):
            return refusal(request, str(error), 409 if isinstance(error, ConflictError) else 400)
        if isinstance(error, PermissionDenied):
            return refusal(request, _("Your roles do not allow this."), 403)
        if isinstance(error, Http404):
            return refusal(request, _("There is nothing at this address."), 404)
        return None
