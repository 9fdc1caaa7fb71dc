from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

NO_PARSER = "none"


class Step(models.TextChoices):
    """The paper's steps, by its letters."""

    TAG = "a", _("Replace slots by classes")
    COUNT = "b", _("Count 2- to 5-grams")
    PARSE = "c", _("Keep whole phrases")
    COVER = "d", _("Drop covered patterns")
    CLUSTER = "e", _("Cluster and order")


class Clustering(models.TextChoices):
    SINGLE_LINK = "single_link", _("Single link")
    SHARED_FRAME = "shared_frame", _("Shared frame")


class QueueOrder(models.TextChoices):
    GAIN = "gain", _("Expected gain")
    ROUND_ROBIN = "round_robin", _("Round-robin across clusters")
    NEW_TEXT = "new_text", _("Text newly covered")
    FREQUENCY = "frequency", _("Plain frequency")

    @property
    def field(self) -> str:
        """Where a mined pattern keeps its place in this order."""
        return f"{self.value}_position"


class Run(models.Model):
    class Status(models.TextChoices):
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    step = models.CharField(max_length=1, choices=Step, default=Step.TAG)
    error = models.TextField(blank=True)

    scope = models.JSONField(default=dict, blank=True)  # A `Scope`.
    min_count = models.PositiveIntegerField()
    seed = models.PositiveIntegerField(default=0)
    parser = models.CharField(max_length=10)
    parser_signature = models.CharField(max_length=200, blank=True)
    clustering = models.CharField(max_length=20, choices=Clustering, default=Clustering.SINGLE_LINK)
    queue_order = models.CharField(max_length=20, choices=QueueOrder, default=QueueOrder.GAIN)

    summary_count = models.PositiveIntegerField(default=0)
    sentence_count = models.PositiveIntegerField(default=0)
    token_count = models.PositiveBigIntegerField(default=0)  # A slot is one token.
    parses_made = models.PositiveIntegerField(default=0)
    parses_reused = models.PositiveIntegerField(default=0)
    # {order: {"ngrams", "frequent", "candidates", "phrases", "uncovered", "class", "lexical"}}
    funnel = models.JSONField(default=dict, blank=True)
    # {method: {order: {"patterns", "clusters", "largest"}}}, of class patterns
    cluster_figures = models.JSONField(default=dict, blank=True)
    # {"class" or "lexical": {"approved", "reachable", "curves", "needed"}}
    coverage = models.JSONField(default=dict, blank=True)
    step_seconds = models.JSONField(default=dict, blank=True)

    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    step_started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    # When it was last chosen to fill the queues. None if it found nothing to put in them.
    chosen_at = models.DateTimeField(null=True, blank=True, default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["status"], condition=models.Q(status="running"), name="one_running_mine"
            )
        ]

    @property
    def is_active(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def has_parser(self) -> bool:
        return self.parser != NO_PARSER
