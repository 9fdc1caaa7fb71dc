"""The `medsum` command."""

import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "medsum_site.settings")
    # The matrices are small, and a thread per core only slows the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    # Chinese must survive a pipe or console whose own encoding cannot hold it.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        import medsum_site.settings  # noqa: F401  Django would hide this error behind another.

        execute_from_command_line(["medsum", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"medsum: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
