from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from core.files import read_path
from patterns import exchange


class Command(MedSumCommand):
    help = "Import patterns from a TSV, CSV or xlsx table with the columns english and chinese."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="the table, or - for standard input")
        parser.add_argument("--approved", action="store_true", help="put them in force at once")
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        file = read_path(options["file"], exchange.MAX_BYTES)
        result = exchange.import_patterns(file=file, approved=options["approved"], user=None)
        if options["json"]:
            self.write_json(result._asdict())
        else:
            self.stdout.write(str(result))
