"""Orders and instructions as drafted, and the medicines of whole summaries as read.

Run it with MEDSUM_HOME set to an initialised home: python -m benchmarks.orders [--show]
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from typing import Any

from benchmarks.common import data_file, json_rows

Row = dict[str, Any]
FAULT_KINDS = ("orders", "prescription", "tick-boxes")
FIELDS = ("strength", "amount", "per_day", "as_needed", "route", "days")


def translate(*arguments: str, text: str = "") -> list[Row]:
    command = [sys.executable, "-m", "medsum_site", "translate", *arguments, "--json"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def is_right(case: Row, chinese: str) -> bool:
    has_all = all(re.search(pattern, chinese) for pattern in case["must"])
    return has_all and not any(re.search(pattern, chinese) for pattern in case["must_not"])


def score_sentences(title: str, cases: list[Row], show: bool) -> None:
    drafts = translate("-", "--lines", text="".join(case["en"] + "\n" for case in cases))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case, draft in zip(cases, drafts, strict=True):
        outcome = "right" if is_right(case, draft["target"]) else "wrong"
        outcome += ", flagged" if draft["flags"] else ", no flag"
        for kind in (case["kind"], "all"):
            counts[kind][outcome] += 1
        if show and outcome != "right, no flag":
            checks = [flag["check"] for flag in draft["flags"]]
            print(f"{outcome}: {case['en']}\n    {draft['target']} {checks}")
    outcomes = ("right, no flag", "right, flagged", "wrong, flagged", "wrong, no flag")
    print(f"\n| {title} | {' | '.join(outcomes)} |\n|{' --- |' * 5}")
    for kind in sorted(counts, key=lambda kind: kind == "all"):
        print(f"| {kind} | {' | '.join(str(counts[kind][each]) for each in outcomes)} |")


def score_summaries() -> None:
    right = total = flagged = 0
    for path in sorted(data_file("eval/whole").glob("*.txt")):
        wanted = json.loads(path.with_suffix(".json").read_text("utf-8"))["medicines"]
        rows = [row for row in translate(str(path)) if "medicine" in row]
        total += len(wanted)
        flagged += sum(bool(row["flags"]) for row in rows)
        for expected in wanted:
            right += any(
                row["medicine"]["name"].startswith(expected["name"])
                and all(row["medicine"][field] == expected[field] for field in FIELDS)
                for row in rows
            )
    print(f"\nWhole summaries: {right} of {total} medicines read rightly, {flagged} flagged.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print wrong and flagged drafts")
    show = parser.parse_args().show
    score_sentences("Orders", list(json_rows("eval/orders.jsonl")), show)
    faults = [case for case in json_rows("faults/cases.jsonl") if case["kind"] in FAULT_KINDS]
    score_sentences("Reported faults", faults, show)
    score_summaries()


if __name__ == "__main__":
    main()
