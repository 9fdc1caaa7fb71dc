"""A few fictional summaries in different states, for `medsum demo`. The drafts are real."""

import json
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from core import jobs
from core.models import User
from summaries.samples import sample_summaries
from translation.drafts import selectors, services
from translation.drafts.models import Draft

DEMO_SUMMARIES = Path(__file__).parent / "demo_summaries.json"
OTHER_LAYOUTS = ("copd", "cesarean", "diabetes")


def open_demo_summaries(*, clinician: User) -> list[Draft]:
    """Safe to repeat: a summary that is already there is left as its users left it."""
    drafts = []
    for case in json.loads(DEMO_SUMMARIES.read_text(encoding="utf-8")):
        draft, is_new = services.submit_text(
            text="\n".join(case["text"]),
            user=clinician,
            idempotency_key=f"demo-{case['chart_number']}",
            assign=case["assigned"],
            full=case["full"],
            patient_name=case["patient_name"],
            chart_number=case["chart_number"],
        )
        if is_new and draft.job:
            jobs.finish_here(draft.job)
            received = timezone.now() - timedelta(hours=case["hours_ago"])
            Draft.objects.filter(pk=draft.pk).update(created_at=received)
            _review(draft, case["corrections"], case["released"], clinician)
        drafts.append(draft)
    for subject in OTHER_LAYOUTS:
        draft, is_new = services.submit_text(
            text=sample_summaries()[subject],
            user=clinician,
            idempotency_key=f"demo-{subject}",
            assign=False,
        )
        if is_new and draft.job:
            jobs.finish_here(draft.job)
        drafts.append(draft)
    return drafts


def _review(draft: Draft, corrections: dict[str, str], release: bool, clinician: User) -> None:
    """The corrections are model-written. One is a slip on purpose, for the checks to catch."""
    for segment in selectors.segments_of(draft).filter(source__in=corrections):
        text = corrections[segment.source]
        services.save_text(segment=segment, text=text, base=segment.version, user=clinician)
    services.refresh_flags(draft=draft, each_sentence=True)
    draft.refresh_from_db()
    if release and not draft.error_count:
        services.release(draft=draft, version=draft.version, user=clinician)
