"""Triggers with which the database itself refuses to change or delete the audit log."""

from typing import Any

from django.db import connections

TABLE = "core_auditevent"
_MESSAGE = "'The audit log is append-only.'"


def _sqlite_trigger(name: str, event: str, condition: str = "") -> str:
    return (
        f"CREATE TRIGGER IF NOT EXISTS audit_no_{name} BEFORE {event} ON {TABLE} {condition} "
        f"BEGIN SELECT RAISE(ABORT, {_MESSAGE}); END"
    )


_GUARDS = {
    "sqlite": [
        _sqlite_trigger("update", "UPDATE"),
        _sqlite_trigger("delete", "DELETE"),
        # INSERT OR REPLACE removes the old row without running the delete trigger.
        _sqlite_trigger(
            "replace", "INSERT", f"WHEN EXISTS (SELECT 1 FROM {TABLE} WHERE id = new.id)"
        ),
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"RAISE EXCEPTION {_MESSAGE} USING ERRCODE = 'integrity_constraint_violation'; END $$",
        "CREATE OR REPLACE TRIGGER audit_no_change BEFORE UPDATE OR DELETE OR TRUNCATE "
        f"ON {TABLE} FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()",
    ],
}


def guard_audit_log(using: str, **kwargs: Any) -> None:
    """Run after every migration, because SQLite drops a table's triggers when it alters it."""
    database = connections[using]
    if TABLE in database.introspection.table_names():
        with database.cursor() as cursor:
            for statement in _GUARDS[database.vendor]:
                cursor.execute(statement)
