"""Reading the corpus."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, Max, Q, QuerySet, Sum

from core.caching import Latest
from core.models import AuditEvent, User
from core.roles import Permission
from summaries.blocks import Kind
from summaries.identifiers import Record, find_identifiers, patient_numbers
from summaries.models import CorpusImport, Section, Sentence, Summary
from summaries.search import matching
from summaries.sections import BY_KEY, SectionKind
from terminology.corpus import Line

_PAGE = 5000
_CHANGES_OF_COUNTS = ("summary.add", "summary.edit_source", "corpus.remove")


class Overview(NamedTuple):
    counts: dict[str, int]
    sections: list[tuple[SectionKind | None, int]]


_overview: Latest[Overview] = Latest()


def corpus_overview() -> Overview:
    """Counted again only after a change, since counting reads the whole corpus."""
    events = AuditEvent.objects.order_by("-pk").values_list("pk", flat=True)
    version = (
        Summary.objects.aggregate(last=Max("pk"))["last"],
        *(events.filter(action=action).first() for action in _CHANGES_OF_COUNTS),
    )
    return _overview.get(version, lambda: Overview(corpus_counts(), _section_counts()))


def corpus_counts() -> dict[str, int]:
    return Summary.objects.aggregate(
        summaries=Count("purpose"),
        to_translate=Count("purpose", filter=Q(purpose=Summary.Purpose.TRANSLATE)),
        words=Sum("word_count", default=0),
        sentences=Sum("sentence_count", default=0),
    )


def _section_counts() -> list[tuple[SectionKind | None, int]]:
    """How many sections there are of each kind, commonest first. None is any other kind."""
    counts = Section.objects.values_list("key").annotate(count=Count("key")).order_by("-count")
    return [(BY_KEY.get(key), count) for key, count in counts]


def corpus_imports() -> QuerySet[CorpusImport]:
    return CorpusImport.objects.select_related("job", "created_by").order_by("-pk")


def find_summaries(query: str) -> QuerySet[Summary]:
    return Summary.objects.filter(matching(query)).defer("text").order_by("-pk")


def readable_summaries(user: User) -> QuerySet[Summary]:
    """A clinician has no business with the summaries that are only there to be mined."""
    if user.can(Permission.IMPORT_DATA):
        return Summary.objects.all()
    return Summary.objects.filter(purpose=Summary.Purpose.TRANSLATE)


def masked_sentences() -> Iterator[Line]:
    """Every sentence, with its identifiers cut out. No query stays open between pages."""
    records = Summary.objects.values_list("pk", "patient_key", "patient_name")
    patients = patient_numbers(map(Record._make, records))
    rows = (
        Sentence.objects.exclude(kind=Kind.FIELD.value)
        .order_by("pk")
        .values_list("pk", "text", "section__summary_id", "section__summary__patient_name")
    )
    last = 0
    while page := list(rows.filter(pk__gt=last)[:_PAGE]):
        last = page[-1][0]
        for _pk, text, summary_id, patient_name in page:
            if summary_id not in patients:  # It came after the count began.
                continue
            for found in reversed(find_identifiers(text, [patient_name])):
                # A mask's own word would be counted as one of the corpus.
                text = f"{text[: found.start]}_{text[found.end :]}"
            yield Line(text, patients[summary_id])
