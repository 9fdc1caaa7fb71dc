"""The built-in engine's quality, speed and size, on a fresh `medsum init`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import ROOT, json_rows, peak_megabytes, scratch_site, timed

LENGTHS = {
    "a short sentence": "He had fever for 3 days.",
    "1,000 numbers": " ".join(map(str, range(1000, 2000))),
    "500 nested brackets": "(fever " * 500 + ")" * 500,
}


def cost_of(*arguments: str | Path) -> str:
    command = [sys.executable, ROOT / "manage.py", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"medsum {arguments[0]} failed.")
    return f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    scratch_site()
    print("init:", cost_of("init"), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for name, sentence in LENGTHS.items():
            (path := Path(folder, "sentence.txt")).write_text(sentence)
            print(f"translate, {name}:", cost_of("translate", path, "--lines"), flush=True)

    from benchmarks import confidence, safety_drafts
    from translation.catalogue.drafter import current_drafter
    from translation.pieces import Pair
    from translation.pipeline.scoring import scores_of

    with timed() as loading:
        drafter = current_drafter("builtin")
    print(f"loading the terms and the model: {loading.cpu:.1f} s of CPU")
    for name in ("real-dev", "dev"):
        pairs = [Pair(row["en"], row["zh"]) for row in json_rows(f"eval/{name}.jsonl")]
        with timed() as drafting:
            drafts = drafter.draft([pair.en for pair in pairs], alone=True)
        references = [pair.zh for pair in pairs]
        print(
            f"{name}: {len(pairs) / drafting.cpu:.0f} sentences a second, {peak_megabytes():.0f} MB"
        )
        print(scores_of(drafts, references), flush=True)
        confidence.report(name, drafts, references)
    safety_drafts.main()


if __name__ == "__main__":
    main()
