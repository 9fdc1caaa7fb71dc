from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.commands import MedSumCommand
from medsum_site.backup.encryption import make_key


class Command(MedSumCommand):
    help = "Write a new secret key for backups to FILE, and print the setting that uses it."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        self.stdout.write(f"MEDSUM_BACKUP_KEY={make_key(file)}")
        self.note(
            f"Only {file} opens the backups. Keep two copies of it, away from this server and "
            "from the backups, and then delete it here."
        )
