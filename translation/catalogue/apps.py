from django.apps import AppConfig


class CatalogueConfig(AppConfig):
    name = "translation.catalogue"
    label = "translation"  # Tables and backups are named by it.
