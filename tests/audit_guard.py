"""Lets Django empty the test database, whose audit log refuses to be emptied."""

import pytest
from django.db import connection
from django.db.backends.base.operations import BaseDatabaseOperations

from core.access.append_only import MENTIONS, TABLE


@pytest.fixture(autouse=True, scope="session")
def flushable_audit_log():
    """A flush ends with the post_migrate signal, which puts the guard back."""
    flush = BaseDatabaseOperations.execute_sql_flush

    def unguard_and_flush(self, statements):
        guards = {
            "sqlite": ["audit_no_delete", "mention_no_delete"],
            "postgresql": [f"audit_no_change ON {TABLE}", f"mention_no_change ON {MENTIONS}"],
        }
        drops = [f"DROP TRIGGER IF EXISTS {guard}" for guard in guards[connection.vendor]]
        flush(self, [*drops, *statements])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseDatabaseOperations, "execute_sql_flush", unguard_and_flush)
        yield
