from django.contrib.auth.models import AbstractUser
from django.core.exceptions import PermissionDenied
from django.db import models
from django.utils.translation import gettext_lazy as _

from core.roles import ROLE_PERMISSIONS, Permission, Role


class User(AbstractUser):
    # One field, because a Chinese name is not written as a first name and a last name.
    full_name = models.CharField(_("Name"), max_length=150, blank=True)
    roles = models.JSONField(_("Roles"), default=list, blank=True)

    def __str__(self) -> str:
        return self.full_name or self.username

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
