"""Writing a file that appears under its name only when it is whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

_OWNER_ONLY = 0o600


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Where the file system allows, it has no name until then, so even SIGKILL leaves nothing."""
    partial = path.with_name(f".backup-{secrets.token_hex(4)}")
    try:
        descriptor = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, _OWNER_ONLY)
    except (AttributeError, OSError):  # Not Linux, or a network share.
        descriptor = os.open(partial, os.O_CREAT | os.O_EXCL | os.O_WRONLY, _OWNER_ONLY)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
            if not partial.exists():
                # With a directory's descriptor Python calls linkat, which can follow the link.
                os.link(f"/proc/self/fd/{descriptor}", partial, src_dir_fd=descriptor)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
