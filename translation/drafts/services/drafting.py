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
from translation.catalogue.engines.registry import BUILTIN
from translation.drafts import findings, selectors
from translation.drafts.models import Cause, Draft, Segment, Status
from translation.drafts.services import changes
from translation.pieces import Piece
from translation.pipeline.result import SentenceDraft, fallback_count

DRAFTING_JOB = "drafts.draft"
MODEL_JOB = "drafts.draft_by_model"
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
    """Draft with today's terms, patterns and model. One that was read only gains a suggestion."""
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


def store_drafts(
    draft_id: int, asked: Sequence[Segment], answers: Sequence[SentenceDraft], *, then_model: bool
) -> None:
    """Store a batch of answers, in the job's transaction. Storing one twice adds nothing.

    With `then_model`, what the built-in engine wrote is to be drafted by the chosen engine too.
    """
    draft = changes.lock(draft_id)
    answered = _still_waiting(draft, asked, answers, awaits_draft=True)
    for segment, answer in answered:
        is_changed = segment.target not in ("", answer.target) and not segment.is_touched
        _store(segment, answer, [REDRAFTED] if is_changed else [])
        segment.awaits_draft = False
        segment.awaits_model = then_model and answer.engine == BUILTIN and not segment.is_touched
    if answered:
        changes.publish(draft, [segment for segment, _answer in answered])


def store_model_drafts(
    draft_id: int, asked: Sequence[Segment], answers: Sequence[SentenceDraft]
) -> None:
    """The same for the chosen engine's. They replace only what nobody has edited or confirmed."""
    draft = changes.lock(draft_id)
    if draft.is_released:
        return
    answered = _still_waiting(draft, asked, answers, awaits_draft=False)
    is_content = False
    for segment, answer in answered:
        segment.awaits_model = False
        shown = segment.target, segment.flags
        is_news = answer.engine != BUILTIN or answer.translation.refused or fallback_count([answer])
        is_worse = segment.target and findings.without_chinese(answer.flags)
        if is_news and not is_worse:
            _store(segment, answer, [])
        is_content |= (segment.target, segment.flags) != shown
    if answered:
        changes.publish(draft, [segment for segment, _answer in answered], is_content=is_content)


def _still_waiting(
    draft: Draft, asked: Sequence[Segment], answers: Sequence[SentenceDraft], *, awaits_draft: bool
) -> list[tuple[Segment, SentenceDraft]]:
    waiting = selectors.segments_of(draft).filter(awaits_draft=awaits_draft)
    current = waiting.in_bulk([segment.pk for segment in asked])
    return [
        (current[old.pk], answer)
        for old, answer in zip(asked, answers, strict=True)
        if old.pk in current and current[old.pk].source == old.source
    ]


def finish_drafting(draft_id: int) -> None:
    draft = changes.lock(draft_id)
    if draft.status == Status.DRAFTING:
        _open_for_review(draft)
    request_model_drafts(draft)


def request_model_drafts(draft: Draft) -> None:
    if selectors.segments_of(draft).filter(awaits_model=True).exists():
        jobs.enqueue(MODEL_JOB, {"draft": draft.pk}, key=str(draft.pk))


@transaction.atomic
def give_up_on_model(draft_id: int) -> None:
    draft = changes.lock(draft_id)
    segments = list(selectors.segments_of(draft).filter(awaits_model=True))
    for segment in segments:
        segment.awaits_model = False
    changes.publish(draft, segments, ["awaits_model"], is_content=False)


def _open_for_review(draft: Draft, segments: Sequence[Segment] = ()) -> None:
    if draft.status == Status.DRAFTING:
        draft.status = Status.READY
    changes.publish(draft, segments)


def _store(segment: Segment, answer: SentenceDraft, remarks: list[Flag]) -> None:
    translation = answer.translation
    revision = changes.add_revision(
        segment,
        Cause.MACHINE,
        answer.target,
        applied=not segment.is_touched,
        medicines=[medicine.stored() for medicine in answer.medicines],
        engine=answer.engine,
        model=answer.model,
        confidence=answer.confidence,
        must_read=answer.must_read,
        pieces=[_stored_piece(piece) for piece in translation.pieces],
        alternatives=list(translation.alternatives),
        refused=[{"text": text, "fault": fault.stored()} for text, fault in translation.refused],
        engine_flags=[flag.stored() for flag in [*translation.flags, *remarks]],
        flags=[flag.stored() for flag in answer.flags],
    )
    if revision.applied or segment.machine is None:
        segment.machine, segment.kind = revision, answer.kind
    if revision.applied and (hopeless := findings.without_chinese(answer.flags)):
        segment.target, segment.medicines = "", []
        findings.set_flags(segment, hopeless)
    elif revision.applied and not segment.readings:
        findings.set_flags(segment, [*answer.flags, *remarks])  # The drafter has just checked it.
    else:
        findings.assess(segment)


def _stored_piece(piece: Piece) -> dict[str, Any]:
    return {
        "text": piece.text,
        "origin": piece.origin.value,
        "source_span": (piece.slot.start, piece.slot.end) if piece.slot else piece.source_span,
        "is_slot": piece.slot is not None,
        "entry_id": piece.entry_id,
    }
