import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core import audit
from core.commands import MedSumCommand
from core.errors import UserError
from medsum_site.backup.writing import save_backup, write_backup


class Command(MedSumCommand):
    help = "Write everything stored to one file. The site may be in use meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- for standard output")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        if file == "-" and sys.stdout.isatty():
            raise UserError("A backup is not text. Name a file, or redirect standard output.")
        audit.record(None, "backup.make")
        rows = write_backup(sys.stdout.buffer) if file == "-" else save_backup(Path(file))
        self.note(f"Backed up {rows:,} rows. The file holds patient text and is not encrypted.")
