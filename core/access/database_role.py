"""A PostgreSQL role for the running site. It owns nothing, so it cannot unguard the audit log."""

from typing import Any

from django.conf import settings
from django.db import connections, transaction

from core.access.append_only import MENTIONS, TABLE


def grant_site_role(using: str, **kwargs: Any) -> None:
    """Run by the tables' owner after every migration, which may have made new tables."""
    database = connections[using]
    if database.vendor != "postgresql" or not settings.MEDSUM_DATABASE_ROLE:
        return
    quote = database.ops.quote_name
    role = quote(settings.MEDSUM_DATABASE_ROLE)
    ours = database.introspection.django_table_names(only_existing=True)
    if MENTIONS not in ours:
        return
    with transaction.atomic(using), database.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_roles WHERE rolname = %s", [settings.MEDSUM_DATABASE_ROLE])
        if not cursor.fetchone():
            cursor.execute(f"CREATE ROLE {role} LOGIN")
        if password := settings.MEDSUM_DATABASE_ROLE_PASSWORD:
            cursor.execute(f"ALTER ROLE {role} PASSWORD %s", [password])
        changing = ", ".join(quote(table) for table in ours if table not in (TABLE, MENTIONS))
        cursor.execute(f"GRANT SELECT, INSERT, UPDATE, DELETE ON {changing} TO {role}")
        cursor.execute(f"GRANT SELECT, INSERT ON {TABLE}, {MENTIONS} TO {role}")
        cursor.execute(f"GRANT UPDATE (details) ON {TABLE} TO {role}")
        cursor.execute(f"GRANT SELECT ON django_migrations TO {role}")
        for table in ours:
            for sequence in database.introspection.get_sequences(cursor, table):
                cursor.execute(f"GRANT SELECT ON SEQUENCE {quote(sequence['name'])} TO {role}")
