"""Recall, false alarms and speed of the checks: python -m benchmarks.checks"""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterable

from benchmarks.common import json_rows, percentile
from benchmarks.mutations import HARMFUL, HARMLESS, Mutation, mutate
from language.flags import Severity
from language.slots import TaggedSentence
from language.starter import starter_pairs
from terminology.starter import starter_tagger
from translation.checks import check_translation

Case = tuple[TaggedSentence, str]


def has_error(case: Case) -> bool:
    return any(flag.severity is Severity.ERROR for flag in check_translation(*case))


def share(cases: Iterable[Case]) -> str:
    results = [has_error(case) for case in cases]
    return f"{sum(results)} of {len(results)} ({sum(results) / max(len(results), 1):.1%})"


def report_reference_data() -> None:
    tagger = starter_tagger()
    kinds = defaultdict(list)
    for row in json_rows("eval/safety.jsonl"):
        kinds[row["kind"]].append((tagger.tag(row["en"]), row["bad"], row["good"]))
    kinds["all"] = [case for cases in kinds.values() for case in cases]
    print("| Safety cases | Errors on `bad` | Errors on `good` |\n| --- | ---: | ---: |")
    for kind, cases in kinds.items():
        bad, good = (share((case[0], case[column]) for case in cases) for column in (1, 2))
        print(f"| {kind} | {bad} | {good} |")
    references = [(tagger.tag(row["en"]), row["zh"]) for row in json_rows("eval/dev.jsonl")]
    print(f"\nErrors on the dev references: {share(references)}")
    flags = (flag for case in references for flag in check_translation(*case))
    print("Flags on them, by check:", dict(Counter(flag.check for flag in flags).most_common()))


def report_mutations(
    title: str, kinds: dict[str, Mutation], clean: list[Case], limit: int, seed: int
) -> None:
    chance, everything = random.Random(seed), []
    print(f"\n| {title} | Errors |\n| --- | ---: |")
    for kind, mutation in kinds.items():
        changed = ((tagged, mutate(mutation, tagged, chinese, chance)) for tagged, chinese in clean)
        cases = [(tagged, chinese) for tagged, chinese in changed if chinese is not None]
        cases = chance.sample(cases, min(limit, len(cases)))
        everything += cases
        print(f"| {kind} | {share(cases)} |")
    print(f"| all | {share(everything)} |")


def report_speed(cases: list[Case]) -> None:
    tagger, tagging, checking = starter_tagger(), [], []
    for tagged, chinese in cases:
        start = time.process_time()
        tagger.tag(tagged.text)
        middle = time.process_time()
        check_translation(tagged, chinese)
        tagging.append(middle - start)
        checking.append(time.process_time() - middle)
    for name, seconds in (("Tagging alone", tagging), ("All checks", checking)):
        median, slow = (1000 * percentile(seconds, part) for part in (0.5, 0.99))
        print(f"{name}: median {median:.2f} ms, 99th percentile {slow:.2f} ms of CPU a sentence")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-kind", type=int, default=300)
    parser.add_argument("--seed", type=int, default=2012)
    options = parser.parse_args()
    tagger = starter_tagger()
    starter = [(tagger.tag(pair.en), pair.zh) for pair in starter_pairs()]
    print(f"Errors on the starter pairs: {share(starter)}")
    # A mutation of a pair that is flagged already would count as caught for nothing.
    clean = [case for case in starter if not has_error(case)]
    report_mutations("Harmful change", HARMFUL, clean, options.per_kind, options.seed)
    report_mutations("Harmless change", HARMLESS, clean, options.per_kind, options.seed)
    print()
    report_speed(starter[::5])
    print()
    report_reference_data()


if __name__ == "__main__":
    main()
