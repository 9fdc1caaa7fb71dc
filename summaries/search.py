"""Searching summaries by the starts of words, on each database's own full-text index."""

import re
from typing import Any

from django.db import connection, connections, transaction
from django.db.models import Q
from django.db.models.expressions import RawSQL

_MAX_WORDS = 10
_FEW = 50


def _searched(row: str) -> str:
    columns = ("patient_name", "chart_number", "external_id", "text")
    return " || ' ' || ".join(f"{row}{column}" for column in columns)


_ADD = f"INSERT INTO summaries_search (rowid, words) VALUES (new.id, {_searched('new.')});"
_DROP = (
    "INSERT INTO summaries_search (summaries_search, rowid, words) "
    f"VALUES ('delete', old.id, {_searched('old.')});"
)
_INSTALL = {
    "sqlite": [
        "CREATE VIRTUAL TABLE IF NOT EXISTS summaries_search "
        "USING fts5(words, content='', detail=none)",
        *(
            f"CREATE TRIGGER IF NOT EXISTS summaries_search_{name} "
            f"AFTER {event} ON summaries_summary BEGIN {action} END"
            for name, event, action in [
                ("insert", "INSERT", _ADD),
                ("delete", "DELETE", _DROP),
                ("update", "UPDATE OF patient_name, chart_number, external_id, text", _DROP + _ADD),
            ]
        ),
    ],
    "postgresql": [
        # Punctuation goes first, or the parser would take "s/p" for a path and keep it whole.
        "ALTER TABLE summaries_summary ADD COLUMN IF NOT EXISTS search tsvector "
        "GENERATED ALWAYS AS "
        f"(strip(to_tsvector('simple', regexp_replace({_searched('')}, "
        "'[[:punct:]，。、：；（）【】「」]', ' ', 'g')))) STORED",
        "CREATE INDEX IF NOT EXISTS summaries_search ON summaries_summary USING gin (search)",
    ],
}


def install_index(using: str, **kwargs: Any) -> None:
    """Run after every migration, because SQLite drops a table's triggers when it alters it."""
    database = connections[using]
    tables = database.introspection.table_names()
    if "summaries_summary" not in tables:
        return
    with transaction.atomic(using), database.cursor() as cursor:
        for statement in _INSTALL[database.vendor]:
            cursor.execute(statement)
        if database.vendor == "sqlite" and "summaries_search" not in tables:
            cursor.execute(
                "INSERT INTO summaries_search (rowid, words) "
                f"SELECT id, {_searched('')} FROM summaries_summary"
            )


def matching(query: str, field: str = "pk") -> Q:
    """Summaries where each word of the query starts a word of the name, numbers or text.

    `field` is the summary's id as the filtered model calls it, such as "summary_id".
    """
    words = re.findall(r"[^\W_]+", query[:500])[:_MAX_WORDS]
    if not words:
        return Q(**{f"{field}__in": []}) if query.strip() else Q()
    if connection.vendor == "sqlite":
        sql = "SELECT rowid FROM summaries_search WHERE summaries_search MATCH %s"
        terms = " ".join(f'"{word}"*' for word in words)
    else:
        sql = "SELECT id FROM summaries_summary WHERE search @@ to_tsquery('simple', %s)"
        terms = " & ".join(f"{word}:*" for word in words)
        # The planner expects hundreds of matches for any prefix, and would then walk the whole
        # of the joined table to find one chart number.
        with connection.cursor() as cursor:
            cursor.execute(f"{sql} ORDER BY id DESC LIMIT {_FEW}", [terms])
            ids = [row[0] for row in cursor.fetchall()]
        if len(ids) < _FEW:
            return Q(**{f"{field}__in": ids})
    return Q(**{f"{field}__in": RawSQL(sql, [terms])})
