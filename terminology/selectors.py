"""Reading terms."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce, Length

from core.models import Job
from language.entries import term_key
from language.slots import SlotClass
from language.standing import Standing
from language.tokens import fold
from terminology.live import current_tagger as current_tagger
from terminology.live import terms_in_use
from terminology.models import ClassReport, SemanticTypeChoice, Term, TermCount, UnknownWord
from terminology.readers.semantic_types import semantic_types

COUNT_JOB = "terminology.count"


def search_terms(
    query: str = "", *, slot_class: str = "", standing: str = "", source: str = ""
) -> QuerySet[Term]:
    """Terms that hold each word of the query, in either language. The closest come first."""
    filters = {"slot_class": slot_class, "standing": standing, "source": source}
    terms = Term.objects.filter(**{field: value for field, value in filters.items() if value})
    query = query.replace("\0", "").strip()
    if not query:
        return terms.order_by("-revision", "pk")
    for word in query.split()[:10]:
        terms = terms.filter(
            Q(english__icontains=fold(word)) | Q(chinese__icontains=word) | Q(code__iexact=word)
        )
    is_exact = Q(key=term_key(query)) | Q(english__iexact=query) | Q(chinese=query)
    return terms.order_by(Case(When(is_exact, then=0), default=1), Length("english"), "key", "pk")


def sources() -> list[str]:
    return list(Term.objects.order_by("source").values_list("source", flat=True).distinct())


def counts_by_source() -> dict[str, dict[str, int]]:
    """The terms in use, by source and then by class."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    grouped = terms_in_use().values_list("source", "slot_class").annotate(count=Count("pk"))
    for source, slot_class, count in grouped.order_by("source"):
        counts[source][slot_class] = count
    return dict(counts)


def keys_with_several_translations() -> QuerySet[Term, tuple[str, int]]:
    """Keys and corpus counts of the terms that staff have yet to choose for, commonest first."""
    frequency = Subquery(TermCount.objects.filter(key=OuterRef("key")).values("count"))
    return (
        terms_in_use()
        .exclude(chinese="")
        .values("key")
        .annotate(
            translations=Count("chinese", distinct=True),
            unseen=Count("pk", filter=Q(settled=False, ambiguous=False)),
        )
        .filter(translations__gt=1, unseen__gt=0)
        .annotate(frequency=Coalesce(frequency, 0))
        .order_by("-frequency", "key")
        .values_list("key", "frequency")
    )


class Rivals(NamedTuple):
    english: str
    frequency: int
    terms: list[Term]
    in_use: int | None  # The id of the one that drafts take now.


def rivals_of(keys: Iterable[tuple[str, int]]) -> list[Rivals]:
    frequencies = dict(keys)
    by_key = defaultdict(list)
    for term in terms_in_use().filter(key__in=frequencies).order_by("pk"):
        by_key[term.key].append(term)
    lexicon = current_tagger().lexicon
    found = []
    for key, frequency in frequencies.items():
        if terms := by_key[key]:
            readings = lexicon.lookup(terms[0].english)
            shown = [term for term in terms if term.chinese or term.slot_class == SlotClass.DRUG]
            in_use = readings[0].term_id if readings else None
            found.append(Rivals(terms[0].english, frequency, shown, in_use))
    return found


def proposals() -> QuerySet[Term]:
    submitted = Term.objects.filter(standing=Standing.SUBMITTED)
    return submitted.select_related("changed_by").order_by("revision")


def open_reports() -> QuerySet[ClassReport]:
    return ClassReport.objects.filter(is_open=True).select_related("reported_by").order_by("pk")


def unknown_words() -> QuerySet[UnknownWord]:
    added_since = Term.objects.filter(
        key=OuterRef("key"), standing__in=(Standing.APPROVED, Standing.SUBMITTED)
    )
    return UnknownWord.objects.filter(~Exists(added_since), ignored=False).order_by("-count", "key")


def latest_count() -> Job | None:
    return Job.objects.filter(kind=COUNT_JOB).order_by("pk").last()


def semantic_mapping() -> dict[str, SlotClass | None]:
    """The class of each UMLS semantic type: MedSum's choice, unless the hospital has its own."""
    chosen = SemanticTypeChoice.objects.values_list("tui", "slot_class")
    return {each.tui: each.slot_class for each in semantic_types()} | {
        tui: SlotClass(slot_class) if slot_class else None for tui, slot_class in chosen
    }


def overview() -> dict[str, int]:
    return terms_in_use().aggregate(
        total=Count("pk"),
        bilingual=Count("pk", filter=~Q(chinese="")),
        approved=Count("pk", filter=Q(standing=Standing.APPROVED)),
    )


def name_of_code(code: str) -> str:
    """The English of a diagnosis's ICD code, with or without its dot. Empty if no list gave it."""
    bare = code.replace(".", "")
    spellings = {bare, f"{bare[:3]}.{bare[3:]}"}
    terms = terms_in_use().filter(slot_class=SlotClass.DIAGNOSIS, code__in=spellings)
    return terms.order_by("pk").values_list("english", flat=True).first() or ""
