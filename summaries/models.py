from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.left_out import LeftOut
from core.models import Job
from summaries.blocks import Block, Kind
from summaries.documents import MAX_FIELD_CHARACTERS


class CorpusImport(models.Model):
    """One run of the import page or command."""

    name = models.CharField(max_length=255)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    added = models.PositiveIntegerField(default=0)
    already_stored = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    skip_reasons = models.JSONField(default=list, blank=True)
    left_out = models.JSONField(default=list, blank=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True, blank=True)

    @property
    def left_out_notes(self) -> list[tuple[str, int]]:
        """What was not read, each with the number of summaries that had it."""
        return [(str(LeftOut(kind, what)), count) for kind, what, count in self.left_out]


class Summary(models.Model):
    """A discharge summary. `text` is as it came; corrections change only its sentences."""

    class Purpose(models.TextChoices):
        CORPUS = "corpus", _("Corpus only")
        TRANSLATE = "translate", _("To translate")

    fingerprint = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.CORPUS)
    external_id = models.CharField(max_length=MAX_FIELD_CHARACTERS, blank=True)
    patient_name = models.CharField(max_length=MAX_FIELD_CHARACTERS, blank=True)
    chart_number = models.CharField(max_length=MAX_FIELD_CHARACTERS, blank=True)
    admitted_on = models.DateField(null=True, blank=True)
    discharged_on = models.DateField(null=True, blank=True)
    patient_key = models.CharField(max_length=80, blank=True, db_index=True)
    sex = models.CharField(max_length=1, blank=True)
    born_on = models.DateField(null=True, blank=True)
    department = models.CharField(max_length=MAX_FIELD_CHARACTERS, blank=True)
    doctor = models.CharField(max_length=MAX_FIELD_CHARACTERS, blank=True)
    allergies = models.JSONField(default=list, blank=True)
    left_out = models.JSONField(default=list, blank=True)
    source = models.CharField(max_length=255, blank=True)
    corpus_import = models.ForeignKey(
        CorpusImport, models.PROTECT, null=True, blank=True, related_name="summaries"
    )
    # Later imports that held it too. One of them takes it over if the first is removed.
    also_in = models.ManyToManyField(CorpusImport, blank=True, related_name="also_held")
    word_count = models.PositiveIntegerField(default=0)
    sentence_count = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    # Last, because SQLite reads through a long value to reach the columns after it.
    text = models.TextField()

    # Set by the services: False when the summary that they return was stored before.
    is_new = False

    class Meta:
        verbose_name_plural = "summaries"
        indexes = [models.Index(fields=["purpose", "word_count", "sentence_count"])]

    @property
    def known_identifiers(self) -> tuple[str, ...]:
        return (self.patient_name, self.chart_number, self.external_id)

    @property
    def left_out_notes(self) -> list[str]:
        """What its file held that was not read, in the reader's language."""
        return [str(LeftOut(*each)) for each in self.left_out]


class Original(models.Model):
    """The file that a summary's text was read out of."""

    summary = models.OneToOneField(Summary, models.CASCADE, primary_key=True)
    content = models.BinaryField()


class Section(models.Model):
    summary = models.ForeignKey(Summary, models.CASCADE, related_name="sections")
    position = models.PositiveIntegerField()
    key = models.CharField(max_length=40, blank=True)
    heading = models.TextField(blank=True)
    english_title = models.TextField(blank=True)
    chinese_title = models.TextField(blank=True)

    class Meta:
        ordering = ["position"]


class Sentence(models.Model):
    """A stored block."""

    section = models.ForeignKey(Section, models.CASCADE, related_name="sentences")
    position = models.PositiveIntegerField()
    starts_line = models.BooleanField(default=False)
    kind = models.CharField(max_length=12, default=Kind.SENTENCE.value)
    layout = models.JSONField(default=dict, blank=True)
    text = models.TextField()

    class Meta:
        ordering = ["position"]

    @property
    def block(self) -> Block:
        return Block.from_stored(self.text, self.kind, self.starts_line, self.layout)

    @classmethod
    def of(cls, block: Block, section_id: int, position: int) -> "Sentence":
        return cls(
            section_id=section_id,
            position=position,
            starts_line=block.starts_line,
            kind=block.kind.value,
            layout=block.layout(),
            text=block.text,
        )
