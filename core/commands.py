"""The base of MedSum's management commands."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from core.errors import UserError
from core.storage_faults import fault_behind


class MedSumCommand(BaseCommand):
    """Turns a `UserError` into a message and exit status 1, and asks for `init` when it is due."""

    needs_database = True
    # The checks import every page, which would double a short command's time.
    requires_system_checks: Any = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                require_current_database()
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(str(error)) from None
        except Exception as error:
            if fault := fault_behind(error):
                raise CommandError(fault.value) from None
            raise

    def write_json(self, value: Any) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False))

    def note(self, message: str) -> None:
        """Progress, on standard error so that standard output holds the result alone."""
        self.stderr.write(message, style_func=str)


def require_connection() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        cause = str(error).strip().splitlines()[0]
        raise UserError(f"The database cannot be reached: {cause}") from None


def require_current_database() -> None:
    require_connection()
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise UserError("The database is missing or out of date. Run `medsum init` first.")
