"""Kill and freeze each process in turn while people edit, draft and mine; then check.

`hospital` starts its own PostgreSQL and Redis. `serve` is `medsum serve` on SQLite.
"""

import argparse
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import cycle, islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import httpx
import psutil

from benchmarks.common import scratch_site
from benchmarks.load import Editor
from benchmarks.own_postgres import OwnPostgres
from benchmarks.site import Site, hospital_site, load_small_model, summary_texts

if TYPE_CHECKING:
    from patterns.mining.models import Run

EDITORS = 3
SENTENCES = 14  # Two batches, so that a drafting job commits more than once.
CORPUS_SUMMARIES = 24
STALL_SECONDS = 6
PATIENCE_SECONDS = 300
FROZEN_SECONDS = (1, STALL_SECONDS + 4)  # Often long enough for its job to be given up on.
WEB_THREADS = 8


class Victim(NamedTuple):
    process: Callable[[], psutil.Process]
    kill: Callable[[], None]  # And see to its restart.


Victims = dict[str, Victim]


class PatientEditor(Editor):
    """Sends a save again under the same id until it is answered, as the editor's script does."""

    resent = 0
    is_saving = False

    def post(self, path: str, **fields: Any) -> dict[str, Any]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            self.is_saving = True
            try:
                return super().post(path, **fields)
            except httpx.HTTPError as error:
                refused = (
                    isinstance(error, httpx.HTTPStatusError) and error.response.is_client_error
                )
                if refused or time.monotonic() > deadline:
                    raise
            finally:
                self.is_saving = False
            self.resent += 1
            time.sleep(1)

    def edit_until(self, stop: threading.Event) -> None:
        while not stop.wait(self.random.uniform(1, 3)):
            self.save()


@contextmanager
def hospital() -> Iterator[tuple[Site, list[str], Victims]]:
    from django.db import connections

    postgres = OwnPostgres()
    os.environ["DATABASE_URL"] = postgres.url

    def kill_postgres() -> None:
        postgres.kill()
        connections.close_all()
        postgres.start()

    with hospital_site() as site:
        victims = {
            "drafts worker": started_by(site, "drafts"),
            "Redis": started_by(site, "redis"),
            "PostgreSQL": Victim(lambda: postgres.server, kill_postgres),
            "web": started_by(site, "web"),
            "mining worker": started_by(site, "mining"),
        }
        yield site, ["web", "drafts", "mining", "scheduler"], victims


@contextmanager
def serve() -> Iterator[tuple[Site, list[str], Victims]]:
    os.environ.pop("REDIS_URL", None)
    scratch_site()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.commands["web"] = ["serve" if it == "web" else it for it in site.commands["web"]]

        def worker(queue: str) -> Victim:
            def process() -> psutil.Process:
                workers = psutil.Process(site.processes["web"].pid).children()
                alive = (it for it in workers if it.status() != psutil.STATUS_ZOMBIE)
                return next(it for it in alive if queue in it.cmdline())

            return Victim(process, lambda: process().kill())  # `serve` must restart it.

        victims = {
            "drafts worker": worker("drafts"),
            "mining worker": worker("mining"),
            "medsum serve": started_by(site, "web"),
        }
        try:
            yield site, ["web"], victims
        finally:
            site.kill(*site.processes)


def started_by(site: Site, name: str) -> Victim:
    def restart() -> None:
        site.kill(name)
        site.start(name)

    return Victim(lambda: psutil.Process(site.processes[name].pid), restart)


@contextmanager
def frozen(root: psutil.Process) -> Iterator[None]:
    root.suspend()
    processes = [*root.children(recursive=True), root]
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def wait_for(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"Gave up waiting for {what}.")
        time.sleep(0.2)


def result_of(run: "Run") -> list[tuple[Any, ...]]:
    return list(run.patterns.order_by("key").values_list("key", "count", "cluster", "position"))


