from django.conf import settings
from django.db import models
from django.utils import timezone

from core.models import Job


class EngineChoice(models.Model):
    """The newest row names the engine that drafts."""

    engine = models.CharField(max_length=20)
    chosen_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    chosen_at = models.DateTimeField(default=timezone.now)


class Comparison(models.Model):
    """Several engines on one test set. Its sentences may be a patient's."""

    name = models.CharField(max_length=255)
    engines = models.JSONField()
    pairs = models.JSONField()  # English and reference, for each sentence.
    scores = models.JSONField(default=list)  # For each engine.
    drafts = models.JSONField(default=list)  # For each engine, for each sentence.
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
