"""Per-process caches of things built from the database."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

_resets: list[Callable[[], None]] = []


def on_clear(reset: Callable[[], None]) -> Callable[[], None]:
    """Register how to empty a cache when the whole database is replaced."""
    _resets.append(reset)
    return reset


def clear_all() -> None:
    for reset in _resets:
        reset()


class Latest(Generic[T]):
    """Holds one value, and builds it again when the version it was built for has passed."""

    def __init__(self) -> None:
        self._held: tuple[Hashable, T] | None = None
        self._lock = threading.RLock()
        on_clear(self.clear)

    def get(self, version: Hashable, build: Callable[[], T]) -> T:
        with self._lock:
            if self._held is None or self._held[0] != version:
                self._held = (version, build())
            return self._held[1]

    def clear(self) -> None:
        self._held = None
