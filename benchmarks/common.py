"""What the benchmarks share: the reference data, a scratch installation, and clocks."""

import atexit
import gzip
import json
import os
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("MEDSUM_BENCHMARK_DATA") or ROOT.parent / "shared" / "data")


def data_file(relative: str) -> Path:
    path = DATA / relative
    if not path.exists():
        sys.exit(f"{path} is missing. Set MEDSUM_BENCHMARK_DATA to the reference data's folder.")
    return path


def json_rows(relative: str) -> Iterator[dict[str, Any]]:
    path = data_file(relative)
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def scratch_site(postgres: bool = False) -> None:
    """Set Django up on an empty, migrated database that is dropped at exit.

    With `postgres`, the database is a new one on the server that DATABASE_URL names. Child
    processes inherit the same installation through the environment.
    """
    home = tempfile.mkdtemp(prefix="medsum-benchmark-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    os.environ["MEDSUM_HOME"] = home
    os.environ["DJANGO_SETTINGS_MODULE"] = "medsum_site.settings"
    server = os.environ.pop("DATABASE_URL", "")
    if postgres:
        if not server:
            sys.exit("Set DATABASE_URL to a PostgreSQL server where a database may be created.")
        from tests.support import scratch_database

        database = scratch_database(server)
        os.environ["DATABASE_URL"] = database.__enter__()
        atexit.register(database.__exit__, None, None, None)

    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)


@dataclass
class Timing:
    wall: float = 0.0
    cpu: float = 0.0


@contextmanager
def timed() -> Iterator[Timing]:
    timing, wall, cpu = Timing(), time.perf_counter(), time.process_time()
    yield timing
    timing.wall, timing.cpu = time.perf_counter() - wall, time.process_time() - cpu


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
