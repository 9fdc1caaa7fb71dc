from django.conf import settings
from django.db import models
from django.utils import timezone

from core.models import StoredFile


class ModelVersion(models.Model):
    """A trained phrase model with its weights. One version is live; the rest allow a roll-back."""

    archive = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")  # The folder, zipped.
    # By feature name; they replace those in the archive's moses.ini.
    weights = models.JSONField(default=dict, blank=True)
    origin = models.CharField(max_length=20)  # starter, train, learn or tune.
    details = models.JSONField(default=dict, blank=True)  # Counts and scores, never text.
    is_live = models.BooleanField(default=False)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_live"], condition=models.Q(is_live=True), name="one_live_model"
            )
        ]

    @property
    def name(self) -> str:
        return f"{self.origin}-{self.pk}"
