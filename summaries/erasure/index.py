"""Asking the search index which summaries hold a word."""

from collections.abc import Set

from django.db import connection

from summaries.erasure.traces import Words

_HOLDERS = {
    "sqlite": "SELECT rowid FROM summaries_search WHERE summaries_search MATCH %s LIMIT %s",
    "postgresql": "SELECT id FROM summaries_summary "
    "WHERE search @@ plainto_tsquery('simple', %s) LIMIT %s",
}


def is_held_outside(summary_ids: Set[int], words: Words) -> bool:
    """Whether a summary other than these holds all of the words."""
    with connection.cursor() as cursor:
        query = " ".join(f'"{word}"' for word in words)
        cursor.execute(_HOLDERS[connection.vendor], [query, len(summary_ids) + 1])
        return any(pk not in summary_ids for (pk,) in cursor)
