from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from core.models import Job
from translation.drafts.models.row import Row


class Status(models.TextChoices):
    DRAFTING = "drafting", pgettext_lazy("translation status", "Drafting")
    READY = "ready", pgettext_lazy("translation status", "To review")
    EDITING = "editing", pgettext_lazy("translation status", "In review")
    RELEASED = "released", pgettext_lazy("translation status", "Released")
    WITHDRAWN = "withdrawn", pgettext_lazy("translation status", "Release withdrawn")


OPEN_STATUSES = [status for status in Status if status != Status.RELEASED]


class Draft(models.Model):
    """A summary's translation, from its first machine draft to its release.

    Every change locks this row first, so the changes to one summary happen one at a time.
    """

    summary = models.OneToOneField("summaries.Summary", models.CASCADE, related_name="draft")
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFTING)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="drafts",
        db_index=False,  # SQLite would choose it over the index that has the status too.
    )
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    # Counts changes. A page asks for those since the version it shows, and a release names the
    # version that its reviewer saw.
    version = models.PositiveIntegerField(default=0)
    content_version = models.PositiveIntegerField(default=0)  # When what it covers last changed.
    # Whether the full translation is to be reviewed and released, and not only the family sheet.
    is_full = models.BooleanField(default=True)
    sentence_count = models.PositiveIntegerField(default=0)
    error_count = models.PositiveIntegerField(default=0)
    warning_count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["status", "created_at"]),
            models.Index(fields=["owner", "status", "created_at"]),
        ]

    def covers(self, row: Row) -> bool:
        """Whether the row is under review. No other row is released, or holds a release up."""
        return self.is_full or row.on_sheet

    @property
    def is_released(self) -> bool:
        return self.status == Status.RELEASED

    @property
    def is_being_drafted(self) -> bool:
        return self.job is not None and self.job.is_active

    @property
    def has_failed(self) -> bool:
        """Whether its latest drafting job ended before the work was done."""
        return self.job is not None and self.job.status in (Job.Status.FAILED, Job.Status.CANCELLED)


class Submission(models.Model):
    """A request that carried an idempotency key, so that sending it again adds nothing."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    key = models.CharField(max_length=200)
    digest = models.CharField(max_length=64)
    drafts = models.ManyToManyField(Draft, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_submission_a_key")]
