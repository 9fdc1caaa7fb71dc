"""Sets the memory aside until it has been screened by today's rule, and queues that job."""

from typing import Any

from django.db import migrations
from django.db.models import F


def screen_again(apps: Any, schema_editor: Any) -> None:
    entries = apps.get_model("learning", "MemoryEntry").objects
    uses = apps.get_model("core", "AuditEvent").objects.filter(action="memory.use")
    for subject_id in uses.values_list("subject_id", flat=True):
        entries.filter(pk=subject_id).update(is_shared=True)

    learned = apps.get_model("translation", "ModelVersion").objects.filter(origin="learn")
    for version in learned.order_by("pk"):
        known = entries.filter(pk__lte=version.details.get("newest_entry", 0), hold="")
        known.filter(learned_after=None).update(learned_after=version.archive_id - 1)

    entries.update(is_studied=False)
    if entries.filter(hold__in=["", "addition"]).update(hold="unscreened"):
        apps.get_model("core", "Job").objects.get_or_create(
            kind="learning.learn", key="learn", status="queued", attempt=0, queue="drafts"
        )


def count_unflagged_edits(apps: Any, schema_editor: Any) -> None:
    sentences = apps.get_model("drafts", "ReleasedSentence").objects.filter(withheld=False)
    edited = sentences.exclude(target=F("machine__target")).exclude(machine__target="")
    for score in apps.get_model("learning", "ReleaseScore").objects.all():
        own = edited.filter(release=score.release_id, machine__engine=score.engine)
        score.unflagged_edited = list(own.values_list("machine__flags", flat=True)).count([])
        score.save(update_fields=["unflagged_edited"])


class Migration(migrations.Migration):
    dependencies = [
        ("learning", "0002_own_words_and_wordings"),
        ("translation", "0001_initial"),
        ("core", "0001_initial"),
    ]

    operations = [migrations.RunPython(screen_again), migrations.RunPython(count_unflagged_edits)]
