"""What has left the memory leaves the corrections and the models too, with nobody's doing."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import Min

from core import audit
from core.jobs import enqueue
from language.standing import Standing
from patterns.models import Proposal
from patterns.store import batched
from translation.catalogue.models import ModelVersion
from translation.catalogue.versions import delete_version, make_live, remove_copies_of_deleted
from translation.learning.models import Correction, MemoryEntries, MemoryEntry, OwnWord
from translation.learning.selectors import PATIENT_FIELDS
from translation.learning.services import carrying

STUDY = "learning.study"
CHOSEN = "chosen"  # In the details of a version that an admin switched back to.


@transaction.atomic
def forget_sentences(*, summary_ids: Iterable[int]) -> None:
    """Call it before the summaries are deleted, in the same transaction."""
    for batch in batched(summary_ids):
        _forget(MemoryEntry.objects.filter(**{f"{PATIENT_FIELDS[0]}__in": batch}))


@transaction.atomic
def forget_withdrawn_releases() -> None:
    """An entry that a clinician withdrew stays on record, to keep its wording from returning."""
    withdrawn = MemoryEntry.objects.filter(sentence__release__withdrawn_at__isnull=False)
    _forget(withdrawn.exclude(standing=Standing.REJECTED))


def _forget(entries: MemoryEntries) -> None:
    if not entries.exists():
        return
    words = set(OwnWord.objects.filter(entry__in=entries).values_list("text", flat=True))
    phrases = set(Correction.objects.filter(entry__in=entries).values_list("phrase", flat=True))
    learned_after = entries.aggregate(first=Min("learned_after"))["first"]
    entries.delete()
    carrying.settle(phrases, words)
    Proposal.objects.filter(learned=True).update(evidence=[])  # The next study fills it again.
    if learned_after is not None:
        _drop_models(learned_after)
    drop_outdated_models()


def purge_models(progress: Callable[[float], None] = lambda share: None) -> None:
    """Afterwards no stored or unpacked model holds a sentence that has left the memory."""
    drop_outdated_models()
    remove_copies_of_deleted()
    progress(1.0)


@transaction.atomic
def drop_outdated_models() -> None:
    learned = MemoryEntry.objects.filter(learned_after__isnull=False)
    gone = learned.exclude(pk__in=MemoryEntry.objects.in_use().values("pk"))
    if (first := gone.aggregate(first=Min("learned_after"))["first"]) is not None:
        _drop_models(first)


def _drop_models(learned_after: int) -> None:
    """An older model drafts until the retraining, which is queued here, has made a new one."""
    versions = list(ModelVersion.objects.select_for_update().order_by("-pk"))
    outdated = [v for v in versions if "entries" in v.details and v.archive_id > learned_after]
    live = next((version for version in outdated if version.is_live), None)
    if live:
        clean = [version for version in versions if version not in outdated]
        stand_in = max(clean, key=lambda version: _fitness(version, live))
        if live.details.get(CHOSEN):
            stand_in.details[CHOSEN] = True
            stand_in.save(update_fields=["details"])
        make_live(version=stand_in, user=None)
        enqueue(STUDY, {"replace": True, "weights": live.weights}, key="replace")
    for version in outdated:
        delete_version(version=version)
    MemoryEntry.objects.filter(learned_after__gte=learned_after).update(learned_after=None)
    if outdated:
        audit.record(None, "model.forget", models=len(outdated))
        transaction.on_commit(remove_copies_of_deleted)


def _fitness(version: ModelVersion, live: ModelVersion) -> tuple[bool, ...]:
    return (
        version.details.get("trial", {}).get("passed", True),
        version.pk < live.pk,
        version.details.get("base") == live.details.get("base"),
    )
