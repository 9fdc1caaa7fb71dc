import hashlib
from typing import Self

from django.db import models
from django.utils import timezone


class StoredFile(models.Model):
    """An upload or a model. Kept in the database, where every worker and backup finds it."""

    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64, db_index=True)
    size = models.PositiveBigIntegerField()
    content = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)

    @classmethod
    def store(cls, name: str, content: bytes) -> Self:
        digest = hashlib.sha256(content).hexdigest()
        return cls.objects.create(
            name=name[-255:], sha256=digest, size=len(content), content=content
        )

    def read(self) -> bytes:
        return bytes(self.content)
