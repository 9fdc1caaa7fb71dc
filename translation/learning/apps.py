from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "translation.learning"

    def ready(self) -> None:
        # Models cannot be imported until every app is loaded.
        from translation.catalogue.drafter import provide_memory
        from translation.catalogue.engines.trial import provide_released_pairs
        from translation.learning.selectors import current_memory
        from translation.learning.services.improving import learned_pairs

        provide_memory(current_memory)
        provide_released_pairs(lambda: learned_pairs().judging)
