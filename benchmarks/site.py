"""A whole installation as separate processes on loopback, for the benchmarks that need one."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.common import ROOT, json_rows, scratch_site
from tests.support import free_port

if TYPE_CHECKING:
    from django.test import Client

    from core.models import User

START_SECONDS = 180
MODEL_PAIRS = 1500


class Site:
    """Its processes are named redis, web, drafts, mining and scheduler. Each can be restarted."""

    def __init__(self, folder: Path) -> None:
        self.ports = {"redis": free_port(), "web": free_port()}
        self.url = f"http://127.0.0.1:{self.ports['web']}"
        self.log = folder / "processes.log"
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        medsum = [sys.executable, str(ROOT / "manage.py")]
        redis = ["redis-server", "--bind", "127.0.0.1", "--save", "", "--loglevel", "warning"]
        self.commands = {
            "redis": [*redis, "--dir", str(folder), "--port", str(self.ports["redis"])],
            "web": [*medsum, "web", "--port", str(self.ports["web"])],
            "drafts": [*medsum, "worker", "--queue", "drafts"],
            "mining": [*medsum, "worker", "--queue", "mining"],
            "scheduler": [*medsum, "scheduler"],
        }

    def start(self, *names: str) -> None:
        """Returns once those that listen on a port do."""
        with self.log.open("ab") as log:
            for name in names:
                self.processes[name] = subprocess.Popen(
                    self.commands[name], stdout=log, stderr=log, process_group=0
                )
        for name in self.ports.keys() & names:
            self._await_port(name)

    def kill(self, *names: str) -> None:
        """With SIGKILL, so that nothing is tidied up."""
        for name in names:
            process = self.processes.pop(name)
            process.kill()
            process.wait()

    def _await_port(self, name: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.processes[name].poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.ports[name])) == 0:
                    return
            time.sleep(0.2)
        sys.exit(f"{name} did not start:\n{self.log.read_text()[-2000:]}")


@contextmanager
def hospital_site() -> Iterator[Site]:
    """Django set up on a scratch PostgreSQL database, with only Redis started."""
    with tempfile.TemporaryDirectory(prefix="medsum-site-") as folder:
        site = Site(Path(folder))
        try:
            site.start("redis")
            os.environ["REDIS_URL"] = f"redis://127.0.0.1:{site.ports['redis']}/0"
            scratch_site(postgres=True)
            yield site
        finally:
            site.kill(*site.processes)


def load_small_model() -> None:
    """The starter's terms, and a model on part of its sentences: far quicker than `medsum init`."""
    from terminology.services import load_starter_terms
    from terminology.starter import starter_tagger
    from translation.catalogue.building import starter_text
    from translation.catalogue.versions import add_version, make_live
    from translation.smt.training import train_model

    load_starter_terms()
    pairs = starter_text()
    with tempfile.TemporaryDirectory() as folder:
        train_model(pairs[:: len(pairs) // MODEL_PAIRS], starter_tagger(), Path(folder))
        version = add_version(folder=Path(folder), origin="starter", details={}, user=None)
    make_live(version=version, user=None)


def summary_texts(size: int) -> Iterator[str]:
    """Summaries of `size` real chart sentences, which the model has not seen."""
    from summaries.splitting import split_summary

    sentences: list[str] = []
    for row in json_rows("corpora/mtsamples.jsonl.gz"):
        if "HOSPITAL COURSE" in row["text"] or "HISTORY OF PRESENT" in row["text"]:
            found = (it.text for part in split_summary(row["text"]) for it in part.sentences)
            sentences += [text for text in found if text.endswith(".") and len(text) > 30]
        while len(sentences) >= size:
            yield "Course and Treatment:\n" + "\n\n".join(sentences[:size])
            del sentences[:size]


def signed_in(user: "User") -> "Client":
    from django.test import Client

    client = Client(headers={"Host": "127.0.0.1"})
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client
