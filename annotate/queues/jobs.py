"""Both jobs save each batch as it is done, so a stopped one loses none."""

import math
import time

from django.conf import settings

from annotate.queues import outbound, pretranslation
from annotate.queues.filling import ENGINE_JOB
from annotate.queues.google import GoogleTranslator, batches
from annotate.queues.models import GOOGLE
from annotate.queues.pretranslation import Draft, usable_draft
from core import audit
from core.jobs import JobContext, Queue, register
from language.i18n import gettext_noop
from patterns.selectors import current_patterns
from terminology.selectors import current_tagger
from translation.catalogue.engines.registry import get_engine
from translation.catalogue.live import builtin_engine
from translation.pipeline.drafter import Drafter

_ENGINE_BATCH = 50
_FRONT = 500


@register(ENGINE_JOB, Queue.MINING)
def pretranslate(context: JobContext) -> None:
    due = pretranslation.due_for_engine(anew=context.params.get("anew", False))
    only_front = context.params.get("front", False)
    items = pretranslation.front(_FRONT) if only_front else list(due.all())
    for done in range(0, len(items), _ENGINE_BATCH):
        context.progress(done, len(items), gettext_noop("Drafting patterns on site"))
        batch, tagger = items[done : done + _ENGINE_BATCH], current_tagger()
        pretranslation.note_present_drafts(builtin_engine(), tagger.lexicon, batch)
        drafter = Drafter(tagger, get_engine(context.params["engine"]), current_patterns())
        drafts = pretranslation.engine_drafts(drafter, batch)
        with context.step():
            pretranslation.save_drafts(due, drafts)
            pretranslation.save_present_drafts(batch)


@register(outbound.GOOGLE_JOB, Queue.MINING)
def ask_google(context: JobContext) -> None:
    items = {item.prose: item for item in outbound.cleared()}
    done = 0

    def wait(seconds: float) -> None:
        """In short naps, so that a cancelled job stops."""
        for _nap in range(math.ceil(seconds)):
            context.progress(done, len(items), gettext_noop("Waiting to ask Google again"))
            time.sleep(seconds / math.ceil(seconds))

    google = GoogleTranslator(
        url=settings.MEDSUM_GOOGLE_URL, api_key=outbound.google_key(), sleep=wait
    )
    for texts in batches(list(items)):
        context.progress(done, len(items), gettext_noop("Asking Google"))
        with context.step():
            audit.record(
                context.job.created_by, "queue.send_to_google", context.job, count=len(texts)
            )
        drafts = {
            items[text].pk: Draft(usable_draft(items[text].key, chinese), GOOGLE)
            for text, chinese in zip(texts, google.translate(texts), strict=True)
        }
        with context.step():
            pretranslation.save_drafts(outbound.cleared(), drafts)
            # What is still cleared got a blank answer, and is not sent again.
            outbound.cleared().filter(pk__in=drafts).update(may_leave=False)
        done += len(texts)
