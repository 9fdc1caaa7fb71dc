"""Whole mining runs on PostgreSQL and Redis, beside the time to parse the corpus once.

DATABASE_URL names a server where a database may be created. Redis is started here.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from benchmarks.common import ROOT, scratch_site, timed
from benchmarks.mining_corpus import texts
from tests.support import free_port

if TYPE_CHECKING:
    from patterns.mining.models import Run

BASELINE_SENTENCES = 4000
WORKER_START_SECONDS = 8


@contextmanager
def running(*command: str) -> Iterator[psutil.Popen]:
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def load_corpus(one_in: int) -> int:
    from django.db import connection
    from django.db.models import Sum

    from summaries.documents import Document
    from summaries.importing import import_documents
    from summaries.models import CorpusImport, Summary
    from terminology.services import load_starter_terms

    load_starter_terms()
    import_documents(CorpusImport(name="corpora"), lambda _skip: map(Document, texts(one_in)))
    connection.cursor().execute("ANALYZE")
    return Summary.objects.aggregate(words=Sum("word_count"))["words"]


def parsing_once() -> dict[str, float]:
    """CPU seconds for one process to parse every sentence as written, from an even sample."""
    import spacy
    from django.conf import settings
    from django.db.models import F

    from patterns.mining.parsers.spacy_parser import SpacyParser
    from summaries.models import Sentence

    total = Sentence.objects.count()
    spaced = Sentence.objects.alias(rest=F("pk") % max(1, total // BASELINE_SENTENCES))
    sample = list(spaced.filter(rest=0).values_list("text", flat=True))
    parser = SpacyParser(settings.MEDSUM_SPACY_MODEL)
    pipelines = {
        "spaCy, parser only": spacy.load(parser.model_path(), enable=["tok2vec", "parser"]),
        "spaCy as MedSum sets it up": parser.pipeline,
    }
    seconds = {}
    for name, pipeline in pipelines.items():
        list(pipeline.pipe(sample[:200]))
        with timed() as timing:
            list(pipeline.pipe(sample, batch_size=128))
        seconds[name] = round(timing.cpu * total / len(sample))
    return seconds


def database_megabytes() -> float:
    """Of the server's processes for this database, if it is on this machine."""
    from django.db import connection

    cursor = connection.cursor()
    cursor.execute("SELECT pid FROM pg_stat_activity WHERE datname = current_database()")
    total = 0
    for (pid,) in cursor.fetchall():
        with suppress(psutil.Error):
            total += psutil.Process(pid).memory_full_info().pss
    return total / 2**20


def seconds_without_a_core(process: psutil.Popen) -> float:
    """How long it was ready to run while other programs had the cores, where Linux tells."""
    path = Path(f"/proc/{process.pid}/schedstat")
    return int(path.read_text().split()[1]) / 1e9 if path.exists() else 0.0


def mine(worker_count: int, min_count: int) -> tuple["Run", dict[str, Any]]:
    """This process only watches."""
    from patterns.mining import chunks, services

    command = (sys.executable, str(ROOT / "manage.py"), "worker", "--queue", "mining")
    with ExitStack() as stack:
        workers = [stack.enter_context(running(*command)) for _ in range(worker_count)]
        time.sleep(WORKER_START_SECONDS)
        peak = database_peak = 0.0
        with timed() as timing:
            run = services.start_run(user=None, min_count=min_count, parser="spacy")
            while run.is_active:
                time.sleep(0.25)
                peak = max(peak, sum(worker.memory_info().rss for worker in workers) / 2**20)
                if int(time.monotonic() * 4) % 20 == 0:
                    database_peak = max(database_peak, database_megabytes())
                    chunks.stop_if_failed(run)
                run.refresh_from_db()
        cpu = sum(sum(worker.cpu_times()[:2]) for worker in workers)
        waits = [round(seconds_without_a_core(worker)) for worker in workers]
    if run.status != run.Status.DONE:
        sys.exit(f"The run failed: {run.error}")
    rows = run.patterns.order_by("key").values_list("key", "count", "cluster", "position")
    return run, {
        "workers": worker_count,
        "seconds": round(timing.wall),
        "steps": run.step_seconds,
        "worker CPU seconds": round(cpu),
        "seconds each worker waited for a core": waits,
        "load average": round(os.getloadavg()[1], 1),
        "peak MB, workers together": round(peak),
        "peak MB, database": round(database_peak),
        "parses made": run.parses_made,
        "parses reused": run.parses_reused,
        "result": hashlib.sha256(repr(list(rows)).encode()).hexdigest()[:12],
    }


def plot(run: "Run", path: Path) -> None:
    from matplotlib.figure import Figure

    from patterns.mining import figures

    figure = Figure(figsize=(10, 3.6), layout="constrained")
    for axes, queue in zip(figure.subplots(1, 2), figures.coverage(run), strict=True):
        for name, points in queue["series"].items():
            axes.plot(*zip(*points, strict=True), label=name)
        axes.set(title=queue["title"], xlabel="Patterns translated", ylabel="Tokens covered (%)")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


def report(title: str, value: object) -> None:
    print(f"{title}: {json.dumps(value)}", flush=True)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--one-in", type=int, default=1, help="take every Nth document")
    arguments.add_argument("--workers", type=int, nargs="+", default=[2], help="a run for each")
    arguments.add_argument("--min-count", type=int, default=10)
    arguments.add_argument("--again", action="store_true", help="then mine with parses cached")
    arguments.add_argument("--plot", type=Path, help="save the coverage plot here")
    options = arguments.parse_args()

    port = str(free_port())
    os.environ["REDIS_URL"] = f"redis://127.0.0.1:{port}/0"
    scratch_site(postgres=True)
    from patterns.mining import figures
    from patterns.mining.models import CachedParse

    report("Words", load_corpus(options.one_in))
    report("Seconds to parse once", parsing_once())
    with running("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""):
        for worker_count in options.workers:
            CachedParse.objects.all().delete()
            run, measures = mine(worker_count, options.min_count)
            report("Run", measures)
        report("Counts", figures.counts(run))
        report("Clusters", run.cluster_figures)
        for queue in figures.coverage(run):
            report(f"{queue['title']} needed by {list(queue['series'])}", queue["needed"])
        if options.plot:
            plot(run, options.plot)
        if options.again:
            report("Again", mine(options.workers[-1], options.min_count)[1])


if __name__ == "__main__":
    main()
