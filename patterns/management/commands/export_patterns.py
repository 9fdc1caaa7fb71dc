import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any, cast

from core.commands import MedSumCommand
from core.files import refuse
from core.tables import CONTENT_TYPES, TableFormat
from patterns.exchange import export_patterns


class Command(MedSumCommand):
    help = "Write the patterns as a table of english, chinese and standing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", metavar="FILE", nargs="?", default="-", help="default: standard output"
        )
        parser.add_argument(
            "--format", choices=list(CONTENT_TYPES), help="default: by FILE's ending, or else tsv"
        )
        parser.add_argument("--approved", action="store_true", help="only the approved ones")

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["file"])
        ending = path.suffix.lower().removeprefix(".")
        table_format = options["format"] or (ending if ending in CONTENT_TYPES else "tsv")
        exported = export_patterns(
            table_format=cast(TableFormat, table_format),
            approved_only=options["approved"],
            user=None,
        )
        if options["file"] != "-":
            try:
                path.write_bytes(exported.content)
            except OSError as error:
                raise refuse(str(path), f"{error.strerror}.") from None
        elif table_format == "xlsx":
            sys.stdout.buffer.write(exported.content)
        else:
            self.stdout.write(exported.content.decode(), ending="")
        self.note(f"Patterns written: {exported.written}.")
        if exported.withheld:
            self.note(f"Left out because they may name a person: {exported.withheld}.")
