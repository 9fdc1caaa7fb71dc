"""Takes out of the queues what mining no longer shows, since one patient alone has it."""

from typing import Any

from django.db import migrations


def follow_mining(apps: Any, schema_editor: Any) -> None:
    mined = apps.get_model("mining", "MinedPattern").objects.values("key")
    items = apps.get_model("queues", "QueueItem").objects
    gone = items.filter(is_proposed=False).exclude(key__in=mined)
    gone.filter(decisions=None).delete()
    gone.update(position=None, cluster=None, count=0, summary_count=0)


class Migration(migrations.Migration):
    dependencies = [("queues", "0002_engine_drafts"), ("mining", "0003_keep_to_patients")]

    operations = [migrations.RunPython(follow_mining)]
