"""Remembering that an engine is down, so that each sentence does not wait to find out again."""

import time

from translation.engines.base import EngineError


class Outage:
    def __init__(self, seconds: float = 30) -> None:
        self._seconds = seconds
        self._until = 0.0
        self._cause = ""

    def begin(self, cause: str, seconds: float | None = None) -> EngineError:
        """Returns the error to raise."""
        self._until, self._cause = time.monotonic() + (seconds or self._seconds), cause
        return EngineError(cause)

    def check(self) -> None:
        if time.monotonic() < self._until:
            raise EngineError(self._cause)

    def end(self) -> None:
        self._until = 0.0
