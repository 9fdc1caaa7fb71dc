"""What each kind of learning adds: python -m benchmarks.ablation PAIRS.jsonl

PAIRS holds approved {"en", "zh"} pairs from real summaries that the scoring set does not have. Run
it in a copy of an initialised MEDSUM_HOME, which it teaches. Each row adds to the one before,
through the product's own services and their tests of a new model.
"""

import os
import sys
from dataclasses import replace

import django

from benchmarks.common import json_rows


def report(name: str, drafter: object) -> None:
    from translation.pieces import Pair
    from translation.pipeline.scoring import evaluate

    pairs = [Pair(row["en"], row["zh"]) for row in json_rows("eval/real-dev.jsonl")]
    print(f"| {name} | {evaluate(drafter, pairs)['chrf']:.2f} |", flush=True)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "medsum_site.settings")
    django.setup()
    from core.files import read_path
    from translation.catalogue.drafter import current_drafter
    from translation.learning.models import Wording
    from translation.learning.reports import describe_trial
    from translation.learning.services import carrying, improving, remembering
    from translation.learning.tmx import Unit
    from translation.pipeline.parallel import read_pairs

    units = [Unit(*pair) for pair in read_pairs(read_path(sys.argv[1]))]
    print("| | chrF on real-dev |\n| --- | ---: |")
    report("As installed", replace(current_drafter(), memory=None))
    entries = remembering.prepare_import(units)
    intake = remembering.import_entries(entries=entries, source="pairs", approved=True, user=None)
    carrying.find_corrections(imported=True)
    report("+ memory", current_drafter())
    drafts = current_drafter().draft([unit.en for unit in units], alone=True)
    same = sum(draft.target == unit.zh for draft, unit in zip(drafts, units, strict=True))
    print(f"{intake}; {Wording.objects.count()} wordings; {same} as taught", file=sys.stderr)
    for name, improve in (("+ retraining", improving.retrain), ("+ tuning", improving.tune)):
        if version := improve(user=None):
            print(describe_trial(version), file=sys.stderr)
        report(name, current_drafter())


if __name__ == "__main__":
    main()
