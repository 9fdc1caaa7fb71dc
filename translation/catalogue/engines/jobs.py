import time
from dataclasses import replace
from typing import Any

from django.utils.translation import override

from core.jobs import JobContext, Queue, register
from language.i18n import gettext_noop
from translation.catalogue.drafter import current_drafter
from translation.catalogue.engines import getting, registry
from translation.catalogue.engines.models import Comparison
from translation.catalogue.engines.services import COMPARISON_JOB, HEALTH_JOB, TRIAL_JOB
from translation.pipeline import scoring
from translation.pipeline.result import SentenceDraft, fallback_count

_BATCH_SIZE = 16


@register(HEALTH_JOB, Queue.DRAFTS)
@register(TRIAL_JOB, Queue.MINING)
def check_health(context: JobContext) -> dict[str, Any]:
    with override(context.params["language"]):
        health = registry.get_engine(context.job.key).health()
    registry.stop_unused_model()
    return health._asdict()


@register(getting.GET_MODEL_JOB, Queue.MINING)
def get_model(context: JobContext) -> None:
    with override(context.params["language"]):
        tried = getting.get_and_try(context.params["wanted"], context.progress)
        with context.finishing():
            getting.keep(tried=tried, user=context.job.created_by)


@register(COMPARISON_JOB, Queue.MINING)
def compare(context: JobContext) -> None:
    comparison = Comparison.objects.filter(job=context.job).first()
    if comparison is None:
        return
    english, references = zip(*comparison.pairs, strict=True)
    total = len(english) * len(comparison.engines)
    scores, stored = [], []
    with override(context.params["language"]):
        for number, name in enumerate(comparison.engines):
            # The memory may hold the references, and would hide the differences.
            drafter = replace(current_drafter(name), memory=None)
            drafter.engine.health()  # Loads the model, so that loading is not timed.
            drafts: list[SentenceDraft] = []
            started = time.perf_counter()
            for first in range(0, len(english), _BATCH_SIZE):
                context.progress(number * len(english) + first, total, gettext_noop("Translating…"))
                drafts += drafter.draft(english[first : first + _BATCH_SIZE], alone=True)
            seconds = time.perf_counter() - started
            targets = [draft.target for draft in drafts]
            scores.append(
                {
                    "model": drafter.engine.model,
                    "chrf": scoring.chrf(targets, references),
                    "edit_rate": scoring.edit_rate(targets, references),
                    "terms_right": scoring.terms_right(drafts, references),
                    "errors": scoring.error_count(drafts),
                    "fallbacks": fallback_count(drafts),
                    "speed": len(drafts) / seconds,
                }
            )
            stored.append(
                [
                    {"text": draft.target, "flags": [flag.stored() for flag in draft.flags]}
                    for draft in drafts
                ]
            )
    registry.stop_unused_model()
    with context.finishing():
        Comparison.objects.filter(pk=comparison.pk).update(scores=scores, drafts=stored)
