"""Taking a summary in for translation, and saying whose it is."""

import hashlib
import json
from collections.abc import Callable
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import ConflictError, InputError
from core.files import File
from core.models import User
from core.roles import Permission
from summaries.allergies import untold_allergies
from summaries.models import Summary
from summaries.services import add_from_upload, add_summary
from translation.drafts.models import Draft, Segment, Submission
from translation.drafts.scope import is_on_sheet
from translation.drafts.services import changes
from translation.drafts.services.details import allergy_block
from translation.drafts.services.drafting import request_drafts

MAX_KEY_LENGTH = 200


class Submitted(NamedTuple):
    draft: Draft
    is_new: bool


def submit_text(
    *,
    text: str,
    user: User,
    idempotency_key: str = "",
    assign: bool = True,
    full: bool = False,
    **patient: Any,
) -> Submitted:
    """Store a summary and queue its draft. `patient` holds what `add_summary` takes.

    With `assign` it goes to the sender's worklist; without, to the first clinician who edits it.
    Unless the `full` translation is asked for, one with orders is reviewed as a family sheet.
    """

    def add() -> list[Summary]:
        return [add_summary(text=text, user=user, **patient)]

    return _submit(add, [text, patient], user, idempotency_key, assign, full)[0]


def submit_file(
    *,
    file: File,
    user: User,
    idempotency_key: str = "",
    assign: bool = True,
    full: bool = False,
    **patient: Any,
) -> list[Submitted]:
    """The same for every summary of a file in any known format, or for none of them."""

    def add() -> list[Summary]:
        return add_from_upload(file=file, user=user, **patient)

    content = [hashlib.sha256(file.content).hexdigest(), patient]
    return _submit(add, content, user, idempotency_key, assign, full)


@transaction.atomic
def _submit(
    add: Callable[[], list[Summary]],
    content: list[Any],
    user: User,
    key: str,
    assign: bool,
    full: bool,
) -> list[Submitted]:
    submission = None
    if key:
        if len(key) > MAX_KEY_LENGTH or not key.isprintable():
            message = _("An idempotency key has at most %(limit)d printable characters.")
            raise InputError(message % {"limit": MAX_KEY_LENGTH})
        digest = hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode())
        # A twin request waits here, on the unique index, until the first has committed.
        submission, is_new = Submission.objects.get_or_create(
            user=user, key=key, defaults={"digest": digest.hexdigest()}
        )
        if submission.digest != digest.hexdigest():
            raise ConflictError(_("This idempotency key was already used for another summary."))
        if not is_new and (earlier := list(submission.drafts.order_by("pk"))):
            return [Submitted(draft, False) for draft in earlier]
    owner = user if assign and user.can(Permission.EDIT_SUMMARIES) else None
    submitted = [_open_draft(summary, user, owner, full) for summary in add()]
    if submission:
        submission.drafts.set(each.draft for each in submitted)
    return submitted


def _open_draft(summary: Summary, user: User, owner: User | None, full: bool) -> Submitted:
    draft, is_new = Draft.objects.get_or_create(summary=summary, defaults={"owner": owner})
    if is_new:
        segments = _segments_of(summary)
        for position, segment in enumerate(segments):
            segment.draft, segment.position = draft, position
        Segment.objects.bulk_create(segments)
        draft.is_full = full or not any(segment.is_order for segment in segments)
        request_drafts(draft, user)
        changes.publish(draft)
        audit.record(user, "summary.submit", summary, draft=draft.pk)
    return Submitted(draft, is_new)


def _segments_of(summary: Summary) -> list[Segment]:
    segments = []
    sections = list(summary.sections.prefetch_related("sentences"))
    keys = [section.key for section in sections]
    for index, section in enumerate(sections):
        rows = [Segment(section=section, sentence=each) for each in section.sentences.all()]
        for row, sentence in zip(rows, section.sentences.all(), strict=True):
            row.block = sentence.block
            row.on_sheet = is_on_sheet(sentence.block, index, keys, section.heading)
        if rows and section.english_title and not section.chinese_title:
            heading = Segment(section=section, source=section.english_title, is_heading=True)
            heading.on_sheet = any(row.on_sheet for row in rows)
            segments.append(heading)
        segments += rows
    if not segments:
        raise InputError(_("The summary has headings, but no text under them."))
    # The sheet prints only rows, so an allergy that was told elsewhere gets one.
    told = (each.block for each in segments if each.states_allergies)
    if untold := untold_allergies(summary.allergies, told):
        row = Segment(section=segments[0].section, on_sheet=True)
        row.block = allergy_block(untold)
        segments.insert(0, row)
    return segments


@transaction.atomic
def hand_over(*, draft: Draft, owner: User | None, user: User) -> None:
    """The owner is who is expected to do the work. Any clinician may still step in."""
    user.require(Permission.VIEW_SUMMARIES)
    if owner and not owner.can(Permission.EDIT_SUMMARIES):
        raise InputError(_("Choose a clinician."))
    draft = changes.lock(draft.pk)
    if draft.owner != owner:
        draft.owner = owner
        draft.save(update_fields=["owner"])
        audit.record(user, "summary.hand_over", draft.summary, to=owner.username if owner else "")
