"""Fifty people editing over HTTP, first on an idle server and then beside mining and drafting.

DATABASE_URL names a PostgreSQL server where a database may be created. Redis is started here.
"""

import argparse
import os
import random
import secrets
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from typing import TYPE_CHECKING, Any

import httpx
import psutil

from benchmarks.common import percentile
from benchmarks.site import Site, hospital_site, load_small_model, signed_in, summary_texts

if TYPE_CHECKING:
    from core.models import User
    from translation.drafts.models import Draft

SENTENCES = 20
PAUSE_SECONDS = (2, 6)
WAITING_DRAFTS = 5
Latencies = dict[str, list[float]]


class Editor:
    """One clinician on one summary, sending what the editor's script sends."""

    def __init__(self, url: str, user: "User", draft: "Draft") -> None:
        token = secrets.token_hex(16)
        cookies = {name: cookie.value for name, cookie in signed_in(user).cookies.items()}
        self.http = httpx.Client(
            base_url=url,
            cookies={**cookies, "csrftoken": token},
            headers={"X-CSRFToken": token},
            timeout=15,  # As the script's.
            trust_env=False,
        )
        self.address = f"/summaries/{draft.pk}/"
        self.since = draft.version
        self.lines = {it.pk: (it.version, it.target) for it in draft.segments.all()}
        self.acknowledged: dict[str, tuple[int, str]] = {}
        self.failures: list[str] = []
        self.random = random.Random(draft.pk)

    def work(self, until: float) -> Latencies:
        others = {
            "Compare sentences": lambda: self.post(f"{self.address}sync/"),
            "Open the editor": lambda: self.http.get(self.address).raise_for_status(),
            "Worklist": lambda: self.http.get("/summaries/").raise_for_status(),
        }
        steps: dict[str, Callable[[], object]] = {"Save": self.save, **others}
        latencies: Latencies = defaultdict(list)
        while time.monotonic() + (pause := self.random.uniform(*PAUSE_SECONDS)) < until:
            time.sleep(pause)
            (name,) = self.random.choices(list(steps), weights=[7, 2, 1, 1])
            start = time.perf_counter()
            try:
                steps[name]()
            except httpx.HTTPError as error:
                self.failures.append(f"{name}: {error!r}")
            latencies[name].append((time.perf_counter() - start) * 1000)
        return latencies

    def post(self, path: str, **fields: Any) -> dict[str, Any]:
        answer = (
            self.http.post(path, data={"since": self.since, **fields}).raise_for_status().json()
        )
        self.since = answer["update"]["version"]
        return answer

    def save(self) -> None:
        pk = self.random.choice(list(self.lines))
        (base, text), save_id = self.lines[pk], secrets.token_hex(8)
        text += self.random.choice("已於並後")
        answer = self.post(
            f"/summaries/sentences/{pk}/save/", base=base, text=text, save_id=save_id
        )
        if "conflict" in answer:
            raise httpx.HTTPError("An unexpected conflict")
        self.lines[pk] = (answer["version"], text)
        self.acknowledged[save_id] = (pk, text)

    def lost_edits(self) -> int:
        """Acknowledged saves that have no revision, and sentences not as last saved."""
        from translation.drafts.models import Revision, Segment

        revisions = Revision.objects.filter(segment__in=self.lines, applied=True)
        stored = {it.save_id: (it.segment_id, it.target) for it in revisions}
        segments = Segment.objects.filter(pk__in=self.lines)
        return sum(stored.get(key) != edit for key, edit in self.acknowledged.items()) + sum(
            (it.version, it.target) != self.lines[it.pk] for it in segments
        )


def phase(editors: list[Editor], seconds: int, meanwhile: Callable[[], None]) -> Latencies:
    until = time.monotonic() + seconds
    with ThreadPoolExecutor(len(editors)) as pool:
        working = [pool.submit(editor.work, until) for editor in editors]
        while time.monotonic() < until:
            meanwhile()
            time.sleep(0.5)
    latencies: Latencies = defaultdict(list)
    for future in working:
        for name, times in future.result().items():
            latencies[name] += times
    print(f"Load average after a phase: {os.getloadavg()[0]:.1f}", file=sys.stderr)
    return latencies


def keep_busy(user: "User", texts: Iterator[str]) -> None:
    """Neither worker ever runs out of work."""
    from patterns.mining.models import Run
    from patterns.mining.services import start_run
    from translation.drafts import services
    from translation.drafts.models import Draft, Status

    if not any(run.is_active for run in Run.objects.all()):
        start_run(user=None, min_count=2, seed=Run.objects.count())
    for _ in range(WAITING_DRAFTS - Draft.objects.filter(status=Status.DRAFTING).count()):
        services.submit_text(text=next(texts), user=user)


def seat_editors(site: Site, people: int, texts: Iterator[str]) -> list[Editor]:
    from core.models import Job, User
    from translation.drafts import services
    from translation.drafts.models import Draft

    for number in range(people):
        user = User.objects.create_user(f"clinician{number}", roles=["clinician"])
        services.submit_text(text=next(texts), user=user)
    while Job.objects.filter(status__in=Job.ACTIVE).exists():
        time.sleep(1)
    editors = [Editor(site.url, it.owner, it) for it in Draft.objects.all() if it.owner]
    editors[0].http.get(editors[0].address, timeout=None)  # The server loads its terms.
    editors[0].save()
    return editors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    with hospital_site() as site:
        from core.models import Job, User
        from summaries.services import load_starter_summaries
        from translation.drafts.models import Draft, Status

        site.start("web", "drafts", "mining", "scheduler")
        load_small_model()
        load_starter_summaries()
        texts = summary_texts(SENTENCES)
        editors = seat_editors(site, options.people, texts)
        idle = phase(editors, options.seconds, lambda: None)

        def cpu_seconds() -> dict[str, float]:
            processes = {name: psutil.Process(it.pid) for name, it in site.processes.items()}
            return {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}

        sender, before = User.objects.create_user("sender", roles=["clinician"]), cpu_seconds()
        busy = phase(editors, options.seconds, lambda: keep_busy(sender, texts))
        spent = {name: round(total - before[name]) for name, total in cpu_seconds().items()}

        print(
            "| ms | Idle: median | 95th | Busy: median | 95th | Slowest |\n| --- |" + " ---: |" * 5
        )
        for name in sorted(idle):
            figures = [f(times) for times in (idle[name], busy[name]) for f in (median, _p95)]
            print(f"| {name} | {' | '.join(f'{it:.0f}' for it in [*figures, max(busy[name])])} |")
        failures = [failure for editor in editors for failure in editor.failures]
        faults = {
            "failed requests": len(failures),
            "lost edits": sum(editor.lost_edits() for editor in editors),
            "failed jobs": Job.objects.filter(status=Job.Status.FAILED).count(),
        }
        drafted = Draft.objects.filter(owner=sender, status=Status.READY).count()
        print(f"Requests: {sum(map(len, [*idle.values(), *busy.values()]))}")
        print(f"Acknowledged edits: {sum(len(editor.acknowledged) for editor in editors)}")
        print(f"While busy: {drafted} summaries drafted; CPU seconds {spent}")
        print(faults, *failures[:5], sep="\n")
        sys.exit(any(faults.values()))


def _p95(times: list[float]) -> float:
    return percentile(times, 0.95)


if __name__ == "__main__":
    main()
