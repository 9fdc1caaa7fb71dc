from django.db import models
from django.utils import timezone


class AuditEvent(models.Model):
    """Who did what, and when. It has no foreign keys, so it outlives what it describes."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.CharField(max_length=150, blank=True, db_index=True)  # Blank: command or job.
    action = models.CharField(max_length=60, db_index=True)
    subject_type = models.CharField(max_length=60, blank=True)
    subject_id = models.CharField(max_length=64, blank=True)
    details = models.JSONField(default=dict, blank=True)

    class Meta:
        indexes = [models.Index(fields=["subject_type", "subject_id"])]


class AuditMention(models.Model):
    """One of the several summaries that an event touched, such as a search's results."""

    event = models.ForeignKey(AuditEvent, models.DO_NOTHING, related_name="mentions")
    summary_id = models.BigIntegerField(db_index=True)
