"""Does the edit rate fall as a specialty's summaries are released? python -m benchmarks.replay

The first model has never seen the specialty. Each summary is drafted, edited into its reference
and released through the workbench's own services, and the learning jobs run after each release.
"""

import argparse
import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.common import ROOT, scratch_site
from core.starter import STARTER_DIR

# The starter's later files mix the specialties, so they are left out of the first model.
SPECIALTIES = (
    "brain-women-children",
    "cancer-head-skin",
    "heart-lung-kidney",
    "internal-medicine",
    "surgery",
)
PARTS = 4


def rows_of(specialty: str) -> list[dict[str, str]]:
    lines = (STARTER_DIR / f"summaries-{specialty}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def prepare(specialty: str) -> Any:
    """Train the first model. Returns a clinician."""
    from django.conf import settings

    from core.models import User
    from terminology.services import load_starter_terms
    from translation import services
    from translation.engines.base import Pair
    from translation.versions import make_live

    settings.MEDSUM_JOBS_INLINE = True
    load_starter_terms()
    others = (rows_of(other) for other in SPECIALTIES if other != specialty)
    pairs = [Pair(row["en"], row["zh"]) for rows in others for row in rows]
    details = services.keep_base_text(pairs, with_starter=False)
    version = services.train_version(pairs=pairs, origin="train", user=None, details=details)
    make_live(version=version, user=None)
    return User.objects.create_user("clinician", roles=["clinician"])


def release(rows: Sequence[dict[str, str]], user: Any) -> None:
    """Put one summary through the workbench. A sentence that it splits otherwise is withheld."""
    from translation.drafts import selectors, services

    references = {row["en"]: row["zh"] for row in rows}
    text = "Course and Treatment:\n" + "\n\n".join(references)
    draft = services.submit_text(text=text, user=user).draft
    for segment in list(selectors.segments_of(draft)):
        if segment.source not in references:
            services.set_withheld(segment=segment, withheld=True, reason="No pair", user=user)
            continue
        reference = references[segment.source]
        services.save_text(segment=segment, text=reference, base=segment.version, user=user)
    for segment in selectors.segments_of(draft):
        for flag in segment.flags:
            if flag.severity == "error" and not segment.withheld:
                key = segment.finding_key(flag)
                services.override_error(segment=segment, finding_key=key, reason="As is", user=user)
    draft.refresh_from_db()
    services.release(draft=draft, version=draft.version, user=user)


def plot(curves: dict[str, list[float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="tight")
    axes = figure.subplots()
    for name, rates in curves.items():
        means = [sum(rates[max(i - 4, 0) : i + 1]) / min(i + 1, 5) for i in range(len(rates))]
        axes.plot(range(1, len(rates) + 1), means, label=name)
    axes.set(xlabel="Summary, in order of release", ylabel="Edit rate (TER), mean of five", ylim=0)
    axes.legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--specialty", choices=SPECIALTIES, default="surgery")
    parser.add_argument("--plot", type=Path, default=ROOT / "docs" / "benchmarks" / "replay.png")
    options = parser.parse_args()
    scratch_site()
    from translation.drafts.selectors import released_pairs
    from translation.learning.models import MemoryEntry
    from translation.learning.selectors import recurring_corrections
    from translation.models import ModelVersion
    from translation.scoring import edit_rate
    from translation.selectors import current_drafter

    user = prepare(options.specialty)
    summaries = [list(rows) for _, rows in groupby(rows_of(options.specialty), lambda r: r["doc"])]
    drafter = current_drafter()
    unlearned = {
        draft.tagged.text: draft.target
        for rows in summaries
        for draft in drafter.draft([row["en"] for row in rows])
    }
    for rows in summaries:
        release(rows, user)

    released = [list(pairs) for _, pairs in groupby(released_pairs(), lambda p: p.release_id)]

    def rates(groups: Sequence[Sequence[Any]]) -> tuple[float, float]:
        pairs = [pair for group in groups for pair in group]
        references = [pair.zh for pair in pairs]
        without = edit_rate([unlearned[pair.en] for pair in pairs], references)
        return without, edit_rate([pair.draft for pair in pairs], references)

    print("| Summaries | Sentences | From memory | TER without | TER with learning | Fall |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for part in range(PARTS):
        first, last = (len(released) * edge // PARTS for edge in (part, part + 1))
        engines = [pair.engine for group in released[first:last] for pair in group]
        without, learned = rates(released[first:last])
        print(
            f"| {first + 1}-{last} | {len(engines)} | {engines.count('memory')} "
            f"| {without:.1f} | {learned:.1f} | {1 - learned / without:.0%} |"
        )
    for version in ModelVersion.objects.filter(origin="learn"):
        print(version.name, version.details["trial"])
    holds = list(MemoryEntry.objects.exclude(hold="").values_list("hold", flat=True))
    print("Held back:", {hold: holds.count(hold) for hold in set(holds)})
    print("Corrections that recurred:", recurring_corrections(2).count())
    without, learned = zip(*(rates([group]) for group in released), strict=True)
    plot({"Without learning": list(without), "With learning": list(learned)}, options.plot)


if __name__ == "__main__":
    main()
