"""Do our own drafts of the safety cases pass their patterns? python -m benchmarks.safety_drafts

It drafts with the installation that MEDSUM_HOME names, so run `medsum init` first.
"""

import os
import re
from collections import Counter
from dataclasses import replace

import django

from benchmarks.common import json_rows


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "medsum_site.settings")
    django.setup()
    from translation.catalogue.drafter import current_drafter

    cases = list(json_rows("eval/safety.jsonl"))
    drafter = replace(current_drafter(), memory=None)
    drafts = drafter.draft([case["en"] for case in cases], alone=True)
    failures: Counter[str] = Counter()
    for case, draft in zip(cases, drafts, strict=True):
        has_all = all(re.search(pattern, draft.target) for pattern in case["must"])
        if not has_all or any(re.search(pattern, draft.target) for pattern in case["must_not"]):
            failures[f"{case['kind']}, {'flagged' if draft.flags else 'NOT FLAGGED'}"] += 1
            print(case["en"], draft.target, [flag.check for flag in draft.flags])
    print(f"{len(cases) - failures.total()} of {len(cases)} pass, on {drafter.engine.model}.")
    for kind, count in sorted(failures.items()):
        print(f"{count} failed: {kind}")


if __name__ == "__main__":
    main()
