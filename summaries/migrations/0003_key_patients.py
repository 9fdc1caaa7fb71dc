from typing import Any

from django.db import migrations

from summaries.patients import patient_key


def key_patients(apps: Any, schema_editor: Any) -> None:
    summaries = apps.get_model("summaries", "Summary").objects.using(schema_editor.connection.alias)
    rows = list(summaries.values_list("pk", "chart_number", "patient_name", "fingerprint"))
    keyed = [summaries.model(pk=pk, patient_key=patient_key(*details)) for pk, *details in rows]
    summaries.bulk_update(keyed, ["patient_key"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("summaries", "0002_blocks_and_patients")]
    operations = [migrations.RunPython(key_patients, migrations.RunPython.noop)]
