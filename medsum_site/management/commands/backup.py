import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from core import audit
from core.commands import MedSumCommand
from core.errors import UserError
from medsum_site import processes
from medsum_site.backup.writing import save_backup, write_backup


class Command(MedSumCommand):
    help = "Write everything stored to one file. The site may be in use meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- for standard output")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        if file == "-" and sys.stdout.isatty():
            raise UserError("A backup is not text. Name a file, or redirect standard output.")
        audit.record(None, "backup.make", encrypted=bool(settings.MEDSUM_BACKUP_KEY))
        with processes.interruptible():
            rows = _to_standard_output() if file == "-" else save_backup(Path(file))
        if settings.MEDSUM_BACKUP_KEY:
            self.note(f"Backed up {rows:,} rows, encrypted.")
        else:
            self.note(
                f"Backed up {rows:,} rows. The file holds patient text and is not encrypted: "
                "see `medsum backup_key`."
            )


def _to_standard_output() -> int:
    try:
        # A stream of our own, or Python would try its unwritten bytes again as it exits.
        with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as stream:
            return write_backup(stream)
    except OSError as error:
        raise UserError(f"Standard output: {error.strerror}. The backup is not whole.") from None
