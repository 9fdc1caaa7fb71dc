from typing import Any

from django.conf import settings
from django.core.management import call_command
from filelock import FileLock

from annotate.sheets.services import load_starter_explanations
from core.commands import MedSumCommand, require_connection
from patterns.instructions.services import load_starter_instructions
from patterns.services import load_starter_patterns
from terminology.services import load_starter_terms
from translation.catalogue.building import ensure_starter_model
from translation.learning.services.remembering import follow_releases


class Command(MedSumCommand):
    help = "Create or upgrade the database, load the starter pack and build the model."
    needs_database = False
    requires_system_checks = "__all__"

    def handle(self, *args: Any, **options: Any) -> None:
        require_connection()
        with FileLock(settings.MEDSUM_HOME / "init.lock"):
            self.note("Preparing the database…")
            call_command("migrate", verbosity=0, interactive=False)
            self.note("Loading the starter pack…")
            load_starter_terms()
            load_starter_patterns()
            load_starter_instructions()
            load_starter_explanations()
            ensure_starter_model(self.show_training)
            follow_releases()  # An upgrade may have set the memory aside, to be screened again.
        self.note("MedSum is ready.")

    def show_training(self, share: float) -> None:
        self.note(f"Building the translation model… {share:.0%}")
