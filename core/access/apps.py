from django.apps import AppConfig
from django.core import checks
from django.db.models.signals import post_migrate

from core.access.append_only import guard_audit_log
from core.access.checks import directory_checks, production_checks
from core.access.database_role import grant_site_role


class AccessConfig(AppConfig):
    name = "core.access"

    def ready(self) -> None:
        checks.register(production_checks, checks.Tags.security)
        checks.register(directory_checks, checks.Tags.security)
        post_migrate.connect(guard_audit_log, sender=self)
        post_migrate.connect(grant_site_role, sender=self)
