"""Helpers for tests that need something outside the repository."""

import os
import shutil
import socket
import uuid
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2
import pytest

ROOT = Path(__file__).parent.parent
PASSWORD = "a password for tests"


def missing(what):
    """Skip for want of something that CI installs. In CI that is a failure."""
    if os.environ.get("MEDSUM_TEST_STRICT"):
        pytest.fail(f"{what} is missing", pytrace=False)
    pytest.skip(f"needs {what}")


def program(*names):
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None) or missing(
        names[0]
    )


def shared_data(relative):
    """A file of the reference data, which is not distributed with the project."""
    path = ROOT.parent / "shared" / "data" / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{relative}")
    return path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def scratch_database(server_url):
    """The URL of a new database on a PostgreSQL server, dropped afterwards."""
    name = f"medsum_scratch_{uuid.uuid4().hex[:12]}"

    def execute(statement):
        with closing(psycopg2.connect(server_url)) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        execute(f"DROP DATABASE {name} WITH (FORCE)")
