"""The built-in decoder beside Moses: python -m benchmarks.engines [--sentences N]

Both run the model that `medsum init` trains. Moses is left out unless MEDSUM_MOSES_BIN is set.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence

import psutil

from benchmarks.common import ROOT, json_rows, scratch_site, timed

MEDSUM = [sys.executable, str(ROOT / "manage.py")]
SUMMARY_SENTENCES = 30
COLD_STARTS = 3


def cpu_seconds() -> float:
    """Of this process and its children, running or ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    running = (child.cpu_times() for child in psutil.Process().children())
    return sum(u.ru_utime + u.ru_stime for u in usages) + sum(t.user + t.system for t in running)


def run_medsum(*arguments: str, text: str = "") -> tuple[float, float]:
    """The CPU and wall seconds of a command."""
    started = cpu_seconds()
    with timed() as timing:
        subprocess.run([*MEDSUM, *arguments], input=text.encode(), check=True, capture_output=True)
    return cpu_seconds() - started, timing.wall


def measure_engine(name: str, english: Sequence[str], references: Sequence[str]) -> list[float]:
    """Prints an engine's figures. Returns the score of each sentence's best translation."""
    from core.caching import clear_all
    from terminology.selectors import current_tagger
    from translation.catalogue.drafter import current_drafter
    from translation.engines.builtin.engine import CANDIDATES, PhraseEngine
    from translation.pipeline import scoring

    clear_all()
    current_tagger()
    started = cpu_seconds()
    drafter = current_drafter(name)
    engine = drafter.engine
    assert isinstance(engine, PhraseEngine)
    engine.decoder.decode(
        engine.prepare(drafter.request(drafter.tagger.tag("ok"))).sentence, CANDIDATES
    )
    print(f"{name}: loading {cpu_seconds() - started:.2f} s")

    sources = [engine.prepare(drafter.request(drafter.tagger.tag(en))).sentence for en in english]
    started = cpu_seconds()
    scores = [engine.decoder.decode(source, CANDIDATES)[0].score for source in sources]
    print(f"{name}: decoding {len(sources) / (cpu_seconds() - started):.0f} sentences a second")

    clear_all()  # The decoder's caches have now seen these sentences.
    drafter = current_drafter(name)
    drafter.draft(["He had fever."])
    started = cpu_seconds()
    drafts = drafter.draft(english, alone=True)
    print(f"{name}: drafting {len(drafts) / (cpu_seconds() - started):.0f} sentences a second")
    chrf = scoring.chrf([draft.target for draft in drafts], references)
    print(f"{name}: chrF {chrf:.2f}, {sum(d.engine != name for d in drafts)} fell back")
    clear_all()

    summary = "\n".join(english[:SUMMARY_SENTENCES])
    command = ("translate", "-", "--lines", "--engine", name)
    runs = [run_medsum(*command, text=summary) for _ in range(COLD_STARTS)]
    cpu, wall = map(statistics.median, zip(*runs, strict=True))
    print(f"{name}: cold start and {SUMMARY_SENTENCES} sentences {cpu:.1f} s ({wall:.1f} s wall)")
    return scores


def worker_megabytes(name: str, english: Sequence[str]) -> float:
    """The peak resident size of a drafting worker and its children, while it drafts `english`."""
    from core.models import Job, User
    from core.roles import Role
    from translation.catalogue.engines.services import choose_engine
    from translation.drafts.services import submit_text

    user = User.objects.create_user(name, roles=[Role.ADMIN, Role.CLINICIAN])
    choose_engine(name=name, user=user)
    submit_text(text="\n".join([f"Drafted by {name}.", *english]), user=user)
    command = [*MEDSUM, "worker", "--queue", "drafts"]
    worker = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    try:
        while Job.objects.filter(queue="drafts", status__in=Job.ACTIVE).exists():
            if worker.poll() is not None:
                sys.exit("The worker ended early.")
            family = (worker, *worker.children(recursive=True))
            peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.1)
    finally:
        worker.terminate()
        worker.wait()
    return peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int)
    rows = list(json_rows("eval/dev.jsonl"))[: parser.parse_args().sentences]
    english, references = [row["en"] for row in rows], [row["zh"] for row in rows]
    scratch_site()
    print("medsum init: {:.0f} s ({:.0f} s wall)".format(*run_medsum("init")))

    from translation.catalogue.engines.registry import missing_setup
    from translation.catalogue.versions import live_version, model_folder

    model_folder(live_version())  # Unpacked once for each machine, so not part of loading.
    print(f"model: {live_version().details}; {len(rows)} sentences")
    scores = []
    for name in ("builtin", "moses"):
        if cause := missing_setup(name):
            print(f"{name}: left out. {cause}")
            continue
        scores.append(measure_engine(name, english, references))
        print(f"{name}: worker {worker_megabytes(name, english):.0f} MB")
    if len(scores) == 2:
        gaps = [ours - theirs for ours, theirs in zip(*scores, strict=True)]
        better, worse = sum(gap > 0.01 for gap in gaps), sum(gap < -0.01 for gap in gaps)
        print(f"search: builtin's best scores higher on {better} sentences, lower on {worse}")


if __name__ == "__main__":
    main()
