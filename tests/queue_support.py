"""Small mining runs, written down rather than mined, for tests of the queues."""

import numpy as np
from django.db import transaction

from annotate.queues import decisions
from annotate.queues.models import QueueItem
from core.models import Job
from patterns import notation
from patterns.mining.algorithms.shared_words import holders
from patterns.mining.models import MinedPattern, Run, SharedWords
from patterns.mining.signals import run_finished
from summaries.models import Sentence
from summaries.services import add_summary
from terminology.services import save_term

TERMS = [
    ("Port-A implantation", "SURGERY", "人工血管置放術"),
    ("fever", "DIAGNOSIS", "發燒"),
    ("cough", "DIAGNOSIS", "咳嗽"),
    ("Stable", "DRUG", ""),
]


def finish_run(*keys, text="", drafts=None, summary_count=5, **patient):
    """A run that queues these keys in one cluster, with the sentences of `text` as samples."""
    sample_ids = []
    if text:
        for english, slot_class, chinese in TERMS:
            save_term(english=english, slot_class=slot_class, chinese=chinese, user=None)
        summary = add_summary(text=text, user=None, **patient)
        sample_ids = [row.pk for row in Sentence.objects.filter(section__summary=summary)]
    with transaction.atomic():
        run = Run.objects.create(status=Run.Status.DONE, min_count=1, parser="none")
        MinedPattern.objects.bulk_create(
            MinedPattern(
                run=run,
                key=key,
                order=len(key.split()),
                is_class=notation.has_class(key.split()),
                count=100 + len(keys) - position,
                summary_count=summary_count,
                sample_ids=sample_ids,
                cluster=1,
                position=position,
            )
            for position, key in enumerate(keys, 1)
        )
        words = np.unique(holders([(0, text)])[:, 0]).astype("<i8")  # As if others had them too.
        SharedWords.objects.create(run=run, hashes=words.tobytes())
        run_finished.send(Run, run=run)
        Job.objects.all().delete()  # The drafts are given, so no model is needed.
    for key, draft in (drafts or {}).items():
        QueueItem.objects.filter(key=key).update(draft=draft, draft_source="builtin")
    return run


def item(key):
    return QueueItem.objects.get(key=key)


def answer(user, key, chinese="", outcome="translated", **more):
    given = decisions.Answer(outcome, chinese, **more)
    return decisions.decide(item_id=item(key).pk, answer=given, user=user)
