"""Time and memory of `medsum import_summaries` on a tenth of the corpora and on all of them.

Each import is a process of its own, on an empty database. The baseline only splits the same text
with an untrained Punkt. With --postgres the databases are made on DATABASE_URL's server.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from benchmarks.common import data_file, json_rows, peak_megabytes, percentile, scratch_site, timed

QUERIES = ("chordoma", "patient")  # A rare word, and one that most documents have.


def corpora() -> list[Path]:
    return sorted(data_file("corpora").glob("*.jsonl.gz"))


def sample(path: Path, step: int, folder: Path) -> Path:
    """Every `step`th document. The whole corpus is imported from its own files."""
    if step == 1:
        return path
    with gzip.open(path) as lines, (folder / path.stem).open("wb") as output:
        output.writelines(islice(lines, 0, None, step))
    return folder / path.stem


def measure(step: int, postgres: bool) -> None:
    scratch_site(postgres)
    from django.core.management import call_command
    from django.db import connection

    from summaries.selectors import corpus_counts

    with tempfile.TemporaryDirectory() as folder, Path(os.devnull).open("w") as quiet:
        files = [str(sample(path, step, Path(folder))) for path in corpora()]
        with timed() as first:
            call_command("import_summaries", *files, stdout=quiet, stderr=quiet)
        counts = corpus_counts()
        with timed() as again:
            call_command("import_summaries", *files, stdout=quiet, stderr=quiet)
    figures = {
        "database": connection.vendor,
        **counts,
        "cpu_seconds": round(first.cpu, 1),
        "wall_seconds": round(first.wall, 1),
        "cpu_seconds_per_million_words": round(first.cpu / counts["words"] * 1e6, 1),
        "peak_megabytes": round(peak_megabytes()),
        "search_ms": {query: search_milliseconds(query) for query in QUERIES},
        "again_cpu_seconds": round(again.cpu, 1),
        "again_added": corpus_counts()["summaries"] - counts["summaries"],
    }
    print(json.dumps(figures), flush=True)
    connection.close()


def search_milliseconds(query: str) -> float:
    from summaries.selectors import find_summaries

    times = []
    for _ in range(15):
        with timed() as timing:
            list(find_summaries(query)[:50])
        times.append(timing.wall)
    return round(1000 * percentile(times, 0.5), 1)


def punkt_baseline(step: int) -> None:
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    punkt, words, seconds = PunktSentenceTokenizer(), 0, 0.0
    for path in corpora():
        for row in islice(json_rows(f"corpora/{path.name}"), 0, None, step):
            words += len(row["text"].split())
            start = time.process_time()
            punkt.tokenize(row["text"])
            seconds += time.process_time() - start
    print(json.dumps({"punkt_cpu_seconds_per_million_words": round(seconds / words * 1e6, 1)}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--step", type=int, help="measure only this: every STEPth document")
    options = parser.parse_args()
    if options.step:
        measure(options.step, options.postgres)
        return
    for step in (10, 1):
        command = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--step", str(step)]
        subprocess.run(command, check=True)
    punkt_baseline(10)


if __name__ == "__main__":
    main()
