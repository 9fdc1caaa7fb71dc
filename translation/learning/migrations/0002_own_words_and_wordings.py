import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("drafts", "0002_blocks"),
        ("learning", "0001_initial"),
        ("patterns", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # They are found again from the memory's entries.
        migrations.RunSQL("DELETE FROM learning_correction"),
        migrations.CreateModel(
            name="OwnWord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(db_index=True, max_length=200)),
                ("was_written", models.BooleanField(default=True)),
                ("is_common", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="PatternUse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("unchanged", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="SharedSentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=10)),
                ("english", models.TextField()),
                ("before", models.TextField()),
                ("after", models.TextField()),
                ("slot_class", models.CharField(blank=True, max_length=12)),
                ("phrase", models.CharField(db_index=True, default="", max_length=400)),
                ("key", models.CharField(max_length=32, unique=True)),
                ("replaces", models.JSONField(default=list)),
                ("count", models.PositiveIntegerField()),
                ("patients", models.PositiveIntegerField()),
                ("corrected_at", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "changed_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("withdrawn_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RemoveField(
            model_name="correction",
            name="patient",
        ),
        migrations.AddField(
            model_name="correction",
            name="phrase",
            field=models.CharField(db_index=True, default="", max_length=400),
        ),
        migrations.AddField(
            model_name="memoryentry",
            name="draft",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="memoryentry",
            name="is_shared",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memoryentry",
            name="learned_after",
            field=models.PositiveBigIntegerField(blank=True, db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="memoryentry",
            name="terms",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="releasescore",
            name="unflagged_edited",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="memoryentry",
            name="hold",
            field=models.CharField(
                blank=True,
                choices=[
                    ("error", "It has an open error"),
                    ("identifier", "It names or identifies a person"),
                    ("private", "It has words that may be one patient's own"),
                    ("unscreened", "It waits to be screened again"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddConstraint(
            model_name="correction",
            constraint=models.UniqueConstraint(fields=("entry", "key"), name="corrected_once"),
        ),
        migrations.AddField(
            model_name="ownword",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="own_words",
                to="learning.memoryentry",
            ),
        ),
        migrations.AddField(
            model_name="patternuse",
            name="pattern",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="patterns.bilingualpattern",
            ),
        ),
        migrations.AddField(
            model_name="patternuse",
            name="sentence",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="drafts.releasedsentence",
            ),
        ),
        migrations.AddField(
            model_name="sharedsentence",
            name="sentence",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="drafts.releasedsentence",
            ),
        ),
        migrations.AddField(
            model_name="sharedsentence",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="wording",
            name="withdrawn_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="patternuse",
            constraint=models.UniqueConstraint(fields=("sentence", "pattern"), name="used_once"),
        ),
    ]
