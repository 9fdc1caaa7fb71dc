"""Correcting the patient's details, and keeping the rows that state them in step."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from core.errors import InputError
from core.models import User
from core.roles import Permission
from summaries.allergies import stated_allergies
from summaries.blocks import Block
from summaries.fields import FIELDS, field_block
from summaries.services import set_patient
from translation.drafts import selectors
from translation.drafts.models import Cause, Draft, Segment
from translation.drafts.scope import ALLERGIES
from translation.drafts.services import changes
from translation.drafts.services.drafting import request_drafts
from translation.drafts.services.editing import refresh_flags

_FIELD_OF = {"patient_name": "name"}  # The other details have their field's name.


def allergy_block(allergies: Sequence[str]) -> Block:
    return field_block(ALLERGIES, FIELDS[ALLERGIES].english, "; ".join(allergies) or "None known")


@transaction.atomic
def correct_patient(*, draft: Draft, user: User, **details: Any) -> None:
    """`details` are any that `set_patient` takes."""
    user.require(Permission.EDIT_SUMMARIES)
    draft = changes.lock(draft.pk)
    summary = draft.summary
    changed = {name: value for name, value in details.items() if value != getattr(summary, name)}
    if not changed:
        return
    identity = {"patient_name": summary.patient_name, "chart_number": summary.chart_number}
    set_patient(summary=summary, user=user, **identity | changed)
    if (
        summary.admitted_on
        and summary.discharged_on
        and summary.admitted_on > summary.discharged_on
    ):
        raise InputError(_("The discharge cannot be before the admission."))
    segments = list(selectors.segments_of(draft))
    rewritten = _state_allergies(draft, segments, user) if ALLERGIES in changed else []
    for name in changed.keys() - {ALLERGIES}:
        value, key = getattr(summary, name) or "", _FIELD_OF.get(name, name)
        text = f"{value:%Y/%m/%d}" if isinstance(value, date) else value
        # A later field of that name may be somebody else's, and is then flagged as such.
        if row := next((each for each in segments if each.block.field == key), None):
            _rewrite(row, field_block(key, row.block.cells[0], text), user)
            rewritten.append(row)
    if rewritten:
        request_drafts(draft, user)
    changes.publish_edit(draft, user, rewritten)
    changes.publish(draft)
    refresh_flags(draft=draft, each_sentence=False)


def _state_allergies(draft: Draft, segments: list[Segment], user: User) -> list[Segment]:
    """One row takes the place of all that stated the old list."""
    rows = [each for each in segments if each.states_allergies and not each.is_heading]
    if not rows:
        draft.segments.update(position=F("position") + 1)
        for segment in segments:
            segment.position += 1
        rows = [draft.segments.create(section=segments[0].section, position=0, on_sheet=True)]
    first, *others = rows
    _rewrite(first, allergy_block(draft.summary.allergies), user)
    for other in others:
        other.joined_to, other.sentence = first, None
        other.absorbed.update(joined_to=first)
    return rows


def _rewrite(segment: Segment, block: Block, user: User) -> None:
    segment.sentence, segment.editor = None, None
    changes.rewrite_source(segment, block, None, Cause.MEND, user)


def read_allergies_again(draft: Draft, user: User) -> None:
    """After a row that states them was mended."""
    blocks = [each.block for each in selectors.segments_of(draft) if each.states_allergies]
    summary = draft.summary
    set_patient(
        summary=summary,
        patient_name=summary.patient_name,
        chart_number=summary.chart_number,
        allergies=stated_allergies(blocks),
        user=user,
    )
