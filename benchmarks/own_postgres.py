"""A PostgreSQL server of the benchmark's own, which it may kill."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg2

from tests.support import free_port

START_SECONDS = 180


def kill_tree(root: psutil.Process) -> None:
    root.suspend()  # So that it starts no more children.
    processes = [root, *root.children(recursive=True)]
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(processes, timeout=30)


class OwnPostgres:
    """With the default durability settings. It is removed at exit."""

    def __init__(self) -> None:
        on_path = [Path(found)] if (found := shutil.which("initdb")) else []
        candidates = on_path or sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        if not candidates:
            sys.exit("PostgreSQL's initdb was not found.")
        self.programs = candidates[-1].resolve().parent
        self.folder = tempfile.mkdtemp(prefix="medsum-postgres-")
        atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self.port = free_port()
        self.url = f"postgresql://medsum@127.0.0.1:{self.port}/postgres"
        self._run("initdb", "-U", "medsum", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8").wait()
        self.start()
        atexit.register(self.kill)

    def _run(self, program: str, *arguments: str) -> psutil.Popen:
        return psutil.Popen(
            [self.programs / program, "-D", self.folder, *arguments],
            user=self.user,
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def start(self) -> None:
        self.server = self._run("postgres", "-p", str(self.port), "-h", "127.0.0.1", "-k", "")
        deadline = time.monotonic() + START_SECONDS
        while self.server.poll() is None and time.monotonic() < deadline:
            with suppress(psycopg2.OperationalError):
                return psycopg2.connect(self.url).close()
            time.sleep(0.2)
        sys.exit("PostgreSQL did not start.")

    def kill(self) -> None:
        kill_tree(self.server)
