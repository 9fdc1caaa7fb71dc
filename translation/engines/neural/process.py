"""Starting, asking, watching and stopping the process that holds a model."""

import json
import multiprocessing
import os
import subprocess
import sys
import threading
import weakref
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

from language.i18n import gettext as _
from translation.engines.base import EngineError
from translation.engines.generative import Reply
from translation.engines.outage import Outage

_RUNNER = Path(__file__).with_name("runner.py")


class ModelOptions(NamedTuple):
    source: str  # A GGUF file, a Transformers folder, or a name on the hub.
    seconds: float = 120
    load_seconds: float = 600


class ModelProcess:
    """The model is reached through a private pipe. One that dies or hangs is started again."""

    def __init__(self, options: ModelOptions) -> None:
        self.options = options
        self._lock = threading.RLock()
        self._outage = Outage()
        self._connection: Connection | None = None
        self._child: subprocess.Popen[bytes] | None = None
        self._stop: weakref.finalize | None = None

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child and self._child.poll() is None else None

    def load(self) -> None:
        with self._lock:
            self._outage.end()
            self._loaded()

    def generate(self, prompt: str, sentence: str, tokens: int) -> Reply:
        with self._lock:
            request = {"prompt": prompt, "sentence": sentence, "tokens": tokens}
            answer = self._exchange(self._loaded(), request, self.options.seconds)
        if "error" in answer:
            raise EngineError(_("The model failed with %(error)s.") % answer)
        return Reply(answer["text"], answer["finished"])

    def close(self) -> None:
        if self._stop:
            self._stop()
        self._connection = None

    def _loaded(self) -> Connection:
        if self._connection and self.pid:
            return self._connection
        self._outage.check()
        self.close()
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-P", _RUNNER, str(theirs.fileno()), self.options.source],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,  # A runtime's log may repeat the prompt.
                stderr=subprocess.DEVNULL,
                env={**os.environ, "HF_HUB_DISABLE_TELEMETRY": "1"},
                process_group=0,
            )
        self._stop = weakref.finalize(self, _end, self._child, ours)
        if cause := self._exchange(ours, None, self.options.load_seconds).get("error"):
            self.close()
            said = _("The model %(model)s could not be loaded: %(cause)s")
            raise self._outage.begin(said % {"model": self.options.source, "cause": cause})
        self._connection = ours
        return ours

    def _exchange(self, connection: Connection, request: Any, seconds: float) -> dict[str, Any]:
        try:
            if request:
                connection.send_bytes(json.dumps(request).encode())
            if connection.poll(seconds):
                return json.loads(connection.recv_bytes())
            cause = _("The model did not answer in time.")
        except (EOFError, OSError):
            cause = _("The model's process ended. The machine may be short of memory.")
        except BaseException:
            self.close()  # Or its late answer would be taken for the next sentence's.
            raise
        self.close()
        raise self._outage.begin(cause)


def _end(child: subprocess.Popen[bytes], connection: Connection) -> None:
    connection.close()
    child.kill()
    child.wait()
