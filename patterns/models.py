import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from language.standing import Standing, standing_choices
from patterns import notation


class Origin(models.TextChoices):
    STARTER = "starter", _("Starter pack")
    IMPORTED = "imported", _("Imported")
    DOCTOR = "doctor", _("From a doctor")
    COVERAGE = "coverage", _("Part of a pattern")
    CLUSTER = "cluster", _("Cluster sibling")
    VARIANT = "variant", _("Typo or grammar")


DERIVED = (Origin.COVERAGE, Origin.CLUSTER)


class KeyedPattern(models.Model):
    """A row about the pattern whose unit keys, joined with spaces, are `key`."""

    key: models.CharField

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.english

    @property
    def keys(self) -> notation.Keys:
        return notation.split_key(self.key)

    @property
    def english(self) -> str:
        return notation.write_english(self.keys)


class BilingualPattern(KeyedPattern):
    """A pattern's present translation. Only `patterns.store` writes it."""

    key = models.CharField(max_length=notation.MAX_LENGTH, unique=True)
    order = models.PositiveSmallIntegerField()
    is_class = models.BooleanField()
    chinese = models.TextField()
    standing = models.CharField(max_length=10, choices=standing_choices)
    origin = models.CharField(max_length=10, choices=Origin)
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="children"
    )
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["standing", "origin"])]

    @property
    def target(self) -> notation.Target:
        return notation.parse_chinese(self.keys, self.chinese)

    @property
    def awaits_confirmation(self) -> bool:
        return self.origin in DERIVED and self.standing == Standing.UNREVIEWED


class PatternRevision(KeyedPattern):
    """One state in a pattern's history. An empty standing means that it was removed."""

    key = models.CharField(max_length=notation.MAX_LENGTH, db_index=True)
    chinese = models.TextField()
    standing = models.CharField(max_length=10, choices=standing_choices, blank=True)
    origin = models.CharField(max_length=10, choices=Origin)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)


class Proposal(KeyedPattern):
    """A translation that a clinician or learning suggests to the doctors' queues."""

    key = models.CharField(max_length=notation.MAX_LENGTH)
    chinese = models.TextField()
    learned = models.BooleanField(default=False)
    count = models.PositiveIntegerField(default=1)
    # Pairs of sentences with identifiers masked. Emptied once the pattern is approved.
    evidence = models.JSONField(default=list, blank=True)
    is_open = models.BooleanField(default=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "chinese"], name="proposed_once")]


class BookVersion(models.Model):
    """One row. Its token changes with every pattern that drafts may use, and writers lock it."""

    token = models.UUIDField(default=uuid.uuid4)
