"""What every answer tells the browser, and what keeps a sign-in alive."""

import time
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
ACTIVE_AT = "active_at"
MUST_CHANGE_PASSWORD = "must_change_password"

# Saving the session at every keystroke would double the writes.
_SECONDS_BETWEEN_SAVES = 20

Handler = Callable[[HttpRequest], HttpResponse]


def protective_headers(get_response: Handler) -> Handler:
    """No page is cached: any of them may quote a patient. Static files are answered earlier."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        add_never_cache_headers(response)
        return response

    return respond


class SignInMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, kwargs: Any
    ) -> HttpResponse | None:
        if getattr(view, "is_public", False) or not request.user.is_authenticated:
            return None
        now = int(time.time())
        is_due = now - request.session.get(ACTIVE_AT, 0) >= _SECONDS_BETWEEN_SAVES
        if is_due and not _is_polling(request):
            request.session[ACTIVE_AT] = now
        page = request.resolver_match.view_name if request.resolver_match else ""
        if request.session.get(MUST_CHANGE_PASSWORD) and page != "password_change":
            return redirect("password_change")
        return None


def _is_polling(request: HttpRequest) -> bool:
    """A script's GET, which a page left open goes on sending with nobody there."""
    headers = request.headers
    is_script = "HX-Request" in headers or headers.get("Sec-Fetch-Mode", "navigate") != "navigate"
    return request.method in ("GET", "HEAD") and is_script
