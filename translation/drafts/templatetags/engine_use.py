"""How the engine in use has fared on real drafts, for the Engines page."""

from typing import NamedTuple

from django import template

from translation.catalogue.engines.models import EngineChoice
from translation.catalogue.engines.registry import BUILTIN
from translation.catalogue.engines.selectors import EngineStatus
from translation.drafts.models import Cause, Revision
from translation.pipeline.routing import FALLBACK

register = template.Library()
_LOOKED_AT, _COUNTED, _LEAST = 2000, 30, 3


class Use(NamedTuple):
    asked: int = 0
    failed: int = 0

    @property
    def is_failing(self) -> bool:
        return self.asked >= _LEAST and 2 * self.failed > self.asked


@register.simple_tag
def recent_use(engine: EngineStatus) -> Use:
    choice = EngineChoice.objects.order_by("pk").last()
    if not (choice and engine.in_use) or engine.name == BUILTIN:
        return Use()
    newest = Revision.objects.order_by("-pk")[:_LOOKED_AT]
    outcomes = []
    for cause, made, name, flags in newest.values_list("cause", "created_at", "engine", "flags"):
        has_failed = any(flag["check"] == FALLBACK for flag in flags)
        is_recent = cause == Cause.MACHINE and made >= choice.chosen_at
        if is_recent and (has_failed or name == engine.name):
            outcomes.append(has_failed)
    return Use(len(outcomes[:_COUNTED]), sum(outcomes[:_COUNTED]))
