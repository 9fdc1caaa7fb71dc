from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Job
from summaries.documents import MAX_FIELD_CHARACTERS


class CorpusImport(models.Model):
    """One run of the import page or command."""

    name = models.CharField(max_length=255)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    added = models.PositiveIntegerField(default=0)
    already_stored = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    skip_reasons = models.JSONField(default=list, blank=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True, blank=True)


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
    source = models.CharField(max_length=255, blank=True)
    corpus_import = models.ForeignKey(
        CorpusImport, models.PROTECT, null=True, blank=True, related_name="summaries"
    )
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


class Original(models.Model):
    """The Word, CDA or FHIR file that a summary's text was read out of."""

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
    section = models.ForeignKey(Section, models.CASCADE, related_name="sentences")
    position = models.PositiveIntegerField()
    starts_line = models.BooleanField(default=False)
    text = models.TextField()

    class Meta:
        ordering = ["position"]
