"""Real workers and a real broker, killed in the middle of a run."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import islice
from urllib.parse import urlsplit

import pytest
from django.db import connection

from core import jobs
from core.models import Job
from patterns.mining import chunks, services
from patterns.mining.models import Run
from patterns.mining.steps import tag
from summaries.services import add_summary, starter_documents
from terminology.services import load_starter_terms
from tests.integration.mining.corpus import result_of
from tests.support import ROOT, free_port, program


def environment(home, port):
    """Points child processes at the test's database."""
    variables = {"MEDSUM_HOME": str(home), "REDIS_URL": f"redis://127.0.0.1:{port}/0"}
    variables |= {"DJANGO_SETTINGS_MODULE": "medsum_site.settings", "MEDSUM_JOB_STALL_SECONDS": "3"}
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        (home / "medsum.sqlite3").symlink_to(name)
    else:
        url = urlsplit(os.environ["DATABASE_URL"])
        variables["DATABASE_URL"] = url._replace(path=f"/{name}").geturl()
    return os.environ | variables


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.processes
def test_a_run_outlives_its_worker_and_its_broker(transactional_db, tmp_path, monkeypatch):
    redis, port = program("redis-server"), free_port()
    load_starter_terms()
    for document in islice(starter_documents(), 60):
        add_summary(text=document.text, user=None)
    options = {"user": None, "min_count": 2, "parser": "none"}
    expected = result_of(services.mine_and_wait(**options))
    monkeypatch.setattr(tag, "CHUNK_SUMMARIES", 15)
    monkeypatch.setattr(jobs, "_post", lambda job: None)  # The scheduler has to send these.
    run = services.start_run(**options)
    variables = environment(tmp_path, port)

    with ExitStack() as stack:

        def start(*command):
            process = subprocess.Popen(command, env=variables, cwd=tmp_path)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        broker_command = (redis, "--bind", "127.0.0.1", "--port", str(port), "--save", "")
        medsum = (sys.executable, ROOT / "manage.py")
        broker = start(*broker_command)
        start(*medsum, "scheduler")
        worker = start(*medsum, "worker", "--queue", "mining")
        wait_for(chunks.jobs_of(run).filter(status=Job.Status.RUNNING).exists)
        for process in (worker, broker):
            process.kill()
            process.wait()
        assert Run.objects.get(pk=run.pk).is_active

        start(*broker_command)
        for _ in range(2):
            start(*medsum, "worker", "--queue", "mining")
        wait_for(lambda: not Run.objects.get(pk=run.pk).is_active)

    run.refresh_from_db()
    assert result_of(run) == expected
