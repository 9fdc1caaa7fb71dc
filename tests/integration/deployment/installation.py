"""Running `medsum` as its operators do: a process, with its settings in the environment."""

import os
import subprocess
import sys

import pytest

from tests.make_backup_fixture import BACKUPS
from tests.support import ROOT

MEDSUM = [sys.executable, str(ROOT / "manage.py")]
NEWEST_BACKUP = max(BACKUPS.glob("*.zip"), key=lambda path: [*map(int, path.stem.split("."))])


def environment(home, **settings):
    ours = ("MEDSUM_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return {**kept, "MEDSUM_HOME": str(home), **settings}


def medsum(*arguments, env, stdin=b"", check=True):
    done = subprocess.run(
        [*MEDSUM, *map(str, arguments)], env=env, input=stdin, capture_output=True
    )
    assert not check or done.returncode == 0, done.stderr.decode()
    return done


def postgres_server():
    return os.environ.get("DATABASE_URL") or pytest.skip("runs when DATABASE_URL is set")
