from django.contrib.auth.models import AbstractUser
from django.core.exceptions import PermissionDenied
from django.db import models
from django.utils.translation import gettext_lazy as _

from core.roles import ROLE_PERMISSIONS, Permission, Role


class User(AbstractUser):
    # One field, because a Chinese name is not written as a first name and a last name.
    full_name = models.CharField(_("Name"), max_length=150, blank=True)
    roles = models.JSONField(_("Roles"), default=list, blank=True)
    # Counts the times that every sign-in was ended. A session made before the last one is void.
    sign_in_round = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.full_name or self.username

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        own_hash = super()._get_session_auth_hash(secret)  # type: ignore[misc]
        return f"{own_hash}{self.sign_in_round or ''}"

    def can(self, permission: Permission) -> bool:
        return self.is_active and any(
            permission in ROLE_PERMISSIONS.get(role, ()) for role in self.roles
        )

    def require(self, permission: Permission) -> None:
        if not self.can(permission):
            raise PermissionDenied

    @property
    def role_labels(self) -> list[str]:
        return [str(role.label) for role in Role if role in self.roles]
