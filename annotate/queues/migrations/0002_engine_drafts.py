from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("queues", "0001_initial"),
        ("terminology", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="decision",
            name="verdict_has_who_and_when",
        ),
        migrations.AddField(
            model_name="queueitem",
            name="engine_draft",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="queueitem",
            name="engine_model",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AlterField(
            model_name="decision",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("translated", "Translated"),
                    ("right", "Already right"),
                    ("ignored", "Ignored"),
                    ("wrong_class", "Wrong class reported"),
                    ("skipped", "Skipped"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("inspected_at__isnull", True), ("inspector__isnull", True), ("verdict", "")
                    ),
                    models.Q(
                        models.Q(("verdict", ""), _negated=True), ("inspected_at__isnull", False)
                    ),
                    _connector="OR",
                ),
                name="verdict_has_a_time",
            ),
        ),
    ]
