import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("terminology", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="termimport",
            name="encoding",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="termimport",
            name="held",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.CreateModel(
            name="Product",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=60)),
                ("names", models.JSONField(default=list)),
                ("chinese", models.CharField(blank=True, max_length=300)),
                ("purpose", models.CharField(blank=True, max_length=300)),
                (
                    "term_import",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="products",
                        to="terminology.termimport",
                    ),
                ),
            ],
        ),
    ]
