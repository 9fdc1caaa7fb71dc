from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from medsum_site import processes


class Command(MedSumCommand):
    help = "Run the web server and its workers, on this machine's loopback address."
    requires_system_checks = "__all__"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        processes.serve(port, self.announce)

    def announce(self, address: str) -> None:
        self.stdout.write(f"MedSum is at {address} (Ctrl+C stops it)")
        self.stdout.flush()
