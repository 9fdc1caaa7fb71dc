from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from core.files import read_path
from translation import services
from translation.parallel import read_pairs
from translation.versions import make_live, model_folder


class Command(MedSumCommand):
    help = "Train the phrase model on parallel text, together with the starter pack."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help='JSON Lines of {"en", "zh"}, or a table'
        )
        parser.add_argument("--without-starter", action="store_true", help="use these files alone")

    def handle(self, *args: Any, files: list[str], without_starter: bool, **options: Any) -> None:
        given = [pair for path in files for pair in read_pairs(read_path(path))]
        pairs = given if without_starter else services.starter_text() + given
        self.note(f"Training on {len(pairs):,} sentence pairs…")
        details = services.keep_base_text(given, not without_starter)
        version = services.train_version(pairs=pairs, origin="train", user=None, details=details)
        make_live(version=version, user=None)
        self.stdout.write(f"Model {version.name} is live: {model_folder(version) / 'moses.ini'}")
