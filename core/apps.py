from django.apps import AppConfig
from django.utils.translation import gettext

from language import i18n


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        i18n.install(gettext)
