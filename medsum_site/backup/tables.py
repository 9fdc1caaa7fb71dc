"""What a backup holds, and how its values are written down."""

import base64
from collections.abc import Callable
from typing import Any

from django.apps.registry import Apps
from django.db import connection, models

FORMAT = 1
MANIFEST = "manifest.json"

# Sign-ins and lockouts should not outlive a restore, and Django makes the others again.
_LEFT_OUT = frozenset(["auth", "axes", "contenttypes", "sessions"])

Model = type[models.Model]


def stored_models(apps: Apps) -> dict[str, Model]:
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model._meta.app_label not in _LEFT_OUT
    }


def columns(model: Model) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def member_name(label: str) -> str:
    return f"tables/{label}.jsonl"


def has_blobs(model: Model) -> bool:
    return any(isinstance(field, models.BinaryField) for field in columns(model))


def to_json(value: Any) -> str:
    """For the values that JSON has no type for. Times keep their microseconds."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def from_json(field: Any) -> Callable[[Any], Any]:
    """A function from the column's written values to what the database driver takes."""
    if isinstance(field, models.JSONField) and not field.null:
        return lambda value: field.get_db_prep_value(value, connection)
    if isinstance(field, models.TextField | models.CharField | models.IntegerField):
        return lambda value: value
    return lambda value: field.get_db_prep_save(field.to_python(value), connection)


def last_id(model: Model) -> int:
    """The highest id ever given. The audit log may cite a deleted row's, so it is never reused."""
    if not isinstance(model._meta.pk, models.AutoField):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(
                "SELECT seq FROM sqlite_sequence WHERE name = %s", [model._meta.db_table]
            )
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)",
                [model._meta.db_table, model._meta.pk.column],
            )
        return (cursor.fetchone() or [0])[0] or 0


def set_last_id(model: Model, value: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, value])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [table, model._meta.pk.column, value],
            )
