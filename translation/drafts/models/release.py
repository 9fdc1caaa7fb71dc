from django.conf import settings
from django.db import models
from django.utils import timezone

from translation.drafts.models.draft import Draft
from translation.drafts.models.row import Row
from translation.drafts.models.segment import Revision, Segment


class Release(models.Model):
    """A version that a clinician let the patient have. Only its withdrawal is written later."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField()
    released_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    released_at = models.DateTimeField(default=timezone.now, db_index=True)
    reviewer_name = models.TextField()
    hospital = models.TextField(blank=True)
    patient_name = models.TextField(blank=True)
    chart_number = models.TextField(blank=True)
    admitted_on = models.DateField(null=True, blank=True)
    discharged_on = models.DateField(null=True, blank=True)
    allergies = models.JSONField(default=list, blank=True)  # As the summary has them.
    # False for the family sheet alone. Its other sentences are then frozen as withheld.
    is_full = models.BooleanField(default=True)
    withdrawn_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    withdrawal_reason = models.TextField(blank=True)  # Empty when a change withdrew it.

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["draft", "number"], name="one_release_a_number"),
            models.UniqueConstraint(
                fields=["draft"],
                condition=models.Q(withdrawn_at__isnull=True),
                name="one_release_in_force",
            ),
            models.CheckConstraint(
                condition=models.Q(withdrawn_at__isnull=True, withdrawn_by__isnull=True)
                | models.Q(withdrawn_at__isnull=False, withdrawn_by__isnull=False),
                name="a_withdrawal_has_who_and_when",
            ),
        ]


class ReleasedSentence(Row):
    """A sentence as it was released, with what learning needs to know about it."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="sentences")
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="+")
    position = models.PositiveIntegerField()
    section_number = models.PositiveIntegerField()
    section_key = models.CharField(max_length=60, blank=True)
    english_title = models.TextField(blank=True)
    chinese_title = models.TextField(blank=True)
    withheld = models.BooleanField()
    machine = models.ForeignKey(Revision, models.SET_NULL, null=True, blank=True, related_name="+")
    editor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    editing_ms = models.PositiveBigIntegerField(default=0)
    flags = models.JSONField(default=list, blank=True)
    override_reasons = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["position"]
