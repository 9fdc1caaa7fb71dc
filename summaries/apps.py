from django.apps import AppConfig
from django.db.models.signals import post_migrate

from summaries.search import install_index


class SummariesConfig(AppConfig):
    name = "summaries"

    def ready(self) -> None:
        post_migrate.connect(install_index, sender=self)
