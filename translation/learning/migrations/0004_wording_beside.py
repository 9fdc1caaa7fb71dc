"""The stored wordings are studied again, to find those that hold only beside certain words."""

from typing import Any

from django.db import migrations, models


def study_again(apps: Any, schema_editor: Any) -> None:
    keys = apps.get_model("learning", "Wording").objects.values("key")
    taught = apps.get_model("learning", "Correction").objects.filter(key__in=keys).values("entry")
    if (
        apps.get_model("learning", "MemoryEntry")
        .objects.filter(pk__in=taught)
        .update(is_studied=False)
    ):
        apps.get_model("core", "Job").objects.get_or_create(
            kind="learning.learn", key="learn", status="queued", attempt=0, queue="drafts"
        )


class Migration(migrations.Migration):
    dependencies = [("learning", "0003_screen_again")]

    operations = [
        migrations.AddField("wording", "beside", models.JSONField(default=list)),
        migrations.RunPython(study_again),
    ]
