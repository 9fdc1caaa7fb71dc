from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from core.files import read_path
from patterns.instructions import services


class Command(MedSumCommand):
    help = "Import instruction wordings from a table with the columns english and chinese."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="CSV, TSV or xlsx; - for standard input")
        parser.add_argument("--approved", action="store_true", help="a doctor has approved them")

    def handle(self, *args: Any, **options: Any) -> None:
        file = read_path(options["file"], services.MAX_BYTES)
        result = services.import_instructions(file=file, approved=options["approved"], user=None)
        self.stdout.write(str(result))
