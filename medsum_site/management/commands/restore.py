import shutil
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import DatabaseError, connection

from core import jobs
from core.access.numbers import summary_numbers
from core.commands import MedSumCommand, require_connection, require_current_database
from core.errors import UserError
from core.files import refuse
from core.models import AuditEvent, User
from core.storage_faults import DamagedDatabaseError, Fault, fault_behind
from medsum_site import processes
from medsum_site.backup import set_aside
from medsum_site.backup.encryption import decrypted
from medsum_site.backup.restoring import Backup
from summaries.erasure import repeating
from summaries.erasure.clearing import start_clearing


class Command(MedSumCommand):
    help = "Replace the database with a backup. Stop the web server and the workers first."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- for standard input")
        parser.add_argument(
            "--replace", action="store_true", help="go on although this database has accounts"
        )
        parser.add_argument(
            "--key", metavar="FILE", type=Path, help="the secret key of an encrypted backup"
        )
        parser.add_argument(
            "--undo-erasures",
            action="store_true",
            help="bring back summaries that were erased after the backup was made",
        )

    def handle(self, *args: Any, file: str, replace: bool, **options: Any) -> None:
        with processes.interruptible(), ExitStack() as stack:
            stream = stack.enter_context(_opened(file))
            backup = Backup(stack.enter_context(decrypted(stream, file, options["key"])), file)
            try:
                erasures = self._keep_present_data(replace)
            except DatabaseError as error:
                if fault_behind(error) is not Fault.DAMAGED:
                    raise
                erasures, aside = [], stack.enter_context(_damaged_moved(replace))
                self.note(f"The database is damaged, and is moved to {aside}.")
            backup.restore()
        self.stdout.write(f"Restored {backup.rows:,} rows, as they stood at {backup.made_at}.")
        if not options["undo_erasures"] and (again := repeating.erase_again(erasures)):
            jobs.finish_here(start_clearing())
            self.stdout.write(
                f"Erased again, as they were since: {', '.join(summary_numbers(again).values())}."
            )

    def _keep_present_data(self, replace: bool) -> list[AuditEvent]:
        """A restore must not be a way to lose the audit log. Returns the erasures in it."""
        require_connection()
        if connection.vendor == "sqlite":
            _check_sqlite()
        if AuditEvent._meta.db_table not in connection.introspection.table_names():
            return []
        require_current_database()
        if User.objects.exists() and not replace:
            raise UserError(
                "This database is in use: it has accounts. Add --replace to put the backup in "
                "its place. What it holds now is then saved in MEDSUM_HOME."
            )
        self.note(
            f"What the database held is saved in {set_aside.save_copy()}. To keep it, move it "
            "to your backups: erasing a summary that it holds leaves only its audit log."
        )
        return repeating.erasures()


def _check_sqlite() -> None:
    with connection.cursor() as cursor:
        if cursor.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise DamagedDatabaseError


@contextmanager
def _damaged_moved(replace: bool) -> Iterator[Path]:
    if connection.vendor != "sqlite":
        raise UserError(
            "This database is damaged, so its audit log cannot be saved. Leave it as it is, and "
            "restore into a new, empty database."
        )
    if not replace:
        raise UserError(
            "This database is damaged. Add --replace to put the backup in its place. "
            "Its file is then kept in MEDSUM_HOME."
        )
    with set_aside.damaged_sqlite_moved() as aside:
        yield aside


@contextmanager
def _opened(file: str) -> Iterator[IO[bytes]]:
    if file == "-":
        with tempfile.TemporaryFile(
            dir=settings.MEDSUM_HOME
        ) as copy:  # A zip is read from its end.
            shutil.copyfileobj(sys.stdin.buffer, copy)
            yield copy
        return
    try:
        stream = Path(file).open("rb")  # noqa: SIM115
    except OSError as error:
        raise refuse(file, f"{error.strerror}.") from None
    with stream:
        yield stream
