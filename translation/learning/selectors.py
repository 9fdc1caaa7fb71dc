"""Reading the memory and the corrections."""

from django.db.models import Prefetch, Q, QuerySet

from language.standing import Standing
from terminology.selectors import current_tagger
from translation.learning.memory import StoredMemory
from translation.learning.models import Correction, MemoryEntries, MemoryEntry, OwnWord, Wording

# From an entry to the fields of `identifiers.Record`.
PATIENT_FIELDS = tuple(
    f"sentence__release__draft__summary__{name}" for name in ("id", "patient_key", "patient_name")
)


def current_memory() -> StoredMemory:
    return StoredMemory(current_tagger())


def entries_by_state() -> dict[str, MemoryEntries]:
    current = MemoryEntry.objects.current()
    return {
        "used": current.in_use(),
        "held": current.exclude(hold="").exclude(standing=Standing.REJECTED),
        "withdrawn": current.filter(standing=Standing.REJECTED),
    }


def tab_counts() -> dict[str, int]:
    counts = {name: chosen.count() for name, chosen in entries_by_state().items()}
    return counts | {"wordings": Wording.objects.in_force().from_releases().count()}


def search_entries(state: str, query: str) -> QuerySet[MemoryEntry]:
    entries = entries_by_state()[state]
    for word in query.split()[:10]:
        entries = entries.filter(Q(english__icontains=word) | Q(chinese__contains=word))
    private = Prefetch("own_words", OwnWord.objects.filter(is_common=False))
    entries = entries.select_related("author", "withdrawn_by").prefetch_related(private)
    return entries.order_by("-pk")


def corrections_in_force() -> QuerySet[Correction]:
    return Correction.objects.filter(entry__in=MemoryEntry.objects.in_use())


def recurring_corrections() -> QuerySet[Wording]:
    """Those made for two patients or more, commonest first."""
    return Wording.objects.in_force().order_by("-count", "-pk")


def summaries_of(entries: QuerySet[MemoryEntry]) -> list[int]:
    """For the audit log."""
    ids = (
        entries.filter(sentence__isnull=False).order_by().values_list(PATIENT_FIELDS[0], flat=True)
    )
    return sorted(ids.distinct())
