"""Releases summaries through the real pipeline, workbench services and learning jobs."""

from django.test import TestCase

from translation.catalogue.drafter import current_drafter
from translation.drafts import findings, selectors, services


def running_jobs():
    return TestCase.captureOnCommitCallbacks(execute=True)


def release(user, edits, patient="王小明"):
    draft = edit(user, edits, patient)
    release_draft(user, draft)
    return draft


def edit(user, edits, patient="王小明"):
    """`edits` maps each sentence to its released Chinese, or to None to keep the draft."""
    with running_jobs():
        text = "Course and Treatment:\n" + "\n\n".join(edits)
        draft = services.submit_text(text=text, user=user, patient_name=patient, full=True).draft
    for segment in list(selectors.segments_of(draft)):
        if chinese := edits[segment.source]:
            services.save_text(segment=segment, text=chinese, base=segment.version, user=user)
    for segment in selectors.segments_of(draft):
        if keys := findings.open_errors(segment):
            services.override_errors(segment=segment, finding_keys=keys, reason="Seen", user=user)
    draft.refresh_from_db()
    return draft


def release_draft(user, draft):
    with running_jobs():
        frozen = services.release(draft=draft, version=draft.version, user=user)
    draft.refresh_from_db()
    return frozen


def draft_of(english):
    return current_drafter().draft([english])[0]
