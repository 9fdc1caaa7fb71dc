from django.conf import settings
from django.db import models
from django.utils import timezone


class Token(models.Model):
    """A program's key to an account. Only the key's hash is stored."""

    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)
    # The rate limit is counted here, so that it holds across every web process.
    used_in_minute = models.DateTimeField(null=True, blank=True)
    uses = models.PositiveIntegerField(default=0)
