"""What each kind of learning adds: python -m benchmarks.ablation PAIRS.jsonl [SCORED.jsonl]

Both files hold {"doc", "en", "zh"} pairs of real summaries. With one file, each third of its
documents is drafted after learning the other two. With two, all of the first is learned. Each
trial teaches a copy of the initialised MEDSUM_HOME. Each row adds to the one before, through the
product's own services and their tests of a new model.
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import django

FOLDS = 3
STAGES = ("As installed", "+ memory", "+ retraining", "+ tuning")

Rows = list[dict[str, str]]


def drafts_of(rows: Rows) -> list[str]:
    from translation.catalogue.drafter import current_drafter

    return [each.target for each in current_drafter().draft([r["en"] for r in rows], alone=True)]


def stages(learned: Rows, scored: Rows) -> Iterator[list[str]]:
    from translation.learning.reports import describe_trial
    from translation.learning.services import carrying, improving, remembering
    from translation.learning.tmx import Unit

    yield drafts_of(scored)
    entries = remembering.prepare_import([Unit(row["en"], row["zh"]) for row in learned])
    remembering.import_entries(entries=entries, source="pairs", approved=True, user=None)
    carrying.find_corrections(imported=True)
    same = sum(draft == row["zh"] for draft, row in zip(drafts_of(learned), learned, strict=True))
    print(f"{same} of {len(learned)} come back as taught", file=sys.stderr)
    yield drafts_of(scored)
    for improve in (improving.retrain, improving.tune):
        if version := improve(user=None):
            print(describe_trial(version), file=sys.stderr)
        yield drafts_of(scored)


def trial(learned: Rows, scored: Rows) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(os.environ["MEDSUM_HOME"], home, dirs_exist_ok=True)
        os.environ.update(MEDSUM_HOME=home, DJANGO_SETTINGS_MODULE="medsum_site.settings")
        django.setup()
        return list(stages(learned, scored))


def folds(rows: Rows) -> Iterator[tuple[Rows, Rows]]:
    documents = list(dict.fromkeys(row["doc"] for row in rows))
    for fold in range(FOLDS):
        held = documents[fold::FOLDS]
        yield [r for r in rows if r["doc"] not in held], [r for r in rows if r["doc"] in held]


def main() -> None:
    from translation.pipeline.scoring import chrf

    files = [list(map(json.loads, Path(path).read_text().splitlines())) for path in sys.argv[1:]]
    splits = list(folds(files[0])) if len(files) == 1 else [files]
    with ProcessPoolExecutor(max_workers=2, max_tasks_per_child=1) as pool:
        trials = list(pool.map(trial, *zip(*splits, strict=True)))
    references = [row["zh"] for _, scored in splits for row in scored]
    print("| | chrF |\n| --- | ---: |")
    for at, stage in enumerate(STAGES):
        drafts = [draft for each in trials for draft in each[at]]
        print(f"| {stage} | {chrf(drafts, references):.2f} |")


if __name__ == "__main__":
    main()
