"""docker-compose.yml, as Compose reads it, and its commands run as plain processes."""

import json
import re
import secrets
import signal
import subprocess
import sys
import time
from base64 import b64decode
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urlsplit

import httpx
import psycopg2
import pytest

from tests.integration.deployment.installation import (
    MEDSUM,
    NEWEST_BACKUP,
    environment,
    medsum,
    postgres_server,
)
from tests.sample_site import MARKER
from tests.support import PASSWORD, ROOT, free_port, program, scratch_database

pytestmark = pytest.mark.processes

HOST = "medsum.example.org"
SECRETS = {
    name: secrets.token_hex(32)
    for name in ("MEDSUM_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")
}
LONG_RUNNING = ["web", "drafts-worker", "mining-worker", "scheduler"]


def compose_config(folder, **variables):
    """Read from a folder without a developer's own .env."""
    file = ["--file", ROOT / "docker-compose.yml", "--project-directory", folder]
    return subprocess.run(
        [program("docker-compose"), *file, "config", "--format", "json"],
        env={"MEDSUM_ALLOWED_HOSTS": HOST, **variables},
        capture_output=True,
        text=True,
    )


@pytest.fixture
def services(tmp_path):
    done = compose_config(tmp_path, **SECRETS)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


def test_every_service_has_a_health_check_and_only_the_web_has_a_port(services):
    assert set(services) == {"postgres", "redis", "init", *LONG_RUNNING}
    assert all(services[name]["healthcheck"]["test"] for name in services.keys() - {"init"})
    ports = [
        (name, port["host_ip"]) for name in services for port in services[name].get("ports", [])
    ]
    assert ports == [("web", "127.0.0.1")]


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(tmp_path, secret):
    done = compose_config(tmp_path, **SECRETS | {secret: ""})
    assert done.returncode != 0
    assert f"{secret} is missing a value" in done.stderr


def test_only_init_owns_the_database_and_the_hosts_files_and_ports_are_reached(tmp_path):
    done = compose_config(tmp_path, **SECRETS, MEDSUM_LDAP_CA_CERTS="/etc/ssl/hospital.pem")
    services = json.loads(done.stdout)["services"]
    for service in map(services.get, LONG_RUNNING):
        assert SECRETS["POSTGRES_PASSWORD"] not in str(service)
        assert service["extra_hosts"] == ["host.docker.internal=host-gateway"]
    for service in map(services.get, ["init", "web"]):
        (mount,) = [volume for volume in service["volumes"] if volume["type"] == "bind"]
        assert (mount["source"], mount["read_only"]) == ("/etc/ssl/hospital.pem", True)
        assert service["environment"]["MEDSUM_LDAP_CA_CERTS"] == mount["target"]


def until(condition, what):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.5)


