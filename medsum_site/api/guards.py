"""Who may call the API, and how often."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from core.models import User
from medsum_site.api import tokens
from medsum_site.api.models import Token


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _space, key = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        token = tokens.valid_token(key.strip())
        if token is None:
            raise AuthenticationFailed(_("The token is unknown or revoked."))
        return token.account, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class HasPermission(BasePermission):
    """The handler's `@requires` decides, as it does for a page."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.user, User):
            return False
        handler = getattr(view, request.method.lower(), None)
        if handler is None or request.method not in view.allowed_methods:
            return True  # It is answered with 405.
        return any(map(request.user.can, getattr(handler, "permissions", ())))


class TokenRate(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        return request.auth is None or tokens.count_use(request.auth)

    def wait(self) -> int:
        return 60 - timezone.now().second
