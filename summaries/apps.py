from django.apps import AppConfig
from django.db.models.signals import post_migrate

from summaries.search import install_index
from terminology import corpus


class SummariesConfig(AppConfig):
    name = "summaries"

    def ready(self) -> None:
        from summaries.readers.coded import install_code_lookup
        from summaries.selectors import masked_sentences
        from terminology.selectors import name_of_code

        post_migrate.connect(install_index, sender=self)
        corpus.register(masked_sentences)
        install_code_lookup(name_of_code)
