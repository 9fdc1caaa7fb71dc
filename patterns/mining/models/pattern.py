from django.db import models

from patterns import notation
from patterns.mining.models.run import Run
from patterns.models import KeyedPattern


class MinedPattern(KeyedPattern):
    """A pattern that passed step (c). Decisions refer to its key, which outlives the run."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="patterns", db_index=False)
    key = models.CharField(max_length=notation.MAX_LENGTH)
    order = models.PositiveSmallIntegerField()
    is_class = models.BooleanField()
    count = models.PositiveIntegerField()
    summary_count = models.PositiveIntegerField()
    token_count = models.PositiveIntegerField(default=0)  # Of the corpus, inside its occurrences.
    # Not a relation: a sentence may be deleted or mended after the run.
    sample_ids = models.JSONField(default=list, blank=True)

    # The rest is null for a covered pattern. Class and lexical patterns each have a queue, whose
    # positions start at 1. Clusters are numbered by rank, those of class patterns first.
    cluster = models.PositiveIntegerField(null=True, blank=True)
    position = models.PositiveIntegerField(null=True, blank=True)  # In the run's chosen order.
    gain_position = models.PositiveIntegerField(null=True, blank=True)
    round_robin_position = models.PositiveIntegerField(null=True, blank=True)
    new_text_position = models.PositiveIntegerField(null=True, blank=True)
    frequency_position = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="one_key_per_run")]
        indexes = [
            models.Index(fields=["run", "is_class", "position"]),
            models.Index(fields=["run", "cluster"]),
        ]


class Cover(models.Model):
    """`whole` is `part` and one other complete piece, side by side: the paper's Table 7."""

    whole = models.ForeignKey(MinedPattern, models.CASCADE, related_name="covers")
    part = models.ForeignKey(MinedPattern, models.CASCADE, related_name="covered_by")
    start = models.PositiveSmallIntegerField()  # Of the part within the whole.

    @property
    def relation(self) -> str:
        """As the paper writes it: 5=3+2."""
        first = self.start or self.part.order
        return f"{self.whole.order}={first}+{self.whole.order - first}"
