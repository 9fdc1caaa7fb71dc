from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Job, StoredFile
from language.entries import MAX_TERM_LENGTH, PROPOSAL_SOURCE, Entry, term_words
from language.slots import SlotClass
from language.standing import Standing, standing_choices
from language.vetting import reason_to_hold_back
from terminology.classes import class_choices


def _person() -> Any:
    return models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )


class LexiconState(models.Model):
    """One row, which each change of terms locks and each process reads before it tags."""

    revision = models.PositiveBigIntegerField(default=0)
    # Terms that were deleted or changed in bulk are not caught up with one by one.
    rebuild_revision = models.PositiveBigIntegerField(default=0)
    # Tells a revision from one of the same number that was rolled back or restored.
    stamp = models.CharField(max_length=32, blank=True)


class TermImport(models.Model):
    class Status(models.TextChoices):
        PREVIEW = "preview", _("Not imported yet")
        APPLIED = "applied", _("Import finished")
        UNDONE = "undone", _("Undone")

    name = models.CharField(max_length=255)
    files = models.ManyToManyField(StoredFile, blank=True, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.PREVIEW)
    approved = models.BooleanField(default=False)
    default_class = models.CharField(max_length=10, blank=True, choices=class_choices)
    report = models.JSONField(null=True, blank=True)
    replaced = models.JSONField(default=dict, blank=True)  # Changed terms as they were, by id.
    held = models.JSONField(default=dict, blank=True)  # See `Plan.held`.
    encoding = models.CharField(max_length=10, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    created_by = _person()
    created_at = models.DateTimeField(default=timezone.now)


class Product(models.Model):
    """A row of the hospital's formulary. The newest import that holds a product speaks for it."""

    term_import = models.ForeignKey(TermImport, models.CASCADE, related_name="products")
    code = models.CharField(max_length=60, blank=True)
    names = models.JSONField(default=list)
    chinese = models.CharField(max_length=MAX_TERM_LENGTH, blank=True)
    purpose = models.CharField(max_length=MAX_TERM_LENGTH, blank=True)


class Term(models.Model):
    """One reading of an English term."""

    english = models.CharField(_("English"), max_length=MAX_TERM_LENGTH)
    key = models.CharField(max_length=2 * MAX_TERM_LENGTH)  # See `term_key`.
    slot_class = models.CharField(_("Class"), max_length=10, choices=class_choices)
    chinese = models.CharField(_("Chinese"), max_length=MAX_TERM_LENGTH, blank=True)
    standing = models.CharField(
        max_length=10, choices=standing_choices, default=Standing.UNREVIEWED.value
    )
    source = models.CharField(max_length=100)
    code = models.CharField(max_length=60, blank=True)  # In the source's own code system.
    note = models.TextField(_("Note"), blank=True)
    ambiguous = models.BooleanField(default=False)
    priority = models.PositiveBigIntegerField(default=0)  # The revision that approved it.
    settled = models.BooleanField(default=False)  # Staff have seen it beside its rivals.
    revision = models.PositiveBigIntegerField(default=0, db_index=True)
    # Cleared when a person changes the term, so that undoing the import spares their work.
    last_import = models.ForeignKey(
        TermImport, models.PROTECT, null=True, blank=True, related_name="terms"
    )
    changed_by = _person()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key", "slot_class", "chinese"], name="one_term_per_reading"
            )
        ]

    def __str__(self) -> str:
        return self.english

    @property
    def entry(self) -> Entry:
        return Entry(
            self.english, SlotClass(self.slot_class), self.chinese, Standing(self.standing),
            self.source, self.pk, self.ambiguous, self.priority,
        )  # fmt: skip

    @property
    def reason_held_back(self) -> str:
        is_refused = self.standing == Standing.REJECTED or self.source == PROPOSAL_SOURCE
        return "" if is_refused else reason_to_hold_back(self.entry, term_words(self.english))


class ClassReport(models.Model):
    """A doctor's word that some text is tagged with the wrong class."""

    english = models.CharField(max_length=MAX_TERM_LENGTH)
    slot_class = models.CharField(max_length=10, choices=class_choices)
    suggested_class = models.CharField(max_length=10, blank=True, choices=class_choices)
    note = models.TextField(blank=True)
    is_open = models.BooleanField(default=True)
    reported_by = _person()
    reported_at = models.DateTimeField(default=timezone.now)


class SemanticTypeChoice(models.Model):
    """A UMLS semantic type that this hospital maps otherwise than MedSum does."""

    tui = models.CharField(max_length=4, primary_key=True)
    slot_class = models.CharField(max_length=10, blank=True, choices=class_choices)


class TermCount(models.Model):
    """How often a term occurred in the corpus when it was last counted."""

    key = models.CharField(max_length=2 * MAX_TERM_LENGTH, primary_key=True)
    count = models.PositiveIntegerField()


class UnknownWord(models.Model):
    """A word of the corpus that no term covered when it was last counted."""

    key = models.CharField(max_length=60, primary_key=True)
    written = models.CharField(max_length=60)
    count = models.PositiveIntegerField(db_index=True)
    ignored = models.BooleanField(default=False)
