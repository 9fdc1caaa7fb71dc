from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from patterns.extension import extend_patterns
from patterns.mining.selectors import latest_run


class Command(MedSumCommand):
    help = "Derive unreviewed translations from the approved patterns, by coverage and by cluster."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        if latest_run() is None:
            self.note("Nothing has been mined, so little can be derived. Run `medsum mine` first.")
        result = extend_patterns(user=None)
        if options["json"]:
            self.write_json(result._asdict())
        else:
            self.stdout.write(str(result))
