"""Triggers with which the database itself refuses to change or delete the audit log.

They allow one change. An event about a term quotes its wording, which may turn out to be a
patient's, so erasure may put `ERASED` in the place of such an event's details.
"""

import json
from typing import Any

from django.db import connections, transaction

TABLE, MENTIONS = "core_auditevent", "core_auditmention"
ERASED = {"erased": True}
QUOTING_ACTIONS = "term."

_MESSAGE = "'The audit log is append-only.'"
_KEPT = ("id", "at", "actor", "action", "subject_type", "subject_id")
_IS_ERASURE = " AND ".join(
    [
        f"old.action LIKE '{QUOTING_ACTIONS}%'",
        f"new.details = '{json.dumps(ERASED)}'",
        *(f"new.{column} = old.{column}" for column in _KEPT),
    ]
)


def _sqlite_guards(table: str, prefix: str, update_condition: str = "") -> list[str]:
    triggers = {
        "update": f"UPDATE ON {table} {update_condition}",
        "delete": f"DELETE ON {table}",
        # INSERT OR REPLACE removes the old row without running the delete trigger.
        "replace": f"INSERT ON {table} WHEN EXISTS (SELECT 1 FROM {table} WHERE id = new.id)",
    }
    return [
        statement
        for name, event in triggers.items()
        for statement in (
            f"DROP TRIGGER IF EXISTS {prefix}_no_{name}",
            f"CREATE TRIGGER {prefix}_no_{name} BEFORE {event} "
            f"BEGIN SELECT RAISE(ABORT, {_MESSAGE}); END",
        )
    ]


_GUARDS = {
    "sqlite": [
        *_sqlite_guards(TABLE, "audit", f"WHEN NOT ({_IS_ERASURE})"),
        *_sqlite_guards(MENTIONS, "mention"),
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"RAISE EXCEPTION {_MESSAGE} USING ERRCODE = 'integrity_constraint_violation'; END $$",
        "CREATE OR REPLACE TRIGGER audit_no_change BEFORE DELETE OR TRUNCATE "
        f"ON {TABLE} FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()",
        f"CREATE OR REPLACE TRIGGER audit_no_update BEFORE UPDATE ON {TABLE} "
        f"FOR EACH ROW WHEN (NOT ({_IS_ERASURE})) EXECUTE FUNCTION audit_refuse()",
        "CREATE OR REPLACE TRIGGER mention_no_change BEFORE UPDATE OR DELETE OR TRUNCATE "
        f"ON {MENTIONS} FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()",
    ],
}


def guard_audit_log(using: str, **kwargs: Any) -> None:
    """Run after every migration, because SQLite drops a table's triggers when it alters it."""
    database = connections[using]
    if MENTIONS in database.introspection.table_names():
        with transaction.atomic(using), database.cursor() as cursor:
            for statement in _GUARDS[database.vendor]:
                cursor.execute(statement)
