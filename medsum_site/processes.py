"""The long-running processes: web server, worker and scheduler, and all three together."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import Error, connection

from core import jobs
from core.errors import UserError
from core.files import MAX_FILE_BYTES, MEGABYTE

logger = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
# On a busy machine a clinician's keystroke goes before a draft, and a draft before mining.
NICENESS = {jobs.Queue.DRAFTS: 5, jobs.Queue.MINING: 8}


def web_server(host: str, port: int, threads: int = 8) -> Any:
    """A server that is listening, and answers once its `run` is called."""
    from waitress.server import create_server

    from medsum_site.wsgi import application

    try:
        return create_server(
            application,
            host=host,
            port=port,
            threads=threads,
            ident="",
            connection_limit=500,
            asyncore_use_poll=True,
            max_request_body_size=MAX_FILE_BYTES + MEGABYTE,
            # Larger bodies would go to temporary files, and they are patient text.
            inbuf_overflow=sys.maxsize,
            outbuf_overflow=sys.maxsize,
            # Django decides whether to believe the proxy's headers.
            clear_untrusted_proxy_headers=False,
        )
    except (OSError, OverflowError, ValueError) as error:
        raise UserError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from None


def run_worker(queue: jobs.Queue) -> None:
    """One job at a time in this process, so a model is loaded once. Start more for more."""
    from celery.exceptions import SecurityWarning

    from medsum_site.celery import app

    # Its warning to root is about pickled messages. Ours are JSON, and hold an id.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    if queue == jobs.Queue.DRAFTS:
        _load_drafter()
    os.nice(NICENESS[queue])
    name = f"{queue}-{os.getpid()}@%h"
    options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--queues={queue}", f"--hostname={name}", *options])


def _load_drafter() -> None:
    from translation.catalogue.drafter import current_drafter

    try:
        current_drafter("builtin")
    except UserError as error:
        logger.warning("Drafting is not ready: %s", error)


def run_scheduler(each_round: Callable[[], None] = lambda: None) -> None:
    while True:
        each_round()
        try:
            jobs.requeue_stalled()
        except Error:
            logger.warning("The scheduler is waiting for the database.")
            connection.close()
        time.sleep(min(5, settings.MEDSUM_JOB_STALL_SECONDS / 3))


def exit_with_parent() -> None:
    """Standard input is a pipe from `medsum serve`, and closes even if that is killed."""

    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def exit_on_terminate() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


@contextmanager
def interruptible() -> Iterator[None]:
    """A request to stop unwinds the work inside as any failure does, and ends in a message."""
    stops = (signal.SIGTERM, signal.SIGHUP)
    heeded = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]
    for stop in heeded:
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        raise UserError("Interrupted before the end.") from None
    finally:
        for stop in heeded:
            signal.signal(stop, signal.SIG_DFL)


def serve(port: int, announce: Callable[[str], None]) -> None:
    """The web server, the scheduler, and a worker per queue that is restarted if it dies."""
    server = web_server(LOOPBACK, port)
    workers: dict[jobs.Queue, subprocess.Popen[bytes]] = {}

    def start_missing_workers() -> None:
        for queue in jobs.Queue:
            if queue not in workers or workers[queue].poll() is not None:
                # -P: a folder named `core` in the user's directory must not shadow ours.
                command = [sys.executable, "-P", "-m", "medsum_site", "worker", "--queue", queue]
                workers[queue] = subprocess.Popen(
                    [*command, "--supervised"],
                    stdin=subprocess.PIPE,
                    env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                    # Out of reach of Ctrl-C. Not a new session, which Linux would schedule apart.
                    process_group=0,
                )

    threading.Thread(target=run_scheduler, args=[start_missing_workers], daemon=True).start()
    exit_on_terminate()
    announce(f"http://{LOOPBACK}:{server.effective_port}/")
    server.run()
