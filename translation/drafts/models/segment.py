import hashlib
import json

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from language.flags import Flag
from summaries.blocks import Kind
from translation.drafts.models.draft import Draft
from translation.drafts.models.row import Row
from translation.drafts.scope import Part, part_of


class Segment(Row):
    """A sentence and its Chinese as they stand. Its revisions say how they came to."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="segments")
    section = models.ForeignKey("summaries.Section", models.CASCADE, related_name="+")
    sentence = models.ForeignKey(
        "summaries.Sentence", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    position = models.PositiveIntegerField()
    is_heading = models.BooleanField(default=False)  # One that has no usual Chinese title.
    version = models.PositiveIntegerField(default=0)  # The number of the revision in force.
    changed_in = models.PositiveIntegerField(default=0)  # A version of the draft.
    machine = models.ForeignKey(
        "Revision", models.SET_NULL, null=True, blank=True, related_name="+"
    )  # The machine draft that the editing began from.
    editor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    confirmed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )  # Who has read it as it stands, flags and all.
    awaits_draft = models.BooleanField(default=True)
    awaits_model = models.BooleanField(default=False)  # The built-in draft stands in meanwhile.
    source_changed = models.BooleanField(default=False)  # Since the Chinese was last edited.
    withheld = models.BooleanField(default=False)
    readings = models.JSONField(default=dict, blank=True)
    own_flags = models.JSONField(default=list, blank=True)
    summary_flags = models.JSONField(default=list, blank=True)
    error_count = models.PositiveSmallIntegerField(default=0)  # Those not overridden.
    warning_count = models.PositiveSmallIntegerField(default=0)
    joined_to = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="absorbed"
    )  # Set when it leaves the summary; it stays for its history.

    class Meta:
        ordering = ["position"]

    @property
    def flags(self) -> list[Flag]:
        return [Flag.from_stored(row) for row in [*self.own_flags, *self.summary_flags]]

    @property
    def is_touched(self) -> bool:
        """No machine draft replaces a sentence that somebody has edited or confirmed."""
        return self.editor_id is not None or self.confirmed_by_id is not None

    @property
    def must_read(self) -> bool:
        """Any order, and all else on the sheet, unless it is in wording that was approved."""
        if self.machine and self.kind in (Kind.MEDICINE, Kind.INSTRUCTION, Kind.BOX):
            return self.machine.must_read
        return self.on_sheet and not self.block.is_header

    @property
    def is_order(self) -> bool:
        """A medicine, instruction or appointment on the sheet. Without one there is no sheet."""
        part = part_of(self.section.key, self.block)
        return self.on_sheet and part not in (Part.ALLERGIES, Part.DIAGNOSES)

    @property
    def states_allergies(self) -> bool:
        return self.on_sheet and part_of(self.section.key, self.block) == Part.ALLERGIES

    @property
    def needs_a_look(self) -> bool:
        if self.withheld:
            return False
        is_unread = self.confirmed_by_id is None
        return bool(self.error_count or (is_unread and (self.warning_count or self.must_read)))

    def finding_key(self, flag: Flag) -> str:
        """Names a flag on exactly this wording, so an override lapses when the text changes."""
        facts = [self.source, self.target, flag.check, dict(flag.params), flag.source_span]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]


class Cause(models.TextChoices):
    MACHINE = "machine", pgettext_lazy("revision", "Machine draft")
    EDIT = "edit", pgettext_lazy("revision", "Edited")
    ALTERNATIVE = "alternative", pgettext_lazy("revision", "Took an alternative")
    SIMILAR = "similar", pgettext_lazy("revision", "Took a similar sentence")
    READING = "reading", pgettext_lazy("revision", "Chose a reading")
    FIELDS = "fields", pgettext_lazy("revision", "Corrected the order")
    CARRIED = "carried", pgettext_lazy("revision", "Took a correction from another sentence")
    RESTORE = "restore", pgettext_lazy("revision", "Restored an earlier text")
    MEND = "mend", pgettext_lazy("revision", "Mended the English")
    SPLIT = "split", pgettext_lazy("revision", "Split")
    JOIN = "join", pgettext_lazy("revision", "Joined")


class Revision(models.Model):
    """One state of a sentence. Rows are added and never changed."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    cause = models.CharField(max_length=12, choices=Cause)
    # False for a text that lost a conflict, and for a machine draft of an edited sentence.
    applied = models.BooleanField(default=True)
    source = models.TextField()
    target = models.TextField(blank=True)
    medicines = models.JSONField(default=list, blank=True)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    editing_ms = models.PositiveIntegerField(default=0)
    save_id = models.CharField(max_length=64, blank=True)
    # Machine drafts only.
    engine = models.CharField(max_length=40, blank=True)
    model = models.CharField(max_length=200, blank=True)
    confidence = models.FloatField(null=True, blank=True)
    must_read = models.BooleanField(default=False)
    pieces = models.JSONField(default=list, blank=True)
    alternatives = models.JSONField(default=list, blank=True)
    refused = models.JSONField(default=list, blank=True)  # A model's answers: text and fault.
    engine_flags = models.JSONField(default=list, blank=True)
    flags = models.JSONField(default=list, blank=True)  # The engine's and the checks'.

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["segment", "number"], name="one_revision_a_number"),
            models.UniqueConstraint(
                fields=["segment", "save_id"],
                condition=~models.Q(save_id=""),
                name="one_revision_a_save",
            ),
            models.CheckConstraint(
                condition=models.Q(cause="machine") | models.Q(author__isnull=False),
                name="an_edit_has_an_author",
            ),
        ]


class Override(models.Model):
    """A clinician's reason for letting an error stand."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="overrides")
    finding_key = models.CharField(max_length=32)
    flag = models.JSONField()
    reason = models.TextField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["segment", "finding_key"], name="one_override_a_flag"),
            models.CheckConstraint(condition=~models.Q(reason=""), name="an_override_has_a_reason"),
        ]


class Withholding(models.Model):
    """A decision to leave a sentence out of the patient's copy, or to put it back."""

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="withholdings")
    withheld = models.BooleanField()
    reason = models.TextField(blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
