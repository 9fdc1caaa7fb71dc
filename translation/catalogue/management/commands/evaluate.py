from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from core.files import read_path
from translation.catalogue.drafter import current_drafter
from translation.pipeline.parallel import read_pairs
from translation.pipeline.scoring import evaluate


class Command(MedSumCommand):
    help = "Score drafts against reference translations."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help='JSON Lines of {"en", "zh"}, or a table')
        parser.add_argument("--engine", metavar="NAME", help="builtin, moses, neural or llm")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        pairs = read_pairs(read_path(options["file"]))
        scores = evaluate(current_drafter(options["engine"]), pairs)
        if options["json"]:
            self.write_json(scores)
            return
        signatures = scores.pop("signatures")
        for name, value in scores.items():
            self.stdout.write(f"{name:<22} {value!s:<10} {signatures.get(name, '')}".rstrip())
