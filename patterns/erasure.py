"""Erasure's part in bilingual patterns and proposals."""

from patterns import store
from patterns.models import BilingualPattern, Origin, PatternRevision, Proposal
from summaries.erasure.parts import Erasing, sweeps, where

_FROM_OUTSIDE = (Origin.STARTER, Origin.IMPORTED)


@sweeps.add
def sweep_patterns(erasing: Erasing) -> None:
    """An imported pattern's words were not taken from a summary, so only a name deletes it."""
    traces = erasing.traces

    def betraying(model: type[BilingualPattern | PatternRevision]) -> list[int]:
        imported = model.objects.filter(origin=Origin.IMPORTED)
        made_here = model.objects.exclude(origin__in=_FROM_OUTSIDE)
        found = where(imported, traces.names, "key", "chinese")
        found += where(made_here, traces.quotes, "key", "chinese")
        return [pk for rows in found for pk in rows.values_list("pk", flat=True)]

    for batch in store.batched(betraying(BilingualPattern)):
        with store.writing():
            store.remove(list(BilingualPattern.objects.filter(pk__in=batch)), None)
    # Removing a pattern leaves its variants, as rejected, and adds to its history.
    for model in (BilingualPattern, PatternRevision):
        for batch in store.batched(betraying(model)):
            model.objects.filter(pk__in=batch).delete()
    for proposals in where(Proposal.objects.all(), traces.quotes, "key", "chinese"):
        proposals.delete()
    for proposals in where(Proposal.objects.all(), traces.quotes, "evidence"):
        proposals.update(evidence=[])
