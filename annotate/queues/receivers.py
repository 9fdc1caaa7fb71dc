"""Connects what happens in the apps above to the queues."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from annotate.queues import filling, inspection
from annotate.queues.doubt import doubts_of, own_drafts
from annotate.queues.examples import safety_check
from core.models import User
from language.standing import Standing
from patterns import vetting
from patterns.extension import provide_drafts
from patterns.mining.gain import provide_judge
from patterns.mining.models import Run
from patterns.mining.signals import run_finished
from patterns.models import Proposal
from patterns.signals import pattern_proposed, patterns_changing
from patterns.store import Change


@receiver(run_finished)
def on_run_finished(run: Run, **kwargs: Any) -> None:
    filling.fill_queues(run=run)


@receiver(pattern_proposed)
def on_pattern_proposed(proposal: Proposal, **kwargs: Any) -> None:
    filling.queue_proposal(proposal)


@receiver(patterns_changing)
def on_patterns_changing(changes: Sequence[Change], user: User | None, **kwargs: Any) -> None:
    filling.follow_patterns(changes)
    inspection.judge_waiting(
        {c.key: c.chinese for c in changes if c.standing == Standing.APPROVED}, user
    )


vetting.register(safety_check)
provide_judge(doubts_of)
provide_drafts(own_drafts)
