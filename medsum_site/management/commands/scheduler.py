from typing import Any

from core.commands import MedSumCommand
from medsum_site import processes


class Command(MedSumCommand):
    help = "Keep requeueing the jobs whose worker or message was lost."
    requires_system_checks = "__all__"

    def handle(self, *args: Any, **options: Any) -> None:
        processes.exit_on_terminate()
        processes.run_scheduler()
