"""Reading translations: as they stand, and as they were released."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Prefetch, Q, QuerySet

from language.flags import Flag
from summaries.blocks import Kind
from translation.drafts import findings
from translation.drafts.models import (
    Cause,
    Draft,
    Override,
    Release,
    ReleasedSentence,
    Revision,
    Segment,
    Withholding,
)
from translation.drafts.scope import SHEET_SECTIONS
from translation.orders import Medicine


class ReleasedPair(NamedTuple):
    """A sentence that a clinician released, and how it came to be."""

    id: int
    release_id: int
    summary_id: int
    section: str
    en: str
    zh: str
    draft: str  # The machine's, or empty if it never made one.
    engine: str
    model: str
    pieces: list[dict[str, Any]]  # The draft's: text, origin, source_span, is_slot, entry_id.
    draft_flags: list[Flag]
    flags: list[Flag]  # Those that stood at release. Each error among them was overridden.
    override_reasons: list[str]
    editor_id: int | None  # None if nobody touched the draft.
    reviewer_id: int
    editing_ms: int
    released_at: datetime
    identifiers: tuple[str, ...]  # The patient's name and chart number.
    kind: str = Kind.SENTENCE
    confidence: float | None = None  # The draft's.


def segments_of(draft: Draft) -> QuerySet[Segment]:
    overrides = Prefetch("overrides", Override.objects.select_related("user"))
    segments = Segment.objects.filter(draft=draft, joined_to=None)
    return segments.select_related("machine", "section", "editor").prefetch_related(overrides)


def is_movable(segment: Segment) -> bool:
    """Whether it may be put on the sheet or taken off. The sheet's own sections are withheld."""
    block = segment.block
    is_text = block.kind != Kind.FIELD and not (block.cells or segment.is_heading)
    return is_text and block.ticked is not False and segment.section.key not in SHEET_SECTIONS


def latest_medicines(segment: Segment) -> list[Medicine]:
    """Its fields, or those that it last had before it was reworded by hand."""
    earlier = segment.revisions.filter(source=segment.source, applied=True).reverse()
    stored = next((each.medicines for each in earlier if each.medicines), segment.medicines)
    return [Medicine.from_stored(row) for row in stored]


def next_in_section(segment: Segment) -> Segment | None:
    later = Segment.objects.filter(section=segment.section_id, position__gt=segment.position)
    return later.filter(joined_to=None).first()


def history_of(segment: Segment) -> list[Revision | Override | Withholding]:
    """Everything done to a sentence and to those joined to it, newest first."""
    ids = Segment.objects.filter(Q(pk=segment.pk) | Q(joined_to=segment)).values("pk")
    events: list[Revision | Override | Withholding] = [
        *Revision.objects.filter(segment__in=ids).select_related("author"),
        *Override.objects.filter(segment__in=ids).select_related("user"),
        *Withholding.objects.filter(segment__in=ids).select_related("user"),
    ]
    return sorted(events, key=lambda event: (event.created_at, event.pk), reverse=True)


def machine_drafts(segment: Segment) -> list[Revision]:
    """Of its English as it stands, newest first."""
    return list(segment.revisions.filter(cause=Cause.MACHINE, source=segment.source).reverse())


def current_release(draft: Draft) -> Release | None:
    """The release in force. Only its sentences that are not withheld may reach a patient."""
    return draft.releases.filter(withdrawn_at=None).first()


def sentences_as_they_stand(draft: Draft) -> list[ReleasedSentence]:
    """What a release would freeze now, unsaved. An unusual heading becomes its section's title.

    What the clinician is not asked to review counts as withheld, so no copy can print it.
    """
    segments = list(segments_of(draft))
    titles = {
        each.section_id: each.target for each in segments if each.is_heading and draft.covers(each)
    }
    return [
        ReleasedSentence(
            segment=segment,
            position=segment.position,
            section_number=segment.section.position,
            section_key=segment.section.key,
            english_title=segment.section.english_title,
            chinese_title=titles.get(segment.section_id, segment.section.chinese_title),
            starts_line=segment.starts_line,
            source=segment.source,
            target=segment.target,
            kind=segment.kind,
            layout=segment.layout,
            medicines=segment.medicines,
            on_sheet=segment.on_sheet,
            withheld=segment.withheld or not draft.covers(segment),
            machine=segment.machine,
            editor=segment.editor,
            flags=[flag.stored() for flag in segment.flags],
            override_reasons=[it.reason for it in findings.overrides_in_force(segment).values()],
        )
        for segment in segments
        if not segment.is_heading
    ]


def released_pairs(
    *, since: datetime | None = None, release_ids: list[int] | None = None
) -> Iterator[ReleasedPair]:
    """The sentences of the releases in force, oldest first. Nobody vouched for withheld ones."""
    rows = ReleasedSentence.objects.filter(release__withdrawn_at=None, withheld=False)
    if since is not None:
        rows = rows.filter(release__released_at__gte=since)
    if release_ids is not None:
        rows = rows.filter(release__in=release_ids)
    rows = rows.select_related("release__draft", "machine").order_by("release_id", "position")
    for row in rows.iterator(chunk_size=2000):
        release, machine = row.release, row.machine or Revision()
        yield ReleasedPair(
            id=row.pk,
            release_id=release.pk,
            summary_id=release.draft.summary_id,
            section=row.section_key,
            en=row.source,
            zh=row.target,
            draft=machine.target,
            engine=machine.engine,
            model=machine.model,
            pieces=machine.pieces,
            draft_flags=[Flag.from_stored(flag) for flag in machine.flags],
            flags=[Flag.from_stored(flag) for flag in row.flags],
            override_reasons=row.override_reasons,
            editor_id=row.editor_id,
            reviewer_id=release.released_by_id,
            editing_ms=row.editing_ms,
            released_at=release.released_at,
            identifiers=tuple(filter(None, [release.patient_name, release.chart_number])),
            kind=row.kind,
            confidence=machine.confidence,
        )
