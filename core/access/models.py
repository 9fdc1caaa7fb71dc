from django.conf import settings
from django.db import models


class TemporaryPassword(models.Model):
    """An admin knows this person's password, so the log cannot yet tell the two apart."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
