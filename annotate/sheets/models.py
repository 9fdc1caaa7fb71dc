from django.conf import settings
from django.db import models
from django.utils import timezone

from annotate.sheets.dates import Era
from patterns.instructions.models import Reviewed


class Hospital(models.Model):
    """One row."""

    name = models.CharField(max_length=100, blank=True)
    phone = models.CharField(max_length=100, blank=True)
    era = models.CharField(max_length=10, default=Era.ROC.value)


class Explanation(Reviewed):
    """A diagnosis in plain words. It serves every term with the same Chinese as `english`."""

    english = models.CharField(max_length=200, unique=True)
    text = models.TextField()

    class Meta:
        ordering = ["pk"]


class CarerLanguage(models.Model):
    """The hospital's approval of a language, for the wordings that it had then."""

    code = models.CharField(max_length=5, unique=True)
    digest = models.CharField(max_length=64)
    approved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    approved_at = models.DateTimeField(default=timezone.now)


class IssuedSheet(models.Model):
    """What a release's sheet holds beyond the released rows."""

    release = models.OneToOneField("drafts.Release", models.CASCADE, primary_key=True)
    hospital = models.TextField(blank=True)
    plain_words = models.JSONField(default=dict)  # By the row's position, as text.
