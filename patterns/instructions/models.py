from django.conf import settings
from django.db import models
from django.utils import timezone

from language.standing import Standing, standing_choices
from patterns.instructions.wording import Wording

CARER_LANGUAGES = {"id": "indonesian", "vi": "vietnamese"}  # Each code's field and column.


class Reviewed(models.Model):
    """Text that the starter pack supplies, and that a doctor may change, approve or withdraw."""

    standing = models.CharField(
        max_length=10, choices=standing_choices, default=Standing.UNREVIEWED.value
    )
    is_starter = models.BooleanField(default=False)  # And untouched, so an upgrade may renew it.
    changed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def version(self) -> str:
        """A form carries it, so that nobody approves or overwrites what they have not seen."""
        return self.changed_at.isoformat()


class Instruction(Reviewed):
    key = models.TextField(unique=True)  # Of its first English form, when it was added.
    topic = models.CharField(max_length=60, blank=True)
    english = models.TextField()
    chinese = models.TextField()
    indonesian = models.TextField(blank=True)
    vietnamese = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    @property
    def wording(self) -> Wording:
        texts = {code: getattr(self, name) for code, name in CARER_LANGUAGES.items()}
        for_carers = {code: text for code, text in texts.items() if text}
        return Wording(self.english, self.chinese, Standing(self.standing), for_carers, self.pk)
