"""Writing the audit log."""

from typing import Any

from django.db import models

from core.models import AuditEvent, User


def record(
    user: User | None, action: str, subject: models.Model | None = None, **details: Any
) -> AuditEvent:
    """Call it inside the change's transaction. Details are ids and counts, never patient text."""
    return AuditEvent.objects.create(
        actor=user.username if user else "",
        action=action,
        subject_type=subject._meta.model_name or "" if subject else "",
        subject_id=str(subject.pk) if subject else "",
        details=details,
    )
