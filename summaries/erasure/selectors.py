"""Finding a patient's summaries."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from summaries.models import Summary
from summaries.patients import patient_key
from summaries.search import matching

MOST_MENTIONS = 50


def summaries_of_patient(chart_number: str) -> QuerySet[Summary]:
    key = patient_key(chart_number, "", "")
    return Summary.objects.filter(patient_key=key).defer("text").order_by("pk")


def mentioning(summaries: Sequence[Summary]) -> list[Summary]:
    """Others that hold the name or the chart number: a relative's, a namesake's, or a stray."""
    condition = Q(pk__in=[])
    for value in {value for it in summaries for value in (it.patient_name, it.chart_number)}:
        if value:
            condition |= matching(value)
    others = Summary.objects.filter(condition).exclude(pk__in=[it.pk for it in summaries])
    return list(others.defer("text").order_by("-pk")[:MOST_MENTIONS])
