"""Save-and-next against a trivial signed-in page, with 40,000 patterns and 32 people on PostgreSQL.

Each person does what the page does: saves, then fetches the next pattern's details. Between saves
they also open two pages that make no query of their own, and the faster one is the baseline. One
save in ten is sent twice.
"""

import argparse
import http.client
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median
from urllib.parse import urlencode

from benchmarks.common import ROOT, percentile, scratch_site, timed
from tests.support import free_port

CLASS_SHARE = 0.45  # The paper's 18,059 of 40,100.
CLUSTER_SIZES = {2: 150, 3: 7, 4: 3, 5: 2}  # Its Table 10.
SAVE, DETAILS = "save-and-next", "details"
CSRF_TOKEN = "b" * 32


def fill(count: int) -> None:
    """A run of the starter corpus's commonest n-grams, with their real samples."""
    from annotate.queues.filling import fill_queues
    from patterns import notation
    from patterns.mining.models import MinedPattern, Run
    from summaries.models import Sentence
    from summaries.services import load_starter_summaries
    from terminology.selectors import current_tagger
    from terminology.services import load_starter_terms

    load_starter_terms()
    load_starter_summaries()
    tagger, found = current_tagger(), defaultdict(list)
    for pk, text in Sentence.objects.values_list("pk", "text"):
        keys = tuple(tagger.tag(text).keys)
        for order in CLUSTER_SIZES:
            for start in range(len(keys) - order + 1):
                found[keys[start : start + order]].append(pk)
    run = Run.objects.create(status=Run.Status.DONE, min_count=1, parser="none")
    commonest = sorted(found, key=lambda keys: -len(found[keys]))
    seen: Counter[tuple[bool, int]] = Counter()
    rows = []
    for is_class, share in ((True, CLASS_SHARE), (False, 1 - CLASS_SHARE)):
        chosen = [keys for keys in commonest if notation.has_class(keys) == is_class]
        for position, keys in enumerate(chosen[: round(count * share)], 1):
            order = len(keys)
            seen[is_class, order] += 1
            rows.append(
                MinedPattern(
                    run=run,
                    key=" ".join(keys),
                    order=order,
                    is_class=is_class,
                    count=len(found[keys]),
                    summary_count=len(found[keys]),
                    sample_ids=found[keys][:10],
                    cluster=seen[is_class, order] // CLUSTER_SIZES[order] * 20
                    + order * 2
                    + is_class,
                    position=position,
                )
            )
    MinedPattern.objects.bulk_create(rows, batch_size=1000)
    with timed() as timing:
        fill_queues(run=run)
    print(f"Queued {len(rows):,} patterns in {timing.wall:.1f} s.")


class Resident:
    def __init__(self, name: str, port: int) -> None:
        from django.conf import settings
        from django.test import Client

        from core.models import User

        client = Client()
        self.user = User.objects.create_user(name, roles=["resident"])
        client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        session = client.cookies[settings.SESSION_COOKIE_NAME]
        self._headers = {
            "Cookie": f"{session.key}={session.value}; csrftoken={CSRF_TOKEN}",
            "X-CSRFToken": CSRF_TOKEN,
            "Content-Type": "application/x-www-form-urlencoded",
        }
        self._connection = http.client.HTTPConnection("127.0.0.1", port)
        self._random = random.Random(name)
        self.saved: list[int] = []
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)

    def _ask(self, label: str, path: str, form: dict[str, str] | None = None) -> str:
        start = time.perf_counter()
        self._connection.request(
            "POST" if form else "GET", path, form and urlencode(form), self._headers
        )
        response = self._connection.getresponse()
        body = response.read().decode()
        self.seconds[label].append(time.perf_counter() - start)
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}")
        return body

    def work(self, saves: int, pause: float, trivial_paths: list[str]) -> None:
        self._connection.close()
        card = self._ask("first page", "/queues/class/")
        for _ in range(saves):
            [pk] = re.findall(r'data-item="(\d+)"', card)
            names = re.findall(r'data-name="(\w+)"', card)
            form = {"outcome": "translated", "chinese": "譯 " + " ".join(names), "seconds": "5"}
            for path in trivial_paths:
                time.sleep(self._random.uniform(0, 2 * pause / 3))
                self._ask(path, path)
            time.sleep(self._random.uniform(0, 2 * pause / 3))
            card = json.loads(self._ask(SAVE, f"/queues/class/{pk}/", form))["html"]
            if self._random.random() < 0.1:
                card = json.loads(self._ask("sent again", f"/queues/class/{pk}/", form))["html"]
            self.saved.append(int(pk))
            self._ask(DETAILS, re.findall(r'data-details="([^"]+)"', card)[0])


@contextmanager
def web_server() -> Iterator[int]:
    port = free_port()
    command = [sys.executable, "manage.py", "web", "--port", str(port)]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        if not any("Listening" in line for line in server.stderr):
            sys.exit("The web server did not start.")
        with ThreadPoolExecutor(1) as pool:
            pool.submit(server.stderr.read)
            try:
                yield port
            finally:
                server.terminate()


def measure(title: str, people: list[Resident], saves: int, pause: float) -> None:
    from django.urls import reverse

    trivial = [reverse("queues:tutorial"), reverse("password_change")]
    for person in people:
        person.seconds.clear()
    with timed() as timing, ThreadPoolExecutor(len(people)) as pool:
        list(pool.map(lambda person: person.work(saves, pause, trivial), people))
    if not title:
        return
    spent = {
        label: [seconds * 1000 for person in people for seconds in person.seconds[label]]
        for label in (*trivial, SAVE, DETAILS)
    }
    baseline = min((spent[path] for path in trivial), key=median)
    print(f"\n{title}: {len(spent[SAVE]) / timing.wall:.1f} saves a second")
    for label, values in spent.items():
        middle, high = median(values), percentile(values, 0.95)
        print(
            f"  {label:26} median {middle:6.1f} ms ({middle / median(baseline):.2f}x)"
            f"   p95 {high:6.1f} ms ({high / percentile(baseline, 0.95):.2f}x)"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patterns", type=int, default=40_000)
    parser.add_argument("--people", type=int, default=32)
    parser.add_argument("--saves", type=int, default=20, help="by each person under each load")
    options = parser.parse_args()
    scratch_site(postgres=True)

    from django.db import connection

    from annotate.queues.models import Decision

    fill(options.patterns)
    connection.cursor().execute("ANALYZE")
    with web_server() as port:
        people = [Resident(f"resident{number}", port) for number in range(options.people)]
        measure("", people, 2, 0)
        measure("Everybody, without a pause", people, options.saves, 0)
        measure("Everybody, 5 s a pattern", people, options.saves, 5)
        measure("One person alone", people[:1], options.saves * 5, 0)

    acknowledged = Counter((person.user.pk, pk) for person in people for pk in person.saved)
    stored = Counter(Decision.objects.values_list("user", "item"))
    lost, doubled = (acknowledged - stored).total(), (stored - acknowledged).total()
    shared = stored.total() - len({item for _user, item in stored})
    print(f"\n{acknowledged.total()} saves: {lost} lost, {doubled} doubled, {shared} given to two.")
    if lost or doubled or shared:
        sys.exit(1)


if __name__ == "__main__":
    main()
