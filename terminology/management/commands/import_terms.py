from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from core.commands import MedSumCommand
from core.errors import InputError
from core.files import ENCODING_HELP, encoding_named, read_path, refuse
from terminology.classes import class_named
from terminology.readers import ReadOptions, read_terms
from terminology.selectors import semantic_mapping
from terminology.services import import_terms

REJECTIONS_SHOWN = 10


class Command(MedSumCommand):
    help = "Imports terms from tables, a formulary, TBX, FHIR code systems or UMLS files."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("files", nargs="+", metavar="FILE")
        add("--approved", action="store_true", help="the hospital has reviewed these terms")
        add("--class", dest="class", default="", help="the class of rows that name none")
        add("--vocabularies", default="", help="UMLS sources to take, such as MSH,SNOMEDCT_US")
        add("--skip-bad-rows", action="store_true", help="import the rest if a row is malformed")
        add("--encoding", default="", help=ENCODING_HELP)
        add("--dry-run", action="store_true", help="report, and change nothing")
        add("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        default_class = class_named(options["class"])
        if options["class"] and not default_class:
            raise InputError(f"There is no class called {options['class']}.")
        vocabularies = frozenset(options["vocabularies"].upper().replace(",", " ").split())
        names = [str(name) for name in options["files"]]
        # Only a regular file can be looked into and then read again.
        files = [Path(name) if Path(name).is_file() else read_path(name) for name in names]
        encoding = encoding_named(options["encoding"])
        report = import_terms(
            name=", ".join(Path(name).name for name in names),
            rows=read_terms(
                files, ReadOptions(default_class, semantic_mapping(), vocabularies, encoding)
            ),
            approved=options["approved"],
            user=None,
            skip_bad_rows=options["skip_bad_rows"],
            dry_run=options["dry_run"],
        )
        counts = report["counts"]
        for row in report["samples"].get("rejected", [])[:REJECTIONS_SHOWN]:
            self.note(f"Skipped {refuse(row['file'], row['reason'], row['number'])}")
        for each in report["left_out"]:
            self.note(str(each))
        if report["product_count"]:
            counts = {**counts, "products": report["product_count"]}
            self.note(f"Products for the formulary: {counts['products']:,}.")
        if options["json"]:
            self.write_json(counts)
            return
        self.stdout.write(
            "{new} new, {changed} changed, {conflicting} conflicting, {unchanged} unchanged, "
            "{rejected} rejected.".format(**counts)
        )
        if counts["held_back"]:
            self.stdout.write(f"{counts['held_back']} will not be used until they are approved.")
