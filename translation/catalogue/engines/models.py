from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from core.models import Job


class OpenModel(models.Model):
    """A model for the `neural` engine, with its latest trial. Its files are not in the database."""

    name = models.CharField(max_length=200, unique=True)
    revision = models.CharField(max_length=64, blank=True)
    path = models.TextField()  # Under MEDSUM_HOME, unless it is absolute.
    trial = models.JSONField(default=dict)  # Figures alone, no text.
    tried_at = models.DateTimeField(default=timezone.now)

    @property
    def location(self) -> Path:
        return settings.MEDSUM_HOME / self.path


class EngineChoice(models.Model):
    """The newest row names the engine that drafts."""

    engine = models.CharField(max_length=20)
    model = models.ForeignKey(OpenModel, models.SET_NULL, null=True, blank=True, related_name="+")
    chosen_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )  # Nobody, if a trial or a command chose.
    chosen_at = models.DateTimeField(default=timezone.now)


class Comparison(models.Model):
    """Several engines on one test set. Its sentences may be a patient's."""

    name = models.CharField(max_length=255)
    engines = models.JSONField()
    pairs = models.JSONField()  # English and reference, for each sentence.
    scores = models.JSONField(default=list)  # For each engine.
    drafts = models.JSONField(default=list)  # For each engine, for each sentence.
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
