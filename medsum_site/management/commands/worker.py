from argparse import SUPPRESS, ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from core.jobs import Queue
from medsum_site import processes


class Command(MedSumCommand):
    help = "Run a Celery worker: `drafts` for drafting, `mining` for all long work."
    requires_system_checks = "__all__"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", required=True, choices=[queue.value for queue in Queue])
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, queue: str, supervised: bool, **options: Any) -> None:
        if supervised:
            processes.exit_with_parent()
        processes.run_worker(Queue(queue))
