from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from core.commands import MedSumCommand
from core.errors import InputError
from core.files import refuse
from language.standing import Standing
from terminology.exporting import FORMATS, export_terms
from terminology.selectors import search_terms


class Command(MedSumCommand):
    help = "Writes the terms as TSV, CSV, xlsx or TBX."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", nargs="?", default="-", metavar="FILE", help="default: standard output")
        add("--format", choices=FORMATS, help="default: FILE's ending, or else tsv")
        add("--standing", choices=[standing.value for standing in Standing], default="")
        add("--source", default="")

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["file"])
        ending = path.suffix.lower().lstrip(".")
        file_format = options["format"] or (ending if ending in FORMATS else "tsv")
        if str(path) == "-" and file_format == "xlsx":
            raise InputError("Name a FILE for the workbook.")
        terms = search_terms(standing=options["standing"], source=options["source"])
        content = export_terms(terms, file_format)
        if str(path) == "-":
            self.stdout.write(content.decode(), ending="")
            return
        try:
            path.write_bytes(content)
        except OSError as error:
            raise refuse(str(path), f"{error.strerror}.") from None
