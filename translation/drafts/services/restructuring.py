"""Mending, splitting and joining English sentences, without losing a correction."""

import re

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from core import audit
from core.errors import ConflictError, InputError
from core.models import User
from core.roles import Permission
from summaries.models import Sentence
from summaries.services import replace_sentences
from translation.drafts import selectors
from translation.drafts.models import Cause, Draft, Segment
from translation.drafts.services import changes
from translation.drafts.services.details import read_allergies_again
from translation.drafts.services.drafting import request_drafts

MAX_PARTS = 20
_CHINESE_SENTENCE = re.compile(r"[^。！？；]+[。！？；]*")


@transaction.atomic
def rewrite_english(*, segment: Segment, text: str, base: int, user: User) -> None:
    """Mend a sentence. Each further line of `text` becomes a sentence of its own."""
    user.require(Permission.EDIT_SUMMARIES)
    parts = [line.strip() for line in changes.checked_text(text).splitlines() if line.strip()]
    if not parts:
        raise InputError(_("The English cannot be empty. To leave a sentence out, withhold it."))
    if len(parts) > MAX_PARTS:
        raise InputError(_("Split a sentence into at most %(limit)d parts.") % {"limit": MAX_PARTS})
    draft, first = changes.lock_segment(segment, base)
    if parts == [first.source]:
        return
    sentences = _replace_in_summary([first], parts, user)
    draft.segments.filter(position__gt=first.position).update(
        position=F("position") + len(parts) - 1
    )

    cause = Cause.SPLIT if len(parts) > 1 else Cause.MEND
    corrections = _share_out(first.target, len(parts)) if first.editor_id else []
    segments = [first, *(_add_after(first, offset, user) for offset in range(1, len(parts)))]
    for index, (each, sentence) in enumerate(zip(segments, sentences, strict=True)):
        each.sentence = sentence
        correction = corrections[index] if index < len(corrections) else None
        each.editor_id = first.editor_id if correction is not None else None
        changes.rewrite_source(each, sentence.block, correction, cause, user)
    _finish(draft, segments, cause, user)


@transaction.atomic
def join_with_next(*, segment: Segment, base: int, user: User) -> None:
    user.require(Permission.EDIT_SUMMARIES)
    draft, first = changes.lock_segment(segment, base)
    second = selectors.next_in_section(first)
    if second is None:
        raise InputError(_("This is the last sentence of its section."))
    if first.withheld != second.withheld:
        raise InputError(_("One of the two sentences is withheld. Put it back first."))
    if first.on_sheet != second.on_sheet:
        raise InputError(_("Only one of the two sentences is on the family sheet."))
    source = changes.checked_text(f"{first.source} {second.source}")
    (sentence,) = _replace_in_summary([first, second], [source], user)
    first.sentence = sentence
    first.editor_id = first.editor_id or second.editor_id
    correction = _run_together(first.target, second.target) if first.editor_id else None
    changes.rewrite_source(first, sentence.block, correction, Cause.JOIN, user)
    second.joined_to, second.sentence = first, None
    second.absorbed.update(joined_to=first)
    _finish(draft, [first, second], Cause.JOIN, user)


def _replace_in_summary(segments: list[Segment], texts: list[str], user: User) -> list[Sentence]:
    sentences = [segment.sentence for segment in segments if segment.sentence]
    if len(sentences) < len(segments):
        raise ConflictError(_("A heading's English cannot be changed."))
    return replace_sentences(sentences=sentences, texts=texts, user=user)


def _share_out(chinese: str, parts: int) -> list[str]:
    """A corrected text goes sentence for sentence if it can, and else whole to the first part."""
    sentences = _CHINESE_SENTENCE.findall(chinese)
    return sentences if len(sentences) == parts > 1 and "".join(sentences) == chinese else [chinese]


def _run_together(first: str, second: str) -> str:
    """Two numbers must not fuse into a third."""
    return f"{first} {second}" if first[-1:].isascii() and first and second else first + second


def _add_after(first: Segment, offset: int, user: User) -> Segment:
    segment = Segment.objects.create(
        draft_id=first.draft_id,
        section_id=first.section_id,
        position=first.position + offset,
        on_sheet=first.on_sheet,
        withheld=first.withheld,
    )
    if first.withheld:
        reason = first.withholdings.latest("pk").reason
        segment.withholdings.create(withheld=True, reason=reason, user=user)
    return segment


def _finish(draft: Draft, segments: list[Segment], cause: Cause, user: User) -> None:
    request_drafts(draft, user)
    changes.publish_edit(draft, user, segments)
    if segments[0].states_allergies:
        read_allergies_again(draft, user)
    audit.record(user, f"summary.{cause}", draft.summary, segments=[each.pk for each in segments])
