import shutil
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from core.commands import MedSumCommand, require_connection, require_current_database
from core.errors import UserError
from core.files import refuse
from core.models import AuditEvent, User
from medsum_site.backup.restoring import Backup
from medsum_site.backup.writing import save_backup


class Command(MedSumCommand):
    help = "Replace the database with a backup. Stop the web server and the workers first."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- for standard input")
        parser.add_argument(
            "--replace", action="store_true", help="go on although this database has accounts"
        )

    def handle(self, *args: Any, file: str, replace: bool, **options: Any) -> None:
        require_connection()
        with _open(file) as stream:
            backup = Backup(stream, file)
            if AuditEvent._meta.db_table in connection.introspection.table_names():
                self._keep_present_data(replace)
            backup.restore()
        self.stdout.write(f"Restored {backup.rows:,} rows, as they stood at {backup.made_at}.")

    def _keep_present_data(self, replace: bool) -> None:
        """A restore must not be a way to lose the audit log."""
        require_current_database()
        if User.objects.exists() and not replace:
            raise UserError(
                "This database is in use: it has accounts. Add --replace to put the backup in "
                "its place. What it holds now is then saved in MEDSUM_HOME."
            )
        path = settings.MEDSUM_HOME / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
        save_backup(path)
        self.note(f"What the database held is saved in {path}.")


def _open(file: str) -> IO[bytes]:
    if file == "-":
        copy = tempfile.TemporaryFile(dir=settings.MEDSUM_HOME)  # noqa: SIM115  A zip is read from its end.
        shutil.copyfileobj(sys.stdin.buffer, copy)
        return copy
    try:
        return Path(file).open("rb")
    except OSError as error:
        raise refuse(file, f"{error.strerror}.") from None
