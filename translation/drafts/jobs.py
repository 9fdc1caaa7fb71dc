"""The drafting job. It commits batch by batch, so a second attempt goes on where the first died."""

from collections.abc import Iterator
from itertools import groupby

from core.jobs import JobContext, Queue, register
from language.i18n import gettext_noop
from translation.catalogue.drafter import current_drafter
from translation.drafts import selectors
from translation.drafts.models import Draft, Segment
from translation.drafts.services import drafting, refresh_flags

BATCH_SIZE = 12


@register(drafting.DRAFTING_JOB, Queue.DRAFTS)
def draft_summary(context: JobContext) -> None:
    draft = Draft.objects.filter(pk=context.params["draft"]).first()
    if draft is None:
        return
    waiting = list(selectors.segments_of(draft).filter(awaits_draft=True))
    done = 0
    context.progress(done, len(waiting), gettext_noop("Drafting the Chinese…"))
    drafter = current_drafter()
    for batch in _batches(waiting):
        sentences = [segment.source for segment in batch]
        answers = drafter.draft(sentences, batch[0].section.key, context=draft.summary.text)
        with context.step():
            drafting.store_drafts(draft.pk, batch, answers)
        done += len(batch)
        context.progress(done, len(waiting), gettext_noop("Drafting the Chinese…"))
    refresh_flags(draft=draft, each_sentence=False)
    with context.finishing() as result:
        drafting.finish_drafting(draft.pk)
        result["sentences"] = done


def _batches(segments: list[Segment]) -> Iterator[list[Segment]]:
    for _section, members in groupby(segments, key=lambda segment: segment.section_id):
        section = list(members)
        for start in range(0, len(section), BATCH_SIZE):
            yield section[start : start + BATCH_SIZE]
