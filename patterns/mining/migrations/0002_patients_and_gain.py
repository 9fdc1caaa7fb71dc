import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("mining", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="minedpattern",
            name="gain_position",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="chosen_at",
            field=models.DateTimeField(blank=True, default=django.utils.timezone.now, null=True),
        ),
        migrations.AlterField(
            model_name="run",
            name="queue_order",
            field=models.CharField(
                choices=[
                    ("gain", "Expected gain"),
                    ("round_robin", "Round-robin across clusters"),
                    ("new_text", "Text newly covered"),
                    ("frequency", "Plain frequency"),
                ],
                default="gain",
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="SharedWords",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hashes", models.BinaryField()),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mining.run",
                    ),
                ),
            ],
        ),
    ]
