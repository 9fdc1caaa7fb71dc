"""How django-axes counts failed sign-ins and shows a lockout."""

import unicodedata
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Max, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone


def plain_username(typed: str) -> str:
    """One spelling for an account, so that changing case or width earns no more tries."""
    return unicodedata.normalize("NFKC", typed).strip().lower()


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return plain_username((credentials or request.POST).get("username") or "")


def locked_out_page(request: HttpRequest, *args: Any) -> HttpResponse:
    minutes = int(settings.AXES_COOLOFF_TIME.total_seconds() // 60)
    return render(request, "access/locked_out.html", {"minutes": minutes}, status=429)


def locked_usernames() -> set[str]:
    accounts = AccessAttempt.objects.values("username").annotate(
        failures=Sum("failures_since_start"), last=Max("attempt_time")
    )
    locked = accounts.filter(
        failures__gte=settings.AXES_FAILURE_LIMIT,
        last__gte=timezone.now() - settings.AXES_COOLOFF_TIME,
    )
    return {account["username"] or "" for account in locked}
