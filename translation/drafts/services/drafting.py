"""Asking for machine drafts, and storing them when they come."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit, jobs
from core.errors import ConflictError
from core.models import User
from core.roles import Permission
from language.flags import Flag, Severity
from language.i18n import gettext_noop
from translation.drafts import findings, selectors
from translation.drafts.models import Cause, Draft, Segment, Status
from translation.drafts.services import changes
from translation.pieces import Piece
from translation.pipeline.result import SentenceDraft

DRAFTING_JOB = "drafts.draft"
REDRAFTED = Flag(
    "drafted_again",
    Severity.WARNING,
    gettext_noop("Drafting again changed this sentence. Read it again."),
)


def request_drafts(draft: Draft, user: User | None) -> None:
    """Queue a job for the segments that await a draft. The caller saves `draft`."""
    draft.job = jobs.enqueue(DRAFTING_JOB, {"draft": draft.pk}, user=user, key=str(draft.pk))


@transaction.atomic
def draft_again(*, draft: Draft, user: User) -> None:
    """Draft with today's terms, patterns and model. An edited sentence only gains a suggestion."""
    user.require(Permission.EDIT_SUMMARIES)
    draft = changes.lock(draft.pk)
    if draft.is_released:
        raise ConflictError(_("This translation is released. Withdraw the release first."))
    segments = list(selectors.segments_of(draft))
    for segment in segments:
        segment.awaits_draft = True
    request_drafts(draft, user)
    changes.publish(draft, segments, ["awaits_draft"])
    audit.record(user, "summary.draft_again", draft.summary)


@transaction.atomic
def skip_drafting(*, draft: Draft, user: User) -> None:
    """Go on without the drafts that have not come, so that a failure never leaves it stuck."""
    user.require(Permission.EDIT_SUMMARIES)
    draft = changes.lock(draft.pk)
    if draft.job:
        jobs.cancel(draft.job)
    segments = list(selectors.segments_of(draft).filter(awaits_draft=True))
    for segment in segments:
        segment.awaits_draft = False
        findings.assess(segment)
    draft.job = None
    _open_for_review(draft, segments)
    audit.record(user, "summary.skip_drafting", draft.summary)


def store_drafts(draft_id: int, asked: Sequence[Segment], answers: Sequence[SentenceDraft]) -> None:
    """Store a batch of answers, in the job's transaction. Storing one twice adds nothing."""
    draft = changes.lock(draft_id)
    waiting = selectors.segments_of(draft).filter(awaits_draft=True)
    current = waiting.in_bulk([segment.pk for segment in asked])
    stored = []
    for old, answer in zip(asked, answers, strict=True):
        segment = current.get(old.pk)
        if segment and segment.source == old.source:
            _store(segment, answer)
            stored.append(segment)
    changes.publish(draft, stored)


def finish_drafting(draft_id: int) -> None:
    _open_for_review(changes.lock(draft_id))


def _open_for_review(draft: Draft, segments: Sequence[Segment] = ()) -> None:
    if draft.status == Status.DRAFTING:
        draft.status = Status.READY
    changes.publish(draft, segments)


def _store(segment: Segment, answer: SentenceDraft) -> None:
    translation = answer.translation
    engine_flags = list(translation.flags)
    if segment.target not in ("", answer.target) and segment.editor_id is None:
        engine_flags.append(REDRAFTED)
    revision = changes.add_revision(
        segment,
        Cause.MACHINE,
        answer.target,
        applied=segment.editor_id is None,
        engine=answer.engine,
        model=answer.model,
        pieces=[_stored_piece(piece) for piece in translation.pieces],
        alternatives=list(translation.alternatives),
        engine_flags=[flag.stored() for flag in engine_flags],
        flags=[flag.stored() for flag in answer.flags],
    )
    if revision.applied or segment.machine is None:
        segment.machine = revision
    segment.awaits_draft = False
    findings.assess(segment)


def _stored_piece(piece: Piece) -> dict[str, Any]:
    return {
        "text": piece.text,
        "origin": piece.origin.value,
        "source_span": (piece.slot.start, piece.slot.end) if piece.slot else piece.source_span,
        "is_slot": piece.slot is not None,
        "entry_id": piece.entry_id,
    }
