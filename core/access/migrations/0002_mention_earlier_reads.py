"""Files the searches and lists that were logged so far under the summaries that they showed."""

from typing import Any

from django.db import migrations

_BATCH = 900
_THROUGH_MEMORY = ("learning.MemoryEntry", "sentence__release__draft__summary_id")
_THROUGH_SENTENCES = ("summaries.Sentence", "section__summary_id")
# Where each action kept its ids, and how they lead to summaries.
_READS = {
    "worklist.search": ("found", None),
    "corpus.remove": ("summaries", None),
    "memory.view": ("entries", _THROUGH_MEMORY),
    "queue.view_samples": ("sentences", _THROUGH_SENTENCES),
}


def mention_earlier_reads(apps: Any, schema_editor: Any) -> None:
    events, mention = apps.get_model("core.AuditEvent").objects, apps.get_model("core.AuditMention")
    for action, (detail, path) in _READS.items():
        for pk, details in events.filter(action=action).values_list("pk", "details").iterator():
            ids = details.get(detail, [])
            if path:
                model, column = path
                ids = (
                    apps.get_model(model).objects.filter(pk__in=ids).values_list(column, flat=True)
                )
            rows = [mention(event_id=pk, summary_id=found) for found in set(ids) if found]
            mention.objects.bulk_create(rows, _BATCH)


class Migration(migrations.Migration):
    dependencies = [
        ("access", "0001_initial"),
        ("core", "0002_mentions_and_sign_in_rounds"),
        ("learning", "0001_initial"),
    ]

    operations = [migrations.RunPython(mention_earlier_reads, migrations.RunPython.noop)]
