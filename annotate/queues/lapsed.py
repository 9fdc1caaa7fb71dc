"""A proposal that was learned from corrections goes when its wording does."""

from contextlib import suppress

from annotate.queues.filling import ENGINE_JOB, TRANSLATED
from annotate.queues.models import PROPOSAL, QueueItem
from annotate.queues.pretranslation import BUILTIN
from core import jobs
from core.errors import InputError
from patterns import notation, store
from patterns.mining.selectors import latest_run
from patterns.models import BilingualPattern, Proposal
from translation.learning.selectors import recurring_corrections


def drop_lapsed_proposals() -> None:
    """Or one Enter would force a wording that was withdrawn, or that a newer one has replaced.

    They are deleted, so that learning proposes a wording again if it is put back to use.
    """
    learned = list(Proposal.objects.filter(learned=True, is_open=True))
    in_force = _wordings_in_force() if learned else set()
    for proposal in learned:
        if (proposal.key, proposal.chinese) not in in_force:
            with store.writing():
                if Proposal.objects.filter(pk=proposal.pk, learned=True).delete()[0]:
                    _put_back(proposal.key)


def _wordings_in_force() -> set[tuple[str, str]]:
    found = set()
    for english, chinese in recurring_corrections().values_list("english", "after"):
        with suppress(InputError):
            parsed = notation.parse(english, chinese)
            found.add((parsed.key, parsed.chinese))
    return found


def _put_back(key: str) -> None:
    """With the next proposal for it, or else to the place that mining gave it, if any."""
    item = QueueItem.objects.filter(key=key, is_proposed=True)
    if other := Proposal.objects.filter(key=key, is_open=True).order_by("pk").last():
        item.update(draft=other.chinese, draft_source=PROPOSAL)
        return
    run = latest_run()
    mined = run.patterns.filter(key=key).first() if run else None
    item.update(
        is_proposed=False,
        is_settled=BilingualPattern.objects.filter(TRANSLATED, key=key).exists(),
        position=mined.position if mined else None,
        draft="",
        draft_source="",
    )
    if mined:
        jobs.enqueue(ENGINE_JOB, {"engine": BUILTIN}, key="put back")
