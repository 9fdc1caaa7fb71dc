"""What each doctor's approved patterns have done."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Q

from annotate.queues.models import Decision, Verdict
from core.models import User
from language.standing import Standing
from patterns.models import BilingualPattern
from patterns.store import batched
from translation.drafts.models import OPEN_STATUSES, Segment
from translation.learning.models import PatternUse
from translation.pieces import Origin

_OPEN_SENTENCES = 5000


class Impact(NamedTuple):
    patterns: int = 0
    drafted: int = 0
    released: int = 0
    unchanged: int = 0


def impact_of(user: User) -> Impact:
    return impacts(user).get(user.pk, Impact())


def impacts(user: User | None = None) -> dict[int, Impact]:
    """By the doctor's id. A pattern that was derived from theirs counts as theirs."""
    accepted = Decision.objects.filter(verdict__in=(Verdict.APPROVED, Verdict.MENDED))
    accepted = accepted.filter(user=user) if user else accepted
    authors = defaultdict(set)
    for key, user_id in accepted.values_list("item__key", "user"):
        authors[key].add(user_id)
    if not authors:
        return {}
    keys = accepted.values("item__key")
    theirs = BilingualPattern.objects.filter(
        Q(key__in=keys) | Q(parent__key__in=keys), standing=Standing.APPROVED
    )
    doctors = {
        pk: authors.get(key) or authors[parent]
        for pk, key, parent in theirs.values_list("pk", "key", "parent__key")
    }
    released: dict[int, dict[int, bool]] = defaultdict(dict)
    for batch in batched(doctors):
        uses = PatternUse.objects.filter(pattern__in=batch, sentence__release__withdrawn_at=None)
        for pattern, sentence, unchanged in uses.values_list("pattern", "sentence", "unchanged"):
            for doctor in doctors[pattern]:
                released[doctor][sentence] = unchanged
    in_review = defaultdict(set)
    for segment, pattern in _uses_in_review():
        for doctor in doctors.get(pattern, ()):
            in_review[doctor].add(segment)
    return {
        doctor: Impact(
            sum(doctor in each for each in doctors.values()),
            len(released[doctor]) + len(in_review[doctor]),
            len(released[doctor]),
            sum(released[doctor].values()),
        )
        for doctor in set().union(*doctors.values())
    }


def _uses_in_review() -> set[tuple[int, int]]:
    segments = Segment.objects.filter(
        draft__status__in=OPEN_STATUSES, joined_to=None, machine__pieces__icontains='"pattern"'
    )
    return {
        (pk, piece["entry_id"])
        for pk, pieces in segments.order_by("-pk").values_list("pk", "machine__pieces")[
            :_OPEN_SENTENCES
        ]
        for piece in pieces
        if piece["origin"] == Origin.PATTERN
    }
