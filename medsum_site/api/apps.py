from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "medsum_site.api"

    def ready(self) -> None:
        # Models cannot be imported until every app is loaded.
        from core.access.services import person_switched_off
        from medsum_site.api.tokens import revoke_tokens_of

        person_switched_off.connect(revoke_tokens_of)
