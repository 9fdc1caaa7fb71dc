"""Signing in and out, and one's own password."""

import time
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.views import LoginView, LogoutView
from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from core import audit
from core.access import services
from core.access.forms import OwnPasswordForm, SignInForm
from core.access.middleware import ACTIVE_AT, MUST_CHANGE_PASSWORD
from core.access.models import TemporaryPassword
from core.models import User
from core.permissions import SignedInRequest, public, requires
from core.roles import Permission


class SignIn(LoginView):
    template_name = "access/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        user = form.get_user()
        session = self.request.session
        session[MUST_CHANGE_PASSWORD] = TemporaryPassword.objects.filter(user=user).exists()
        session.clear_expired()
        audit.record(user, "sign_in", user)
        return response

    def form_invalid(self, form: Any) -> HttpResponse:
        # Only real accounts are named: people type their password in the wrong box.
        if account := getattr(form, "account", None):
            is_locked = getattr(self.request, "axes_locked_out", False)
            audit.record(account, "sign_in.locked_out" if is_locked else "sign_in.failed", account)
        return super().form_invalid(form)


class SignOut(LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if isinstance(request.user, User):
            audit.record(request.user, "sign_out", request.user)
        return super().post(request, *args, **kwargs)


@public
def sign_in_state(request: HttpRequest) -> HttpResponse:
    """Who is signed in, and for how long yet. A page posts here when somebody is using it."""
    session = Session.objects.filter(pk=request.session.session_key).first()
    if session is None or not request.user.is_authenticated:
        return JsonResponse({"user": None, "seconds": 0})
    seconds = (session.expire_date - timezone.now()).total_seconds()
    if request.method == "POST":
        request.session[ACTIVE_AT] = int(time.time())
        seconds = settings.SESSION_COOKIE_AGE
    return JsonResponse({"user": request.user.pk, "seconds": seconds})


@requires(Permission.USE_SITE)
def password_change(request: SignedInRequest) -> HttpResponse:
    form = OwnPasswordForm(request.user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        password = form.cleaned_data["new_password1"]
        services.set_password(person=request.user, password=password, user=request.user)
        update_session_auth_hash(request, request.user)
        request.session[MUST_CHANGE_PASSWORD] = False
        messages.success(request, _("Your password has been changed."))
        return redirect("home")
    context = {"form": form, "is_temporary": request.session.get(MUST_CHANGE_PASSWORD)}
    return render(request, "access/password.html", context)
