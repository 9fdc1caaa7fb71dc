"""The drafter as the database now defines it: live terms, patterns, library, memory and engine."""

from collections.abc import Callable

from patterns.instructions.selectors import current_library
from patterns.selectors import current_patterns
from terminology.formulary import current_formulary
from terminology.selectors import current_tagger
from translation.catalogue.engines.registry import get_engine
from translation.catalogue.live import builtin_engine
from translation.pipeline.drafter import Drafter, Memory

_current_memory: Callable[[], Memory] | None = None


def provide_memory(provider: Callable[[], Memory]) -> None:
    """Learning builds on drafting, so it hands its memory in at start-up."""
    global _current_memory
    _current_memory = provider


def current_drafter(engine: str | None = None) -> Drafter:
    """With the engine named for all prose, or else the admin's choice where it is needed."""
    memory = _current_memory() if _current_memory else None
    return Drafter(
        current_tagger(),
        get_engine(engine),
        current_patterns(),
        memory,
        builtin_engine,
        current_library(),
        current_formulary(),
        keeps_sure_drafts=not engine,
    )
