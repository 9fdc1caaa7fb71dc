from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from core.files import File, read_path
from core.jobs import finish_here
from translation.catalogue.models import ModelVersion
from translation.learning import jobs, selectors
from translation.learning.reports import describe_trial, trial_json
from translation.learning.services import remembering
from translation.learning.tmx import Unit, read_tmx
from translation.pipeline.parallel import read_pairs


class Command(MedSumCommand):
    help = "Learn from all released work, after taking in the approved pairs of FILE, if given."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", metavar="FILE", help='JSON Lines of {"en", "zh"}, a table, or TMX'
        )
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: Any, file: str | None, json: bool, **options: Any) -> None:
        imported = self._take_in(read_path(file)) if file else None
        self.note("Learning from the memory…")
        job = finish_here(jobs.start_study(user=None, retrain=True))
        outcome = job.result or {}
        version = ModelVersion.objects.filter(pk=outcome.get("version") or 0).first()
        in_use = selectors.entries_by_state()["used"].count()
        if json:
            self.write_json(
                {
                    "imported": imported and imported._asdict(),
                    "memory": in_use,
                    "proposals": outcome.get("proposals", 0),
                    "model": trial_json(version),
                }
            )
            return
        if imported:
            self.stdout.write(
                f"Pairs added: {imported.added}. Held back: {imported.held}. "
                f"Known already: {imported.known}."
            )
        self.stdout.write(f"Sentences in the memory: {in_use}.")
        self.stdout.write(f"Recurring corrections: {outcome.get('proposals', 0)}.")
        self.stdout.write(describe_trial(version) if version else "Nothing is new to train on.")

    def _take_in(self, file: File) -> remembering.Intake:
        if file.suffix in (".tmx", ".xml"):
            reading = read_tmx(file)
            units = reading.units
            if reading.incomplete:
                self.note(f"Left out because a placeholder stands for words: {reading.incomplete}.")
        else:
            units = [Unit(*pair) for pair in read_pairs(file)]
        entries = remembering.prepare_import(units)
        intake = remembering.import_entries(
            entries=entries, source=file.name.rpartition("/")[2], approved=True, user=None
        )
        for number, entry in enumerate(entries, start=1):
            if entry.hold:
                self.note(f"Pair {number} is held back. {entry.get_hold_display()}.")
        return intake
