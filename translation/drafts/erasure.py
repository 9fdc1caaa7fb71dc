"""Erasure's part in translations. Segments, revisions and releases go with their summary."""

from collections.abc import Iterable, Sequence

from django.db.models import F

from core import jobs
from summaries.erasure.parts import Erasing, deletions, sweeps, translations, where
from translation.drafts.models import Cause, Draft, Release, Revision, Submission


@translations.add
def typed_chinese(summary_ids: Sequence[int]) -> Iterable[tuple[int, str]]:
    edits = Revision.objects.filter(segment__draft__summary__in=summary_ids)
    return edits.exclude(cause=Cause.MACHINE).values_list("segment__draft__summary_id", "target")


@sweeps.add
def sweep_misfiled_releases(erasing: Erasing) -> None:
    """A summary that was released under this patient's name, and then given to the right one."""
    misfiled = Release.objects.exclude(withdrawn_at=None).exclude(
        patient_name=F("draft__summary__patient_name"),
        chart_number=F("draft__summary__chart_number"),
    )
    for releases in where(misfiled, erasing.traces.names, "patient_name", "chart_number"):
        releases.update(patient_name="", chart_number="")


@deletions.add
def stop_drafting(summary_ids: Sequence[int]) -> None:
    drafts = Draft.objects.filter(summary__in=summary_ids)
    for draft in drafts.exclude(job=None).select_related("job"):
        if draft.job:
            jobs.cancel(draft.job)
    # The sender chose the key, and may have made it of the chart number.
    Submission.objects.filter(drafts__in=drafts).delete()
