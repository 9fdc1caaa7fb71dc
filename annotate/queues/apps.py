from django.apps import AppConfig


class QueuesConfig(AppConfig):
    name = "annotate.queues"

    def ready(self) -> None:
        from annotate.queues import receivers  # noqa: F401
