"""What workers share. They may be on different machines, so it is all in the database."""

from django.db import models

from core.models import Job
from patterns.mining.models.run import Run, Step


class Chunk(models.Model):
    """One job's share of a step. Chunks hold patient text, and go when their run ends."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="chunks")
    step = models.CharField(max_length=1, choices=Step)
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    input = models.BinaryField(default=b"")
    output = models.BinaryField(null=True)  # Null until the chunk is done.


class CachedParse(models.Model):
    """Where a sentence's constituents are. The key is a hash of the parser and the words."""

    key = models.UUIDField(primary_key=True)
    constituents = models.BinaryField()


class CoverageSample(models.Model):
    """Random sentences of the latest run, as keys, to measure coverage on as doctors work."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="+")
    corpus = models.BinaryField()


class SharedWords(models.Model):
    """The words that several patients of a run have. A sample masks every other word."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="+")
    hashes = models.BinaryField()
