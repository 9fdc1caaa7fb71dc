"""Reading the memory and the corrections."""

from django.db.models import Count, Max, Q, QuerySet

from language.standing import Standing
from terminology.selectors import current_tagger
from translation.learning.memory import StoredMemory
from translation.learning.models import Correction, MemoryEntries, MemoryEntry


def current_memory() -> StoredMemory:
    return StoredMemory(current_tagger())


def entries_by_state() -> dict[str, MemoryEntries]:
    current = MemoryEntry.objects.current()
    return {
        "used": current.in_use(),
        "held": current.exclude(hold="").exclude(standing=Standing.REJECTED),
        "withdrawn": current.filter(standing=Standing.REJECTED),
    }


def search_entries(state: str, query: str) -> QuerySet[MemoryEntry]:
    entries = entries_by_state()[state]
    for word in query.split()[:10]:
        entries = entries.filter(Q(english__icontains=word) | Q(chinese__contains=word))
    return entries.select_related("author", "withdrawn_by").order_by("-pk")


def corrections_in_force() -> QuerySet[Correction]:
    return Correction.objects.filter(entry__in=MemoryEntry.objects.in_use())


def recurring_corrections(least_patients: int = 1) -> QuerySet:
    """One row for each outcome, commonest first. `latest` is the id of its newest correction."""
    grouped = corrections_in_force().values("key")
    counted = grouped.annotate(
        count=Count("pk"), patients=Count("patient", distinct=True), latest=Max("pk")
    )
    return counted.filter(patients__gte=least_patients).order_by("-count", "-latest")
