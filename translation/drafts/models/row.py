from django.db import models

from summaries.blocks import Block, Kind


class Row(models.Model):
    """A block of the summary with its Chinese."""

    source = models.TextField()
    target = models.TextField(blank=True)
    starts_line = models.BooleanField(default=False)
    kind = models.CharField(max_length=12, default=Kind.SENTENCE.value)
    layout = models.JSONField(default=dict, blank=True)
    # The orders that `target` says, stored. Empty once it has been reworded by hand.
    medicines = models.JSONField(default=list, blank=True)
    on_sheet = models.BooleanField(default=False)  # Whether the family sheet prints it.

    class Meta:
        abstract = True

    @property
    def block(self) -> Block:
        return Block.from_stored(self.source, self.kind, self.starts_line, self.layout)

    @block.setter
    def block(self, block: Block) -> None:
        self.source, self.kind = block.text, block.kind.value
        self.starts_line, self.layout = block.starts_line, block.layout()