class Trial:
    def __init__(self) -> None:
        from core.models import User
        from patterns.mining.scope import Scope
        from patterns.mining.services import mine_and_wait
        from patterns.mining.steps import tag
        from summaries.services import add_summary, starter_documents

        load_small_model()
        for document in islice(starter_documents(), CORPUS_SUMMARIES):
            add_summary(text=document.text, user=None, purpose="corpus")
        self.mining: dict[str, Any] = {"scope": Scope(purpose="corpus"), "parser": "none"}
        self.mining |= {"user": None, "min_count": 5}
        self.undisturbed = result_of(mine_and_wait(**self.mining))
        tag.CHUNK_SUMMARIES = CORPUS_SUMMARIES // 3
        self.texts = summary_texts(SENTENCES)
        self.user = User.objects.create_user("clinician", roles=["clinician"])
        self.editors: list[PatientEditor] = []
        self.random = random.Random(0)

    def seat_editors(self, url: str) -> None:
        from translation.drafts.services import submit_text

        drafts = [submit_text(text=next(self.texts), user=self.user).draft for _ in range(EDITORS)]
        self.drain()
        self.editors = [PatientEditor(url, self.user, draft) for draft in drafts]

    def drain(self) -> None:
        from core.models import Job

        wait_for("the jobs to end", lambda: not Job.objects.filter(status__in=Job.ACTIVE).exists())

    def saves(self) -> int:
        return sum(len(editor.acknowledged) for editor in self.editors)

    def is_mid_work(self, victim: str, since: Any) -> bool:
        """Keeps the victim supplied. Only a job claimed since the last kill shows that it is up."""
        from core.jobs import Queue
        from core.models import Job
        from patterns.mining.selectors import running_run
        from patterns.mining.services import start_run
        from translation.drafts.services import submit_text

        if victim != "drafts worker" and not running_run():
            start_run(**self.mining)
        drafting = Job.objects.filter(queue="drafts", status__in=Job.ACTIVE)
        if victim != "mining worker" and not drafting.exists():
            submit_text(text=next(self.texts), user=self.user)
        claimed = Job.objects.filter(started_at__gt=since)
        running = claimed.filter(status=Job.Status.RUNNING)
        if victim.endswith("worker"):
            return running.filter(queue=victim.split()[0]).exists()
        # A worker that starts while the database is down exits, and nothing here restarts it.
        if victim == "PostgreSQL" and claimed.values("queue").distinct().count() < len(Queue):
            return False
        return running.exists() and self.catches_a_save()

    def catches_a_save(self) -> bool:
        for _ in range(50):
            if any(editor.is_saving for editor in self.editors):
                return True
            time.sleep(0.01)
        return False

    def wait_until_mid_work(self, victim: str) -> None:
        from django.utils import timezone

        since, saves = timezone.now(), self.saves()
        wait_for("a save to succeed", lambda: self.saves() > saves)
        wait_for(f"{victim} to be at work", lambda: self.is_mid_work(victim, since))

    def freeze(self, name: str, victim: Victim) -> None:
        with frozen(victim.process()):
            time.sleep(self.random.uniform(*FROZEN_SECONDS))
            if name == "Redis":
                self.work_without_broker()

    def work_without_broker(self) -> None:
        """A submission for each web thread, and then a health check and a save must still work."""
        http = self.editors[0].http
        texts = [f"Fever for {self.random.randrange(10**6)} hours." for _ in range(WEB_THREADS)]
        with ThreadPoolExecutor(WEB_THREADS) as pool:
            sent = pool.map(lambda text: http.post("/summaries/new/", data={"text": text}), texts)
            if any(answer.status_code != httpx.codes.FOUND for answer in sent):
                sys.exit("A submission failed while Redis was frozen.")
        http.get("/healthz").raise_for_status()
        saves = self.saves()
        wait_for("a save while Redis is frozen", lambda: self.saves() > saves)

    def faults(self) -> dict[str, int]:
        from django.db.models import Count, Q

        from core.models import AuditEvent, Job
        from patterns.mining.models import Run
        from translation.drafts.models import Cause, Draft, Revision, Segment, Status

        drafted = Count("revisions", filter=Q(revisions__cause=Cause.MACHINE))
        ends = AuditEvent.objects.filter(action="mining.finish")
        edits = Revision.objects.filter(cause=Cause.EDIT).count()
        return {
            "jobs not done": Job.objects.exclude(status=Job.Status.DONE).count(),
            "drafts unfinished": Draft.objects.filter(status=Status.DRAFTING).count(),
            "sentences not drafted exactly once": Segment.objects.annotate(times=drafted)
            .exclude(times=1)
            .count(),
            "runs not ended exactly once": sum(
                ends.filter(subject_id=str(run.pk)).count() != 1 for run in Run.objects.all()
            ),
            "runs with another result": sum(
                result_of(run) != self.undisturbed for run in Run.objects.all()
            ),
            "edits lost": sum(editor.lost_edits() for editor in self.editors),
            "edits doubled": max(0, edits - self.saves()),
        }

    def totals(self) -> dict[str, int]:
        from core.models import Job
        from patterns.mining.models import Run
        from translation.drafts.models import Segment

        return {
            "jobs": Job.objects.count(),
            "jobs started more than once": Job.objects.filter(attempt__gt=1).count(),
            "sentences drafted": Segment.objects.count(),
            "mining runs": Run.objects.count() - 1,
            "edits acknowledged": self.saves(),
            "saves sent again": sum(editor.resent for editor in self.editors),
        }


def main() -> None:
    setups = {"hospital": hospital, "serve": serve}
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("setup", choices=setups)
    arguments.add_argument("--faults", type=int, default=20, help="kills and freezes")
    options = arguments.parse_args()
    os.environ["MEDSUM_JOB_STALL_SECONDS"] = str(STALL_SECONDS)
    stop, done = threading.Event(), Counter[str]()
    with setups[options.setup]() as (site, names, victims), ThreadPoolExecutor(EDITORS) as pool:
        trial = Trial()
        site.start(*names)
        trial.seat_editors(site.url)
        editing = [pool.submit(editor.edit_until, stop) for editor in trial.editors]
        try:
            for how, name in islice(cycle(product(("killed", "froze"), victims)), options.faults):
                trial.wait_until_mid_work(name)
                if how == "killed":
                    victims[name].kill()
                else:
                    trial.freeze(name, victims[name])
                done[f"{how} {name}"] += 1
                print(f"{time.strftime('%X')} {done.total()}: {how} {name}", file=sys.stderr)
            trial.drain()
        except BaseException:
            print(site.log.read_text()[-6000:], file=sys.stderr)
            raise
        finally:
            stop.set()
        for future in editing:
            future.result()
        faults = trial.faults()
        print(f"Done: {dict(done)}\nWork: {trial.totals()}\nFaults: {faults}")
        if any(faults.values()):
            sys.exit(site.log.read_text()[-6000:])


if __name__ == "__main__":
    main()
