from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("summaries", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="corpusimport",
            name="left_out",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="sentence",
            name="kind",
            field=models.CharField(default="sentence", max_length=12),
        ),
        migrations.AddField(
            model_name="sentence",
            name="layout",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="summary",
            name="allergies",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="summary",
            name="also_in",
            field=models.ManyToManyField(
                blank=True, related_name="also_held", to="summaries.corpusimport"
            ),
        ),
        migrations.AddField(
            model_name="summary",
            name="born_on",
            field=models.DateField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="summary",
            name="department",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="summary",
            name="doctor",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="summary",
            name="left_out",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="summary",
            name="patient_key",
            field=models.CharField(blank=True, db_index=True, max_length=80),
        ),
        migrations.AddField(
            model_name="summary",
            name="sex",
            field=models.CharField(blank=True, max_length=1),
        ),
    ]
