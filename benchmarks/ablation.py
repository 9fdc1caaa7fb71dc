"""What each kind of learning adds: python -m benchmarks.ablation PAIRS.jsonl

PAIRS holds approved {"en", "zh"} pairs from real summaries that the scoring sets do not have. Run
it in a copy of an initialised MEDSUM_HOME, which it teaches. Each row adds to the one before,
through the product's own services and their tests of a new model.
"""

import os
import sys
from dataclasses import replace

import django

from benchmarks.common import json_rows

SETS = ("real-dev", "dev")


def report(name: str, drafter: object) -> None:
    from translation.pieces import Pair
    from translation.pipeline.scoring import evaluate

    cells = []
    for scored in SETS:
        pairs = [Pair(row["en"], row["zh"]) for row in json_rows(f"eval/{scored}.jsonl")]
        cells.append(f"{evaluate(drafter, pairs)['chrf']:.2f}")
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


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
    print(f"| | {' | '.join(SETS)} |\n| --- | ---: | ---: |")
    report("As installed", replace(current_drafter(), memory=None))
    entries = remembering.prepare_import(units)
    intake = remembering.import_entries(entries=entries, source="pairs", approved=True, user=None)
    carrying.find_corrections(imported=True)
    report("+ memory and carried wordings", current_drafter())
    learned = improving.retrain(user=None)
    report("+ retraining", current_drafter())
    tuned = improving.tune(user=None)
    report("+ tuning", current_drafter())

    drafts = current_drafter().draft([unit.en for unit in units], alone=True)
    taught = {unit.en: unit.zh for unit in units}
    same = sum(draft.target == taught[draft.tagged.text] for draft in drafts)
    print(f"\n{intake}; {Wording.objects.count()} wordings; {same} come back as taught")
    for version in filter(None, (learned, tuned)):
        print(describe_trial(version))


if __name__ == "__main__":
    main()
