"""`medsum` as a user runs it: real processes, on the database and broker of the environment."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx
import psutil
import pytest

from tests.support import ROOT, scratch_database

pytestmark = pytest.mark.processes
MEDSUM = [sys.executable, str(ROOT / "manage.py")]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    variables = {**os.environ, "MEDSUM_HOME": str(tmp_path_factory.mktemp("home"))}
    del variables["DJANGO_SETTINGS_MODULE"]
    with ExitStack() as cleanup:
        if server := variables.get("DATABASE_URL"):
            variables["DATABASE_URL"] = cleanup.enter_context(scratch_database(server))
        yield variables


def run(environment, *arguments, text=None):
    return subprocess.run(
        [*MEDSUM, *arguments], env=environment, input=text, capture_output=True, text=True
    )


@contextmanager
def demo(environment):
    """The running demo's process, address and passwords."""
    command = [*MEDSUM, "demo", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "http://" not in printed:
                line = process.stdout.readline()
                assert line, "the demo ended before it served"
                printed += line
            passwords = dict(re.findall(r"(\w+) +(\w{16})$", printed, re.MULTILINE))
            yield process, re.search(r"http://\S+", printed).group(), passwords
        finally:
            process.terminate()


def post(browser, path, **fields):
    browser.get(path)
    return browser.post(path, data={**fields, "csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.3)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_from_an_empty_home_to_a_draft_by_a_real_worker(environment):
    early = run(environment, "translate", "-", text="Fever.")
    assert (early.returncode, "medsum init" in early.stderr) == (1, True)

    with demo(environment) as (process, address, passwords):
        assert set(passwords) == {"clinician", "resident", "staff", "admin"}
        browser = httpx.Client(base_url=address, follow_redirects=True, trust_env=False, timeout=60)
        post(browser, "/sign-in/", username="clinician", password=passwords["clinician"])
        editor = post(browser, "/summaries/new/", text="Hemoptysis was noted on 2021/3/14.").url
        eventually(lambda: "2021年3月14日" in browser.get(editor).text)

        workers = psutil.Process(process.pid).children()
        assert len(workers) == 2
        eventually(lambda: all(worker.nice() > os.nice(0) for worker in workers))
        process.send_signal(signal.SIGKILL)
        eventually(lambda: all(map(is_gone, workers)))

    again = run(environment, "init")
    assert (again.returncode, "Building" in again.stderr) == (0, False)

    drafts = run(environment, "translate", "-", "--lines", "--json", text="\n".join(SENTENCES))
    targets = [json.loads(line)["target"] for line in drafts.stdout.splitlines()]
    for target, pattern in zip(targets, SENTENCES.values(), strict=True):
        assert re.search(pattern, target)


# The order that Chinese needs, from the model that `init` builds.
SENTENCES = {
    "He was brought to our ER by his son.": "兒子.*急診",
    "She has had cough since 2020/3/4.": "3月4日.*咳嗽",
    "Tazocin was given for suspected pneumonia.": "肺炎.*Tazocin",
    "Metformin was held because creatinine rose.": "肌酸酐.*暫停",
    "No fever, chills or dysuria was noted after the operation.": "後.*[未無沒].*發燒.*排尿",
}


@pytest.mark.parametrize(
    ("name", "value"), [("DATABASE_URL", "mysql://localhost/a"), ("MEDSUM_DEBUG", "maybe")]
)
def test_a_bad_setting_is_named_without_a_traceback(environment, name, value):
    result = run({**environment, name: value}, "init")
    assert (result.returncode, name in result.stderr) == (1, True)
    assert "Traceback" not in result.stderr
