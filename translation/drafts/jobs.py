"""The drafting jobs. Each commits batch by batch, so a second attempt goes on where one died."""

from collections.abc import Iterator
from itertools import groupby

from core.jobs import JobContext, Queue, register
from language.i18n import gettext_noop
from translation.catalogue.drafter import current_drafter
from translation.catalogue.engines.registry import BUILTIN, chosen_name
from translation.drafts import selectors
from translation.drafts.models import Draft, Segment
from translation.drafts.services import drafting, refresh_flags
from translation.pipeline.drafter import Drafter
from translation.pipeline.result import SentenceDraft

BATCH_SIZE = 12
MODEL_BATCH_SIZE = 3  # A model may take seconds for each, and a new summary waits behind them.


@register(drafting.DRAFTING_JOB, Queue.DRAFTS)
def draft_summary(context: JobContext) -> None:
    """With the built-in engine, which keeps nobody waiting."""
    draft = Draft.objects.filter(pk=context.params["draft"]).first()
    if draft is None:
        return
    waiting = list(
        selectors.segments_of(draft).filter(awaits_draft=True).select_related("sentence")
    )
    done = 0
    context.progress(done, len(waiting), gettext_noop("Drafting the Chinese…"))
    drafter, then_model = current_drafter(BUILTIN), chosen_name() != BUILTIN
    for batch in _batches(waiting):
        answers = _draft(drafter, draft, batch)
        with context.step():
            drafting.store_drafts(draft.pk, batch, answers, then_model=then_model)
        done += len(batch)
        context.progress(done, len(waiting), gettext_noop("Drafting the Chinese…"))
    refresh_flags(draft=draft, each_sentence=False)
    with context.finishing() as result:
        drafting.finish_drafting(draft.pk)
        result["sentences"] = done


@register(drafting.MODEL_JOB, Queue.DRAFTS)
def draft_by_model(context: JobContext) -> None:
    """One batch with the chosen engine, and then to the back of the queue, behind new summaries."""
    draft = Draft.objects.filter(pk=context.params["draft"]).first()
    if draft is None:
        return
    waiting = selectors.segments_of(draft).filter(awaits_model=True, awaits_draft=False)
    in_turn = waiting.select_related("sentence").order_by("-on_sheet", "position")
    batch = next(_batches(list(in_turn[:MODEL_BATCH_SIZE])), None)
    if batch is None:
        return
    try:
        answers = _draft(current_drafter(), draft, batch)
    except Exception:
        drafting.give_up_on_model(draft.pk)
        raise
    with context.step():
        drafting.store_model_drafts(draft.pk, batch, answers)
    refresh_flags(draft=draft, each_sentence=False)
    with context.finishing():
        drafting.request_model_drafts(draft)


def _draft(drafter: Drafter, draft: Draft, batch: list[Segment]) -> list[SentenceDraft]:
    # The reader's block, since a segment's kind is what the last draft made of it.
    blocks = [(segment.sentence or segment).block for segment in batch]
    return drafter.draft_blocks(blocks, batch[0].section.key, context=draft.summary.text)


def _batches(segments: list[Segment]) -> Iterator[list[Segment]]:
    for _section, members in groupby(segments, key=lambda segment: segment.section_id):
        section = list(members)
        for start in range(0, len(section), BATCH_SIZE):
            yield section[start : start + BATCH_SIZE]
