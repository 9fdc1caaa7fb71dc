"""How far `extend_patterns` multiplies the translated patterns, on the starter corpus.

The starter pack's model-labelled translations stand in for the residents': the first patterns of
the class queue that have one are approved, and the rest of the pack is kept out of sight.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from benchmarks.common import scratch_site, timed

if TYPE_CHECKING:
    from patterns.models import BilingualPattern


def attested(patterns: Iterable["BilingualPattern"]) -> set[str]:
    """The keys whose Chinese, slots filled, is in the reference of a sentence with the pattern."""
    from language.standing import Standing
    from language.starter import starter_pairs
    from patterns import notation
    from patterns.book import Pattern, PatternBook
    from terminology.selectors import current_tagger

    book = PatternBook(Pattern(p.pk, p.keys, p.target, Standing(p.standing)) for p in patterns)
    tagger, found = current_tagger(), set()
    for pair in starter_pairs():
        tagged = tagger.tag(pair.en)
        values = {i: unit.slot.chinese for i, unit in enumerate(tagged.units) if unit.slot}
        for match in book.matches(tagged.keys):
            if notation.fill(match.parts, values).replace(" ", "") in pair.zh.replace(" ", ""):
                found.add(" ".join(match.pattern.keys))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--translated", type=int, nargs="+", default=[50, 100, 200])
    parser.add_argument("--min-count", type=int, default=3)
    options = parser.parse_args()
    scratch_site()

    from annotate.queues import reports
    from core.models import User
    from language.starter import starter_patterns
    from patterns import notation, store
    from patterns.extension import extend_patterns
    from patterns.mining.selectors import coverage_after, queue
    from patterns.mining.services import mine_and_wait
    from patterns.models import BilingualPattern
    from patterns.services import approve_translations
    from patterns.vetting import current_check
    from summaries.services import load_starter_summaries
    from terminology.services import load_starter_terms
    from translation.catalogue.building import ensure_starter_model

    load_starter_terms()
    load_starter_summaries()
    ensure_starter_model()
    run = mine_and_wait(min_count=options.min_count, queue_order="round_robin")
    admin = User.objects.create_user("admin", roles=["admin"])
    parsed = (notation.parse(row["english"], row["chinese"]) for row in starter_patterns())
    pack = {pattern.key: pattern.chinese for pattern in parsed}
    keys, faults_in = list(queue(run, is_class=True).values_list("key", flat=True)), current_check()
    pack = {key: zh for key, zh in pack.items() if not faults_in(notation.split_key(key), zh)}
    print(f"{run.summary_count} summaries, {run.sentence_count} sentences, {len(keys)} queued")

    for count in options.translated:
        with store.writing():
            store.remove(list(BilingualPattern.objects.all()), admin)
        seeds = [key for key in keys if key in pack][:count]
        approve_translations(translations={key: pack[key] for key in seeds}, user=admin)
        with timed() as timing:
            extend_patterns(user=admin)
        report = reports.extension()
        print(f"\n{len(seeds)} translated; extension took {timing.cpu:.1f} s of CPU")
        for row in (report.header, *report.rows, report.totals):
            print(*row, sep="\t")

        patterns = list(BilingualPattern.objects.filter(is_class=True))
        found = attested(patterns)
        by_origin = defaultdict(list)
        for pattern in patterns:
            by_origin[pattern.origin].append(pattern)
        for origin, group in by_origin.items():
            seen = sum(pattern.key in found for pattern in group)
            print(f"{origin}: {seen} of {len(group)} in a reference")
        before, after = coverage_after([seeds, [pattern.key for pattern in patterns]])
        print(f"corpus coverage: {before:.1%} before, {after:.1%} after")


if __name__ == "__main__":
    main()
