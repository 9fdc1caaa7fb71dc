"""Taking deleted text out of SQLite's files: its search index, free pages and write-ahead log."""

import time

from django.db import connection

_WAIT_FOR_READERS_MS = 1000
_SECONDS_BETWEEN_TRIES = 5


def compact_database() -> None:
    """PostgreSQL's files are its administrator's, and its autovacuum reuses deleted rows' space."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO summaries_search (summaries_search) VALUES ('optimize')")
        cursor.execute("VACUUM")
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        # Emptying the log waits for readers, such as a backup, and keeps writers out meanwhile.
        cursor.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
        try:
            while cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                time.sleep(_SECONDS_BETWEEN_TRIES)
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")
