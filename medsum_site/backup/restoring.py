"""Replacing the database with a backup, in one transaction.

The tables are built as they stood when the backup was made, filled, and then migrated to the
present. That is how a later release opens an earlier one's backup.
"""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from core import audit, caching
from core.files import MEGABYTE, refuse
from medsum_site.backup import tables

_BATCH_BYTES = MEGABYTE


class Backup:
    def __init__(self, stream: IO[bytes], name: str) -> None:
        """Refuses a file that is no backup, or is a later release's."""
        self.name = name
        with self._refusing_damage():
            self._archive = zipfile.ZipFile(stream)
            with self._archive.open(tables.MANIFEST) as member:
                manifest = json.loads(member.read(MEGABYTE))
            known = MigrationLoader(None).graph.nodes
            self._migrations = [(app, migration) for app, migration in manifest["migrations"]]
            if manifest["format"] != tables.FORMAT or not set(self._migrations) <= known.keys():
                raise refuse(name, "A later release of MedSum made this backup. Upgrade first.")
            self._tables: dict[str, Any] = manifest["tables"]
            self.made_at: str = manifest["made_at"]
            self.rows: int = sum(table["rows"] for table in self._tables.values())

    def restore(self) -> None:
        # SQLite alters tables only with its foreign keys off, and switches them only from outside
        # a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _drop_tables()
            state = MigrationExecutor(connection).migrate(self._migrations)
            models = tables.stored_models(state.apps)
            if connection.vendor == "postgresql":
                # A migration leaves the foreign keys that it adds immediate.
                connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
            with self._refusing_damage():
                if models.keys() != self._tables.keys():
                    raise refuse(self.name, "Its tables are not those of this release of MedSum.")
                for label, model in models.items():
                    self._load(label, model)
                connection.check_constraints()
            with connection.execute_wrapper(_checking_before_changes_of_schema):
                call_command("migrate", verbosity=0)
            audit.record(None, "backup.restore", made_at=self.made_at, rows=self.rows)
        caching.clear_all()
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE" if connection.vendor == "postgresql" else "PRAGMA optimize")

    def _load(self, label: str, model: tables.Model) -> None:
        table = self._tables[label]
        by_name = {field.attname: field for field in tables.columns(model)}
        if by_name.keys() != set(table["columns"]):
            raise refuse(self.name, f"Its table {label} is not that of this release of MedSum.")
        fields = [by_name[name] for name in table["columns"]]
        readers = [tables.from_json(field) for field in fields]
        _clear_seeded_rows(model)
        count = 0
        with self._archive.open(tables.member_name(label)) as member:
            while lines := member.readlines(_BATCH_BYTES):
                rows = [
                    [read(value) for read, value in zip(readers, json.loads(line), strict=True)]
                    for line in lines
                ]
                try:
                    _insert(model, fields, rows)
                except (DataError, ValueError):
                    raise refuse(
                        self.name,
                        f"A value in {label} is too long for this database, or holds a NUL.",
                    ) from None
                count += len(rows)
        if count != table["rows"]:
            raise refuse(self.name, f"Rows of {label} are missing.")
        if table["last_id"]:
            tables.set_last_id(model, table["last_id"])

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (
            EOFError,
            IntegrityError,
            KeyError,
            TypeError,
            ValidationError,
            ValueError,
            zipfile.BadZipFile,
            zlib.error,
        ):
            raise refuse(self.name, "It is not a MedSum backup, or it is damaged.") from None


def _checking_before_changes_of_schema(execute: Callable[..., Any], sql: Any, *rest: Any) -> Any:
    """PostgreSQL alters no table whose foreign keys wait to be checked, as all new rows' do."""
    if connection.vendor == "postgresql" and str(sql).startswith(("ALTER ", "CREATE ", "DROP ")):
        connection.check_constraints()
    return execute(sql, *rest)


def _drop_tables() -> None:
    """Ours only: the database may hold another program's tables too."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith(prefixes):
                cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} {cascade}")


def _clear_seeded_rows(model: tables.Model) -> None:
    """A migration may have put rows in, and the backup has its own copy of them."""
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")


def _insert(model: tables.Model, fields: list[Any], rows: list[list[Any]]) -> None:
    """Plain SQL, because saving a model would stamp it with today's time."""
    quote = connection.ops.quote_name
    names = ", ".join(quote(field.column) for field in fields)
    start = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES "
    placeholders = f"({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(start + placeholders, rows)
        else:
            values = [value for row in rows for value in row]
            cursor.execute(start + ", ".join([placeholders] * len(rows)), values)
