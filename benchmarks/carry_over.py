"""Does a wording of two patients reach a third? python -m benchmarks.carry_over

Run it in a copy of an initialised MEDSUM_HOME, which it teaches. Each row of carry-over.tsv has
the Chinese that a clinician replaces (a regular expression), the new Chinese, a sentence for each
of two patients, later sentences that should take the wording, and any that use the English in
another sense. The two sentences are alike on purpose, since that is the harder case.
"""

import csv
import os
import re
from pathlib import Path

import django

from benchmarks.replay import release, submit

CASES = Path(__file__).with_name("carry-over.tsv")


def draft(english: str) -> str:
    from translation.catalogue.drafter import current_drafter

    return current_drafter().draft([english], alone=True)[0].target


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "medsum_site.settings")
    django.setup()
    from django.conf import settings

    from core.models import User
    from translation.learning.services import improving

    with CASES.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    settings.MEDSUM_JOBS_INLINE = True
    improving.retraining_is_due = lambda least_new_pairs: False
    user = User.objects.create_user("carry-over", roles=["clinician"])
    taken: dict[str, list[bool]] = {"later": [], "other_sense": []}
    for row in rows:
        edits = {
            row[patient]: re.subn(row["old"], row["new"], draft(row[patient]), count=1)
            for patient in ("first", "second")
        }
        if not all(count for _, count in edits.values()):
            print("Not drafted with", row["old"], *(chinese for chinese, _ in edits.values()))
            continue
        drafts = [submit([row[patient]], patient, user) for patient in ("first", "second")]
        for each, (english, (chinese, _)) in zip(drafts, edits.items(), strict=True):
            release(each, {english: chinese}, user)
        for kind, outcomes in taken.items():
            for english in filter(None, row[kind].split("|")):
                outcomes.append(row["new"] in (chinese := draft(english)))
                if outcomes[-1] != (kind == "later"):
                    print(kind, row["new"], english, chinese, sep=" | ")
    for kind, outcomes in taken.items():
        print(f"{kind}: {sum(outcomes)} of {len(outcomes)} took the wording")


if __name__ == "__main__":
    main()
