"""The broker of `medsum serve`: Kombu's folder of messages, made safe against half-written ones."""

import logging
import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

logger = logging.getLogger(__name__)


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        """Kombu makes the file and then fills it, and a worker may take it in between."""
        partial = Path(self.data_folder_out) / f"{time.time_ns()}_{uuid.uuid4().hex}.partial"
        try:
            partial.write_text(dumps(payload))
            partial.rename(partial.with_suffix(f".{queue}.msg"))
        finally:
            partial.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        while True:
            try:
                message = super()._get(queue)
                self.Message(message, channel=self)
            except (AttributeError, KeyError, TypeError, ValueError):
                logger.warning("A message cannot be read. The scheduler will send its job again.")
            else:
                return message

    def _queue_bind(self, *args: Any) -> None:
        """Kombu's table of bindings is a file that a kill can leave empty, and fail for good."""

    def get_table(self, exchange: str) -> list[Any]:
        """Each of our queues has an exchange of its own name."""
        return [(exchange, "", exchange)]


class Transport(filesystem.Transport):
    Channel = Channel
