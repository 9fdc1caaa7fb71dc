"""Logging that cannot quote a patient."""

import logging
import traceback
from typing import Any


class PrivateFormatter(logging.Formatter):
    """Shows where an exception came from and its type, but not its message.

    Database and parsing errors quote the values that caused them.
    """

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have cached the full text.
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        lines: list[str] = []
        error: BaseException | None = ei[1]
        seen: set[int] = set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            lines += [*traceback.format_tb(error.__traceback__), f"{type(error).__name__}\n"]
            error = error.__cause__ or error.__context__
        return "".join(lines).rstrip()