@contextmanager
def running(command, log, env=None):
    with (
        log.open("wb") as output,
        subprocess.Popen(command, env=env, stdout=output, stderr=output, cwd=log.parent) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


class Browser:
    """Speaks to the web server as the TLS proxy would."""

    def __init__(self, port):
        self.address, self.cookies = f"http://127.0.0.1:{port}", {}

    def open(self, path, files=None, **form):
        headers = {
            "Host": HOST,
            "Origin": f"https://{HOST}",
            "X-Forwarded-Proto": "https",
            "X-CSRFToken": self.cookies.get("csrftoken", ""),
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
        }
        method = "POST" if form or files else "GET"
        response = httpx.request(
            method,
            self.address + path,
            headers=headers,
            data=form,
            files=files,
            trust_env=False,
            timeout=60,
        )
        for cookie in response.headers.get_list("Set-Cookie"):
            assert "Secure" in cookie
            name, value = re.match("(.*?)=(.*?);", cookie).groups()
            self.cookies[name] = value
        return response


def test_the_commands_make_a_working_site_that_leaks_nothing(services, tmp_path):
    server, web_port, redis_port = postgres_server(), str(free_port()), str(free_port())
    redis_cli = [program("redis-cli"), "-h", "127.0.0.1", "-p", redis_port]

    def here(command):
        """The container's command, with this machine's Python, address and port."""
        start = {"medsum": MEDSUM, "python": [sys.executable], "redis-cli": redis_cli}[command[0]]
        rest = [word.replace("0.0.0.0", "127.0.0.1").replace("8000", web_port) for word in command]
        return start + rest[1:]

    def env_of(name):
        """A home for each service: what they share must travel through the database."""
        env = environment(tmp_path / name, **services[name]["environment"])
        env["MEDSUM_JOB_STALL_SECONDS"] = "10"
        if "REDIS_URL" in env:
            env["REDIS_URL"] = env["REDIS_URL"].replace("redis:6379", f"127.0.0.1:{redis_port}")
            account = urlsplit(env["DATABASE_URL"]).netloc.partition("@")[0]
            own = f"{account}@{urlsplit(database).netloc.rpartition('@')[2]}"
            as_site = urlsplit(database)._replace(netloc=own).geturl()
            env["DATABASE_URL"] = database if name == "init" else as_site
        return env

    def is_healthy(name):
        check = here(services[name]["healthcheck"]["test"][1:])
        return subprocess.run(check, env=env_of(name), capture_output=True).returncode == 0

    with ExitStack() as stack:
        database = stack.enter_context(scratch_database(server))
        listen = ["--bind", "127.0.0.1", "--port", redis_port]
        redis_command = [program("redis-server"), *services["redis"]["command"][1:], *listen]
        redis = stack.enter_context(running(redis_command, tmp_path / "redis.log"))
        until(lambda: is_healthy("redis"), "Redis")
        stack.enter_context(
            running([*redis_cli, "monitor"], tmp_path / "broker.log", env_of("redis"))
        )

        # A pilot's backup, whose small model spares `init` a minute of training.
        medsum("restore", NEWEST_BACKUP, env=env_of("init"))
        medsum(*services["init"]["command"][1:], env=env_of("init"))
        medsum("create_admin", "clinician", "--reset", env=env_of("init"), stdin=PASSWORD.encode())
        processes = [
            stack.enter_context(
                running(here(services[name]["command"]), tmp_path / f"{name}.log", env_of(name))
            )
            for name in LONG_RUNNING
        ]
        until(lambda: is_healthy("web"), "the web server")
        assert is_healthy("drafts-worker")

        browser = Browser(web_port)
        assert httpx.get(browser.address, trust_env=False).headers["Location"].startswith("https:")
        browser.open("/sign-in/")
        assert browser.open("/sign-in/", username="clinician", password=PASSWORD).status_code == 302
        pasted = browser.open("/summaries/new/", text=f"{MARKER} had nausea.", patient_name=MARKER)
        browser.open("/corpus/", files={"file": (f"{MARKER}.txt", f"{MARKER} left.".encode())})
        browser.open("/corpus/", files={"file": ("bad.jsonl", f'{{"{MARKER}'.encode())})
        until(lambda: "噁心" in browser.open(pasted.headers["Location"]).text, "the draft")
        until(lambda: "not a complete JSON" in browser.open("/corpus/").text, "the imports")
        assert "1 added" in browser.open("/corpus/").text
        assert [process.poll() for process in processes] == [None] * len(LONG_RUNNING)

        medsum("backup", tmp_path / "backup.zip", env=env_of("web"))
        medsum("erase", "--chart-number", "1234567", "--yes", env=env_of("web"))
        with closing(psycopg2.connect(env_of("web")["DATABASE_URL"])) as as_site:
            for statement in [
                "DROP TRIGGER audit_no_change ON core_auditevent",
                "SET session_replication_role = replica",
            ]:
                with pytest.raises(psycopg2.errors.InsufficientPrivilege), as_site:
                    as_site.cursor().execute(statement)

        redis.send_signal(signal.SIGSTOP)
        for number in range(9):  # More than the web server has threads.
            pasted = browser.open("/summaries/new/", text=f"She had nausea for {number} days.")
        assert is_healthy("web")
        redis.send_signal(signal.SIGCONT)
        until(lambda: "噁心" in browser.open(pasted.headers["Location"]).text, "the late draft")

        redis.kill()
        assert not is_healthy("drafts-worker")

    logs = "".join(log.read_text() for log in tmp_path.glob("*.log"))
    bodies = [b64decode(body) for body in re.findall(r'body\\": \\"([\w+/=]+)', logs)]
    assert bodies, "no message was seen to pass through Redis"
    assert MARKER.lower() not in f"{logs} {bodies}".lower()
