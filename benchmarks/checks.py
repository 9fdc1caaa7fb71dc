"""Recall, false alarms and speed of the checks: python -m benchmarks.checks"""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from benchmarks.common import json_rows, percentile
from benchmarks.mutations import HARMFUL, HARMLESS, Mutation, mutate
from language.analysis import Analysis
from language.flags import Severity
from language.starter import starter_pairs
from terminology.starter import starter_tagger
from translation.checks import check_translation

Case = tuple[Analysis, str]
STEPS = ("Tagging", "The first check of a sentence", "Each further Chinese for it")


def has_error(case: Case) -> bool:
    return any(flag.severity is Severity.ERROR for flag in check_translation(*case))


def share(cases: Iterable[Case]) -> str:
    results = [has_error(case) for case in cases]
    return f"{sum(results)} of {len(results)} ({sum(results) / max(len(results), 1):.1%})"


def report_twins(name: str) -> None:
    tagger = starter_tagger()
    kinds: dict[str, list[tuple[Analysis, str, str]]] = defaultdict(list)
    for row in json_rows(f"eval/{name}.jsonl"):
        kinds[row["kind"]].append((tagger.tag(row["en"]), row["bad"], row["good"]))
    kinds["all"] = [case for cases in kinds.values() for case in cases]
    print(f"\n| `{name}` | Errors on harmful | Errors on correct |\n| --- | ---: | ---: |")
    for kind, cases in kinds.items():
        bad, good = share((en, zh) for en, zh, _ in cases), share((en, zh) for en, _, zh in cases)
        print(f"| {kind} | {bad} | {good} |")


def report_references(name: str) -> None:
    tagger = starter_tagger()
    references = [(tagger.tag(row["en"]), row["zh"]) for row in json_rows(f"eval/{name}.jsonl")]
    print(f"\nErrors on the references of {name}: {share(references)}")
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
    seconds: dict[str, list[float]] = defaultdict(list)
    for known, chinese in cases:
        clock = [time.process_time()]
        tagged = starter_tagger().tag(known.text)
        clock.append(time.process_time())
        for text in (chinese, chinese + " "):
            check_translation(tagged, text)
            clock.append(time.process_time())
        for name, (start, end) in zip(STEPS, pairwise(clock), strict=True):
            seconds[name].append(end - start)
    for name, times in seconds.items():
        median, slow = (1000 * percentile(times, part) for part in (0.5, 0.99))
        print(f"{name}: median {median:.2f} ms, 99th percentile {slow:.2f} ms of CPU a sentence")
    for piece in ("12、", "每日", "不"):
        for length in (2500, 10_000):
            start = time.process_time()
            check_translation(starter_tagger().tag("Take 12 mg."), (piece * length)[:length])
            print(f"{length} characters of {piece}: {time.process_time() - start:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-kind", type=int, default=300)
    parser.add_argument("--seed", type=int, default=2012)
    parser.add_argument("--one-in", type=int, default=1, help="use only so many starter pairs")
    options = parser.parse_args()
    tagger = starter_tagger()
    pairs = list(starter_pairs())[:: options.one_in]
    starter = [(tagger.tag(pair.en), pair.zh) for pair in pairs]
    print(f"Errors on the starter pairs: {share(starter)}")
    # A mutation of a pair that is flagged already would count as caught for nothing.
    clean = [case for case in starter if not has_error(case)]
    report_mutations("Harmful change", HARMFUL, clean, options.per_kind, options.seed)
    report_mutations("Harmless change", HARMLESS, clean, options.per_kind, options.seed)
    print()
    report_speed(starter[::5])
    for name in ("orders", "safety"):
        report_twins(name)
    for name in ("dev", "real-dev"):
        report_references(name)


if __name__ == "__main__":
    main()
