"""The API's pages: its schema, its reference, and the admin's tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from core.models import User
from core.permissions import SignedInRequest, requires
from core.roles import Permission
from medsum_site.api import tokens
from medsum_site.api.errors import MEANINGS
from medsum_site.api.guards import HasPermission, TokenAuthentication
from medsum_site.api.models import Token
from medsum_site.api.reference import operations


class Schema(SpectacularAPIView):
    http_method_names = ["get"]
    authentication_classes = [TokenAuthentication, SessionAuthentication]
    permission_classes = [HasPermission]
    renderer_classes = [OpenApiJsonRenderer2, OpenApiJsonRenderer]

    @requires(Permission.USE_SITE)
    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().get(request, *args, **kwargs)


@requires(Permission.USE_SITE)
@require_safe
def reference(request: SignedInRequest) -> HttpResponse:
    return render(request, "api/reference.html", {"operations": operations(), "errors": MEANINGS})


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Program"), max_length=tokens.MAX_NAME_LENGTH)
    account = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        label=gettext_lazy("Acts as"),
        help_text=gettext_lazy(
            "A record system needs an account of its own, with the clinician role."
        ),
    )


@requires(Permission.MANAGE_PEOPLE)
def token_list(request: SignedInRequest) -> HttpResponse:
    form, key = TokenForm(request.POST or None), ""
    if form.is_valid():
        key = tokens.issue_token(**form.cleaned_data, user=request.user)
        form = TokenForm()
    issued = Token.objects.select_related("account").order_by("-pk")
    return render(request, "api/tokens.html", {"form": form, "key": key, "tokens": issued})


@requires(Permission.MANAGE_PEOPLE)
@require_POST
def revoke(request: SignedInRequest, pk: int) -> HttpResponse:
    tokens.revoke_token(token=get_object_or_404(Token, pk=pk), user=request.user)
    messages.success(request, _("The token no longer works."))
    return redirect("api:tokens")
