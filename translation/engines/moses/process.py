"""One Moses child process. It ends by itself when its parent dies, because its input closes."""

import os
import selectors
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

_LONGEST_ANSWER = 16 * 1024 * 1024
_KEPT_DIAGNOSTICS = 4096


class ProcessEndedError(Exception):
    """The process died, or wrote what Moses never would."""


class MosesProcess:
    def __init__(self, command: Sequence[str], folder: Path) -> None:
        self._child = subprocess.Popen(
            command,
            cwd=folder,  # Moses resolves the paths in moses.ini against this.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
        )
        assert self._child.stdin and self._child.stdout and self._child.stderr
        self._pipes = self._child.stdin, self._child.stdout, self._child.stderr
        os.set_blocking(self._child.stdin.fileno(), False)
        self._owner = os.getpid()
        self._lines_sent = 0
        self._diagnostics = b""

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def is_usable(self) -> bool:
        """A forked worker must not talk over its parent's pipes."""
        return self._owner == os.getpid() and self._child.poll() is None

    @property
    def loading_error(self) -> str:
        """Moses's last words while it loaded. Later ones may quote a patient and are dropped."""
        lines = self._diagnostics.decode(errors="replace").strip().splitlines()
        return " ".join(lines[-2:])[-300:]

    def wait_until_loaded(self, seconds: float) -> None:
        """Moses has no ready signal, but answers an empty line once it is ready."""
        self._exchange([""], seconds, loading=True)

    def ask(self, line: str, seconds: float) -> list[str]:
        """The n-best list for a line. The list has no end mark, so an empty line follows it."""
        return self._exchange([line, ""], seconds, loading=False)

    def close(self) -> None:
        if self._owner == os.getpid():
            self._child.kill()
            self._child.wait()
        for pipe in self._pipes:
            pipe.close()

    def _exchange(self, lines: list[str], seconds: float, *, loading: bool) -> list[str]:
        stdin, stdout, stderr = (pipe.fileno() for pipe in self._pipes)
        unsent = "".join(f"{line}\n" for line in lines).encode(errors="replace")
        self._lines_sent += len(lines)
        end_mark = f"\n{self._lines_sent - 1} |||".encode()
        received = b"\n"
        deadline = time.monotonic() + seconds
        with selectors.DefaultSelector() as waiting:
            waiting.register(stdin, selectors.EVENT_WRITE)
            waiting.register(stdout, selectors.EVENT_READ)
            waiting.register(stderr, selectors.EVENT_READ)
            while not (end_mark in received and received.endswith(b"\n")):
                if (left := deadline - time.monotonic()) <= 0:
                    raise TimeoutError
                # Diagnostics first: they explain the end of the output that may follow.
                for key, _ in sorted(waiting.select(left), key=lambda ready: ready[0].fd != stderr):
                    if key.fd == stdin:
                        try:
                            unsent = unsent[os.write(stdin, unsent) :]
                        except BrokenPipeError:
                            unsent = b""
                        if not unsent:
                            waiting.unregister(stdin)
                    elif key.fd == stdout:
                        received += (chunk := os.read(stdout, 65536))
                        if not chunk or len(received) > _LONGEST_ANSWER:
                            raise ProcessEndedError
                    elif not (chunk := os.read(stderr, 65536)):
                        waiting.unregister(stderr)
                    elif loading:
                        self._diagnostics = (self._diagnostics + chunk)[-_KEPT_DIAGNOSTICS:]
        return received[: received.index(end_mark)].decode(errors="replace").split("\n")[1:]
