from django.apps import AppConfig


class SheetsConfig(AppConfig):
    name = "annotate.sheets"

    def ready(self) -> None:
        from annotate.sheets import receivers  # noqa: F401
