from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from language.standing import Standing, standing_choices
from translation.drafts.models import Release, ReleasedSentence


class Hold(models.TextChoices):
    """Why an entry is not used."""

    ERROR = "error", _("It has an open error")
    IDENTIFIER = "identifier", _("It names or identifies a person")
    ADDITION = "addition", _("It seems to say more than the English")


class MemoryEntries(models.QuerySet["MemoryEntry"]):
    def current(self) -> "MemoryEntries":
        """Not from a release that was withdrawn."""
        return self.filter(sentence__release__withdrawn_at=None)

    def in_use(self) -> "MemoryEntries":
        return self.current().filter(hold="").exclude(standing=Standing.REJECTED)


class MemoryEntry(models.Model):
    """A translated sentence. Approved if released or vouched for; rejected once withdrawn."""

    english = models.TextField()
    chinese = models.TextField()  # Without any remark that was added for the one patient.
    standing = models.CharField(max_length=12, choices=standing_choices)
    hold = models.CharField(max_length=12, choices=Hold, blank=True)
    is_correction = models.BooleanField(default=True)  # False if the draft was released as it was.
    sentence = models.OneToOneField(
        ReleasedSentence, models.CASCADE, null=True, blank=True, related_name="memory_entry"
    )
    source = models.TextField(blank=True)  # The file's name, for an imported entry.
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    author_name = models.TextField(blank=True)  # As an imported file gave it.
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    # Digests: see template.py. The last two depend on the terms, as of `terms_revision`.
    text_key = models.CharField(max_length=32, db_index=True)
    key = models.CharField(max_length=32, db_index=True)
    shape = models.CharField(max_length=32, db_index=True)
    terms_revision = models.PositiveBigIntegerField(default=0, db_index=True)
    is_studied = models.BooleanField(default=False, db_index=True)  # Its corrections are stored.

    objects = MemoryEntries.as_manager()

    @property
    def written_by(self) -> str:
        return self.author_name or str(self.author or "")


class Correction(models.Model):
    """A term or a pattern that a clinician changed in one sentence."""

    entry = models.ForeignKey(MemoryEntry, models.CASCADE, related_name="corrections")
    kind = models.CharField(max_length=10)
    english = models.TextField()
    before = models.TextField()
    after = models.TextField()
    slot_class = models.CharField(max_length=12, blank=True)
    key = models.CharField(max_length=32, db_index=True)  # The same for the same outcome.
    patient = models.CharField(max_length=32)  # A digest, to count each patient once.


class ReleaseScore(models.Model):
    """How much work one engine's sentences of one release took."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="scores")
    engine = models.CharField(max_length=40)
    week = models.DateField(db_index=True)  # Its Monday.
    sentences = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    flagged = models.PositiveIntegerField(default=0)  # Drafts with an error or a warning.
    with_errors = models.PositiveIntegerField(default=0)
    edits = models.PositiveIntegerField(default=0)  # TER times the length of the released text.
    tokens = models.PositiveIntegerField(default=0)
    editing_ms = models.PositiveBigIntegerField(default=0)
    characters = models.PositiveIntegerField(default=0)
    covered = models.PositiveIntegerField(default=0)  # From memory, patterns and terms.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "engine"], name="one_score_an_engine")
        ]
