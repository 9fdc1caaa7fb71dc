"""The worklist's queries. Only a search by given name goes through the released summaries."""

import re
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from core.models import User
from core.roles import Permission
from language.tokens import HAN
from summaries.search import matching
from translation.drafts.models import OPEN_STATUSES, Draft, Status

PAGE_SIZE = 30
NOBODY = "nobody"
_GIVEN_NAME = re.compile(f"[{HAN}]{{1,3}}")


class Page(NamedTuple):
    drafts: list[Draft]
    number: int
    has_next: bool


def clinicians() -> list[User]:
    people = User.objects.filter(is_active=True).order_by("full_name", "username")
    return [person for person in people if person.can(Permission.EDIT_SUMMARIES)]


def filtered(*, owner: str = "", older_than_days: int = 0) -> QuerySet[Draft]:
    drafts = Draft.objects.all()
    if owner:
        drafts = drafts.filter(owner=None if owner == NOBODY else int(owner))
    if older_than_days:
        drafts = drafts.filter(created_at__lt=timezone.now() - timedelta(days=older_than_days))
    return drafts


def open_counts(drafts: QuerySet[Draft]) -> dict[str, int]:
    rows = drafts.filter(status__in=OPEN_STATUSES).values_list("status").annotate(Count("pk"))
    return dict(rows.order_by())


def in_status(drafts: QuerySet[Draft], status: str) -> QuerySet[Draft]:
    """Open work has the longest wait first; released work, the newest. No status means open."""
    if status == Status.RELEASED:
        return drafts.filter(status=status).order_by("-created_at")
    return drafts.filter(status__in=[status] if status else OPEN_STATUSES).order_by("created_at")


def search(query: str) -> QuerySet[Draft]:
    found = matching(query, "summary_id")
    if _GIVEN_NAME.fullmatch(query):
        # The index knows the starts of words, and a Chinese name is one word, surname first.
        found |= Q(summary__patient_name__contains=query)
    return Draft.objects.filter(found).order_by("-summary_id")


def page_of(drafts: QuerySet[Draft], number: int) -> Page:
    start = (number - 1) * PAGE_SIZE
    drafts = drafts.select_related("summary", "owner", "job").defer("summary__text")
    rows = list(drafts[start : start + PAGE_SIZE + 1])
    return Page(rows[:PAGE_SIZE], number, len(rows) > PAGE_SIZE)
