from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from language.standing import Standing, standing_choices
from patterns.models import BilingualPattern
from summaries.blocks import Kind
from translation.drafts.models import Release, ReleasedSentence

PATIENTS_TO_SHARE = 2
LEARNED_KINDS = (Kind.SENTENCE, Kind.INSTRUCTION)  # The other rows are not prose.


class Hold(models.TextChoices):
    """Why an entry is not used."""

    ERROR = "error", _("It has an open error")
    IDENTIFIER = "identifier", _("It names or identifies a person")
    PRIVATE = "private", _("It has words that may be one patient's own")
    UNSCREENED = "unscreened", _("It waits to be screened again")


class MemoryEntries(models.QuerySet["MemoryEntry"]):
    def current(self) -> "MemoryEntries":
        """Not from a release that was withdrawn."""
        return self.filter(sentence__release__withdrawn_at=None)

    def in_use(self) -> "MemoryEntries":
        return self.current().filter(hold="").exclude(standing=Standing.REJECTED)

    def learnable(self) -> "MemoryEntries":
        """In use, or released and private: such a sentence counts as one patient's say."""
        is_private = models.Q(hold=Hold.PRIVATE, sentence__isnull=False)
        usable = self.current().exclude(standing=Standing.REJECTED)
        return usable.filter(models.Q(hold="") | is_private)


class MemoryEntry(models.Model):
    """A translated sentence. Approved if released or vouched for; rejected once withdrawn."""

    english = models.TextField()
    chinese = models.TextField()  # Without any remark that was added for the one patient.
    draft = models.TextField(blank=True)
    terms = models.JSONField(default=dict, blank=True)  # The dictionary's Chinese at the time.
    standing = models.CharField(max_length=12, choices=standing_choices)
    is_shared = models.BooleanField(default=False)  # A clinician vouched for its own words.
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
    # The learned models whose archives have a higher id than this may hold the sentence.
    learned_after = models.PositiveBigIntegerField(null=True, blank=True, db_index=True)

    objects = MemoryEntries.as_manager()

    @property
    def written_by(self) -> str:
        return self.author_name or str(self.author or "")


class OwnWord(models.Model):
    """A word of an entry that nothing accounts for. See own_words.py."""

    entry = models.ForeignKey(MemoryEntry, models.CASCADE, related_name="own_words")
    text = models.CharField(max_length=200, db_index=True)
    was_written = models.BooleanField(default=True)  # False if only a draft brought it here.
    is_common = models.BooleanField(default=False)  # It was written for several patients.


class SharedSentence(models.Model):
    """A clinician's choice, at release, to let other patients' drafts use a sentence."""

    sentence = models.OneToOneField(ReleasedSentence, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class StoredFix(models.Model):
    """See `corrections.Fix`."""

    kind = models.CharField(max_length=10)
    english = models.TextField()
    before = models.TextField()
    after = models.TextField()
    slot_class = models.CharField(max_length=12, blank=True)
    phrase = models.CharField(max_length=400, db_index=True, default="")

    class Meta:
        abstract = True


class Correction(StoredFix):
    """A term or a pattern that a clinician changed in one sentence."""

    entry = models.ForeignKey(MemoryEntry, models.CASCADE, related_name="corrections")
    key = models.CharField(max_length=32, db_index=True)  # The same for the same outcome.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "key"], name="corrected_once")]


class WordingRows(models.QuerySet["Wording"]):
    def in_force(self) -> "WordingRows":
        return self.filter(withdrawn_at=None)

    def from_releases(self) -> "WordingRows":
        """What only imported pairs have is proposed, but not drafted: it made drafts worse."""
        return self.exclude(corrected_at=None)


class Wording(StoredFix):
    """A correction that was made alike for several patients, and that drafts now use."""

    key = models.CharField(max_length=32, unique=True)
    replaces = models.JSONField(default=list)  # The other wordings that its phrase has had.
    beside = models.JSONField(default=list)  # See company.py.
    count = models.PositiveIntegerField()
    patients = models.PositiveIntegerField()
    corrected_at = models.DateTimeField(null=True, blank=True)  # None if only imports have it.
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)
    withdrawn_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    withdrawn_at = models.DateTimeField(null=True, blank=True)

    objects = WordingRows.as_manager()


class ReleaseScore(models.Model):
    """How much work one engine's sentences of one release took."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="scores")
    engine = models.CharField(max_length=40)
    week = models.DateField(db_index=True)  # Its Monday.
    sentences = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    flagged = models.PositiveIntegerField(default=0)  # Drafts with an error or a warning.
    with_errors = models.PositiveIntegerField(default=0)
    unflagged_edited = models.PositiveIntegerField(default=0)
    edits = models.PositiveIntegerField(default=0)  # TER times the length of the released text.
    tokens = models.PositiveIntegerField(default=0)
    editing_ms = models.PositiveBigIntegerField(default=0)
    characters = models.PositiveIntegerField(default=0)
    covered = models.PositiveIntegerField(default=0)  # From memory, patterns and terms.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "engine"], name="one_score_an_engine")
        ]


class PatternUse(models.Model):
    """A released sentence that was drafted with an approved pattern."""

    sentence = models.ForeignKey(ReleasedSentence, models.CASCADE, related_name="+")
    pattern = models.ForeignKey(BilingualPattern, models.CASCADE, related_name="+")
    unchanged = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "pattern"], name="used_once")]
