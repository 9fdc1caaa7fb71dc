"""Making a backup while the site is in use."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from core.errors import UserError
from medsum_site.backup import tables
from medsum_site.backup.encryption import encrypting
from medsum_site.backup.whole_file import whole_file


def save_backup(path: Path) -> int:
    """Only its owner can read the file."""
    if path.exists() and not path.is_file():
        raise UserError(f"{path}: It is a folder or a device. Name a file, or -.")
    try:
        with whole_file(path) as stream:
            return write_backup(stream)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None


def write_backup(stream: IO[bytes]) -> int:
    """Write every table as it stood at one moment, and return the number of rows."""
    with (
        encrypting(stream) as plain,
        zipfile.ZipFile(plain, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
        _snapshot(),
    ):
        contents = {
            label: _write_table(archive, label, model)
            for label, model in tables.stored_models(apps).items()
        }
        manifest = {
            "format": tables.FORMAT,
            "made_at": timezone.now().isoformat(),
            "migrations": MigrationLoader(connection).graph.leaf_nodes(),
            "tables": contents,
        }
        archive.writestr(tables.MANIFEST, json.dumps(manifest, indent=1))
    return sum(table["rows"] for table in contents.values())


def _write_table(archive: zipfile.ZipFile, label: str, model: tables.Model) -> dict[str, Any]:
    names = [field.attname for field in tables.columns(model)]
    rows = model._base_manager.order_by("pk").values_list(*names)
    encoder = json.JSONEncoder(default=tables.to_json, separators=(",", ":"))
    count = 0
    with archive.open(tables.member_name(label), "w", force_zip64=True) as member:
        for row in rows.iterator(chunk_size=1 if tables.has_blobs(model) else 1000):
            member.write(f"{encoder.encode(row)}\n".encode())
            count += 1
    return {"columns": names, "rows": count, "last_id": tables.last_id(model)}


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(durable=True), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # Our `atomic` takes SQLite's write lock, which would stop every edit until the end.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
