from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from core.jobs import finish_here
from translation.catalogue.models import ModelVersion
from translation.learning import jobs
from translation.learning.reports import describe_trial, trial_json
from translation.learning.tuning import DECODERS


class Command(MedSumCommand):
    help = "Fit the phrase model's weights on held-out released pairs, and keep them if no worse."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--engine", choices=DECODERS, default="builtin", help="whose n-best lists to use"
        )
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: Any, engine: str, json: bool, **options: Any) -> None:
        self.note("Tuning…")
        job = finish_here(jobs.start_tuning(user=None, decoder=engine))
        version = ModelVersion.objects.filter(pk=(job.result or {}).get("version") or 0).first()
        if json:
            self.write_json({"model": trial_json(version)})
        else:
            self.stdout.write(
                describe_trial(version) if version else "No better weights were found."
            )
