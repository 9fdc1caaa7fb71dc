from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from medsum_site import processes


class Command(MedSumCommand):
    help = "Run the web server alone."
    requires_system_checks = "__all__"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=processes.LOOPBACK)
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--threads", type=int, default=8)

    def handle(self, *args: Any, host: str, port: int, threads: int, **options: Any) -> None:
        server = processes.web_server(host, port, threads)
        processes.exit_on_terminate()
        self.note(f"Listening on {host}:{port}.")
        server.run()
