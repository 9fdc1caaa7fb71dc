from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from patterns import notation
from patterns.models import KeyedPattern

# Where a draft came from, when it is not an engine's name.
GOOGLE = "google"
PROPOSAL = "proposal"
UNREVIEWED = "unreviewed"  # The starter pack's translation, or an imported one.

WAITING = Q(position__isnull=False, is_decided=False, is_settled=False)


class QueueItem(KeyedPattern):
    """A pattern put before the doctors. It hangs on its key, and so outlives mining runs."""

    key = models.CharField(max_length=notation.MAX_LENGTH, unique=True)
    is_class = models.BooleanField()
    order = models.PositiveSmallIntegerField()

    # From the latest run. Proposals are at position 0; what the run did not queue has none.
    position = models.PositiveIntegerField(null=True, blank=True)
    count = models.PositiveIntegerField(default=0)
    summary_count = models.PositiveIntegerField(default=0)
    cluster = models.BigIntegerField(null=True, blank=True, db_index=True)

    is_proposed = models.BooleanField(default=False)
    is_decided = models.BooleanField(default=False)
    # It has an approved translation, or a derived one that only needs confirming.
    is_settled = models.BooleanField(default=False)
    wants_two = models.BooleanField(default=False)
    # A new round begins whenever the pattern comes back, and everybody may answer afresh.
    round = models.PositiveIntegerField(default=1)

    holder = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    held_until = models.DateTimeField(null=True, blank=True)

    draft = models.TextField(blank=True)
    draft_source = models.CharField(max_length=20, blank=True)
    # What the built-in engine makes of it, and the model that did.
    engine_draft = models.TextField(blank=True)
    engine_model = models.CharField(max_length=200, blank=True)
    # None until an admin has seen it on the list for Google.
    may_leave = models.BooleanField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["is_class", "position", "id"], condition=WAITING, name="waiting")
        ]

    @property
    def prose(self) -> str:
        return "".join(map(str.__add__, notation.gaps(self.keys), self.keys))


class Outcome(models.TextChoices):
    TRANSLATED = "translated", _("Translated")
    RIGHT = "right", _("Already right")
    IGNORED = "ignored", _("Ignored")
    WRONG_CLASS = "wrong_class", _("Wrong class reported")
    SKIPPED = "skipped", _("Skipped")


class ErrorType(models.TextChoices):
    WORD_SENSE = "word_sense", _("Word sense")
    STYLE = "style", _("Style")
    REORDERING = "reordering", _("Reordering")
    OTHER = "other", _("Other")


class Verdict(models.TextChoices):
    APPROVED = "approved", _("Approved")
    MENDED = "mended", _("Mended")
    WRONG = "wrong", _("Wrong")
    PASSED_OVER = "passed_over", _("Another translation was chosen")


ANSWERS = Q(undone_at__isnull=True) & ~Q(outcome=Outcome.SKIPPED)
UNINSPECTED = Q(undone_at__isnull=True, outcome=Outcome.TRANSLATED, verdict="")


class Decision(models.Model):
    """What one doctor did with one pattern. Undoing marks the row; nothing deletes it."""

    item = models.ForeignKey(QueueItem, models.PROTECT, related_name="decisions")
    round = models.PositiveIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=12, choices=Outcome)
    chinese = models.TextField(blank=True)
    draft = models.TextField(blank=True)
    draft_source = models.CharField(max_length=20, blank=True)
    used_draft = models.BooleanField(default=False)
    errors = models.JSONField(default=list, blank=True)
    report = models.ForeignKey(
        "terminology.ClassReport", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True, blank=True)

    verdict = models.CharField(max_length=12, choices=Verdict, blank=True)
    inspector = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    inspected_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["item", "round", "user"], condition=ANSWERS, name="one_answer_each"
            ),
            models.CheckConstraint(
                condition=Q(verdict="", inspector__isnull=True, inspected_at__isnull=True)
                | (~Q(verdict="") & Q(inspected_at__isnull=False)),  # The command line is nobody.
                name="verdict_has_a_time",
            ),
        ]

    @property
    def is_overtaken(self) -> bool:
        """Its pattern was finished, or sent round again, by somebody else."""
        item = self.item
        is_done = item.is_settled or (item.is_decided and self.outcome == Outcome.SKIPPED)
        return is_done or item.round != self.round


class QueueOptions(models.Model):
    """One row."""

    percent_twice = models.PositiveSmallIntegerField(default=0)
