from django.apps import AppConfig
from django.core import checks

from core.access.checks import directory_checks, production_checks


class AccessConfig(AppConfig):
    name = "core.access"

    def ready(self) -> None:
        checks.register(production_checks, checks.Tags.security)
        checks.register(directory_checks, checks.Tags.security)
