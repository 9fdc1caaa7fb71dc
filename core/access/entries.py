"""Audit events as people read them: actions in words, and summaries by their numbers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.urls import reverse

from core.access.labels import ERASURES, SUBJECT_LABELS, action_label
from core.access.numbers import CORPUS_PREFIX, summary_numbers
from core.models import AuditEvent, AuditMention, User

# What tells summaries apart for the program. People would take an id for a number.
_UNSHOWN_DETAILS = ("draft", "found", "summaries", "stored_at")
_IDS_PER_QUERY = 900


class SummaryLink(NamedTuple):
    id: int
    number: str
    is_erased: bool

    @property
    def url(self) -> str:
        if self.number.startswith(CORPUS_PREFIX):
            return reverse("summaries:summary", args=[self.id])
        return reverse("workbench:editor", args=[self.number])


class Entry(NamedTuple):
    event: AuditEvent
    person: str
    summary: SummaryLink | None
    mentions: list[SummaryLink]

    @property
    def action(self) -> str:
        return action_label(self.event.action)

    @property
    def subject(self) -> str:
        kind = self.event.subject_type
        return str(SUBJECT_LABELS.get(kind, kind))

    @property
    def details(self) -> dict[str, Any]:
        details = self.event.details.items()
        return {name: value for name, value in details if name not in _UNSHOWN_DETAILS}


def entries_of(events: Sequence[AuditEvent]) -> list[Entry]:
    mentioned = defaultdict(list)
    mentions = AuditMention.objects.filter(event__in=events).order_by("pk")
    for event_id, summary_id in mentions.values_list("event_id", "summary_id"):
        mentioned[event_id].append(summary_id)
    subjects = {e.pk: int(e.subject_id) for e in events if e.subject_type == "summary"}
    links = _links({*subjects.values(), *(pk for ids in mentioned.values() for pk in ids)})
    actors = User.objects.filter(username__in={event.actor for event in events})
    names = dict(actors.values_list("username", "full_name"))
    return [
        Entry(
            event,
            names.get(event.actor, ""),
            links.get(subjects.get(event.pk, 0)),
            [links[pk] for pk in mentioned[event.pk]],
        )
        for event in events
    ]


def _links(summary_ids: set[int]) -> dict[int, SummaryLink]:
    erased: set[int] = set()
    ids = list(summary_ids)
    for start in range(0, len(ids), _IDS_PER_QUERY):
        batch = ids[start : start + _IDS_PER_QUERY]
        alone = AuditEvent.objects.filter(
            subject_type="summary", subject_id__in=map(str, batch), action__in=ERASURES
        )
        together = AuditMention.objects.filter(summary_id__in=batch, event__action__in=ERASURES)
        erased.update(map(int, alone.values_list("subject_id", flat=True)))
        erased.update(together.values_list("summary_id", flat=True))
    return {
        pk: SummaryLink(pk, number, pk in erased) for pk, number in summary_numbers(ids).items()
    }
