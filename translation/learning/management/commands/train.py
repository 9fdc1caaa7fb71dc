from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from core.files import read_path
from translation.catalogue import building as services
from translation.catalogue.versions import make_live, model_folder
from translation.learning.held_out import split
from translation.learning.reports import describe_trial
from translation.learning.services.improving import adopt_if_no_worse
from translation.pipeline.parallel import read_pairs

# Fewer pairs than this are all needed for training.
FEWEST_TO_SPLIT = 100


class Command(MedSumCommand):
    help = "Train the phrase model on parallel text, together with the starter pack."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help='JSON Lines of {"en", "zh"}, or a table'
        )
        parser.add_argument("--without-starter", action="store_true", help="use these files alone")
        parser.add_argument(
            "--force", action="store_true", help="hold nothing out, and make it live untested"
        )

    def handle(
        self, *args: Any, files: list[str], without_starter: bool, force: bool, **options: Any
    ) -> None:
        given = [pair for path in files for pair in read_pairs(read_path(path))]
        judging = [] if force or len(given) < FEWEST_TO_SPLIT else split(given).judging
        held_out = {pair.en for pair in judging}
        pairs = [] if without_starter else services.starter_text()
        pairs += [pair for pair in given if pair.en not in held_out]
        self.note(f"Training on {len(pairs):,} sentence pairs…")
        details = services.keep_base_text(given, not without_starter)
        version = services.train_version(pairs=pairs, origin="train", user=None, details=details)
        if force:
            make_live(version=version, user=None)
            self.stdout.write(f"Model {version.name} is live.")
        else:
            self.note("Comparing it with the live model…")
            adopt_if_no_worse(candidate=version, held_out=judging or given, user=None)
            self.stdout.write(describe_trial(version))
        self.stdout.write(f"Its files are in {model_folder(version)}")
