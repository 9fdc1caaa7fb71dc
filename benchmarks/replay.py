"""Does the edit rate fall as a specialty's summaries are released? python -m benchmarks.replay

The first model has seen neither the specialty's summaries nor the terms that only they use. Each
summary is drafted, edited into its reference and released through the workbench's own services,
and the learning jobs run after each release.
"""

import argparse
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from benchmarks.common import ROOT, scratch_site
from language.starter import StarterPair, starter_pairs

PARTS = 4
Drafts = dict[str, str]  # By the English.


def specialty_of(pair: StarterPair) -> str:
    return pair.doc.rpartition("-")[0]


def summaries_of(specialty: str) -> list[list[StarterPair]]:
    own = (pair for pair in starter_pairs() if specialty_of(pair) == specialty)
    return [list(pairs) for _doc, pairs in groupby(own, lambda pair: pair.doc)]


def prepare(specialty: str) -> None:
    from django.conf import settings

    from terminology.models import Term
    from terminology.selectors import current_tagger
    from terminology.services import load_starter_terms, reject_term
    from translation.catalogue import building as services
    from translation.catalogue.versions import make_live
    from translation.pieces import Pair

    settings.MEDSUM_JOBS_INLINE = True
    load_starter_terms()
    tagger = current_tagger()
    users_of: dict[int, set[str]] = {}
    for pair in starter_pairs():
        for slot in tagger.tag(pair.en).slots:
            if slot.term_id and slot.chinese != slot.text:
                users_of.setdefault(slot.term_id, set()).add(specialty_of(pair))
    own = Term.objects.filter(pk__in=[pk for pk, users in users_of.items() if users == {specialty}])
    for term in own:
        reject_term(term=term, user=None)  # Tells the tagger. Deleted, it can be proposed again.
    current_tagger()
    own.delete()

    pairs = [Pair(pair.en, pair.zh) for pair in starter_pairs() if specialty_of(pair) != specialty]
    details = services.keep_base_text(pairs, with_starter=False)
    version = services.train_version(pairs=pairs, origin="train", user=None, details=details)
    make_live(version=version, user=None)


def release(pairs: Sequence[StarterPair], user: Any) -> None:
    """Put one summary through the workbench. A sentence that it splits otherwise is withheld."""
    from translation.drafts import selectors, services

    references = {pair.en: pair.zh for pair in pairs}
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


def approve_proposals(user: Any) -> int:
    from language.standing import Standing
    from patterns.models import Proposal
    from patterns.services import approve_translations
    from terminology.models import Term
    from terminology.services import approve_term

    terms = list(Term.objects.filter(standing=Standing.SUBMITTED))
    for term in terms:
        approve_term(term=term, user=None)
    proposals = Proposal.objects.filter(is_open=True)
    if translations := dict(proposals.values_list("key", "chinese")):
        approve_translations(translations=translations, user=user)
        proposals.update(is_open=False)
    return len(terms) + len(translations)


def replay(specialty: str, approving: bool) -> tuple[Drafts, Drafts, dict[str, Any]]:
    """The drafts without learning and with it, and what was learned."""
    scratch_site()
    from core.models import User
    from translation.catalogue.drafter import current_drafter
    from translation.catalogue.models import ModelVersion
    from translation.drafts.selectors import released_pairs
    from translation.learning.models import MemoryEntry
    from translation.learning.selectors import recurring_corrections

    prepare(specialty)
    user = User.objects.create_user("doctor", roles=["clinician", "admin"])
    summaries, drafter, approved = summaries_of(specialty), current_drafter(), 0
    unlearned = {
        draft.tagged.text: draft.target
        for pairs in summaries
        for draft in drafter.draft([pair.en for pair in pairs])
    }
    for pairs in summaries:
        release(pairs, user)
        approved += approve_proposals(user) if approving else 0

    released = list(released_pairs())
    holds = list(MemoryEntry.objects.exclude(hold="").values_list("hold", flat=True))
    trials = [version.details["trial"] for version in ModelVersion.objects.filter(origin="learn")]
    facts = {
        "sentences": len(released),
        "from memory": sum(pair.engine == "memory" for pair in released),
        "held back": {hold: holds.count(hold) for hold in set(holds)},
        "that recurred": recurring_corrections().count(),
        "approved": approved,
        "models": [(it["chrf_before"], it["chrf_after"], it["passed"]) for it in trials],
    }
    return unlearned, {pair.en: pair.draft for pair in released}, facts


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
    specialties = sorted(set(map(specialty_of, starter_pairs())))
    parser.add_argument("--specialty", choices=specialties, default="nephrology")
    parser.add_argument("--plot", type=Path, default=ROOT / "docs" / "benchmarks" / "replay.png")
    options = parser.parse_args()
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        alone, approving = pool.map(replay, [options.specialty] * 2, [False, True])
    print("Learning alone:", alone[2], "\nWith approvals:", approving[2], "\n")

    from translation.pipeline.scoring import edit_rate

    runs = {"Without learning": alone[0], "Learning": alone[1], "And approving": approving[1]}
    summaries = summaries_of(options.specialty)

    def rate(drafts: Drafts, chosen: Sequence[Sequence[StarterPair]]) -> float:
        pairs = [pair for pairs in chosen for pair in pairs if pair.en in alone[1]]
        return edit_rate([drafts[pair.en] for pair in pairs], [pair.zh for pair in pairs])

    print(f"| Summaries | {' | '.join(runs)} |\n| --- | ---: | ---: | ---: |")
    for part in range(PARTS):
        first, last = (len(summaries) * edge // PARTS for edge in (part, part + 1))
        without, *learned = (rate(drafts, summaries[first:last]) for drafts in runs.values())
        cells = " | ".join(f"{each:.1f} ({each / without - 1:+.0%})" for each in learned)
        print(f"| {first + 1}-{last} | {without:.1f} | {cells} |")
    plot({name: [rate(run, [it]) for it in summaries] for name, run in runs.items()}, options.plot)


if __name__ == "__main__":
    main()
