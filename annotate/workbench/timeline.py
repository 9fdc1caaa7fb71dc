"""A sentence's history as people read it: a spell of typing is one entry, not one per autosave."""

from datetime import timedelta
from typing import NamedTuple

from language.flags import Flag
from translation.drafts import selectors
from translation.drafts.models import Cause, Override, Revision, Segment, Withholding

SAME_SPELL = timedelta(minutes=2)


class Entry(NamedTuple):
    event: Revision | Override | Withholding
    editing_ms: int = 0
    earlier: tuple[Revision, ...] = ()  # The spell's other autosaves, newest first.

    @property
    def kind(self) -> str:
        return type(self.event).__name__.lower()

    @property
    def seconds(self) -> int:
        return round(self.editing_ms / 1000)

    @property
    def flag(self) -> Flag | None:
        return Flag.from_stored(self.event.flag) if isinstance(self.event, Override) else None


def timeline_of(segment: Segment) -> list[Entry]:
    entries: list[Entry] = []
    for event in selectors.history_of(segment):
        if not isinstance(event, Revision):
            entries.append(Entry(event))
        elif entries and _continues(event, entries[-1]):
            later = entries.pop()
            total = later.editing_ms + event.editing_ms
            entries.append(Entry(later.event, total, (*later.earlier, event)))
        else:
            entries.append(Entry(event, event.editing_ms))
    return entries


def _continues(revision: Revision, entry: Entry) -> bool:
    later = entry.earlier[-1] if entry.earlier else entry.event
    return (
        isinstance(later, Revision)
        and later.cause == revision.cause == Cause.EDIT
        and (later.author_id, later.applied, later.segment_id)
        == (revision.author_id, revision.applied, revision.segment_id)
        and later.created_at - revision.created_at < SAME_SPELL
    )
