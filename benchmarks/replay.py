"""Is anything corrected a third time? python -m benchmarks.replay

A fictional ward releases one specialty's starter summaries, which its model has never seen,
through the workbench's own services. Its clinicians turn each draft into the reference, in the
ward's house wordings. They share nothing by hand, and nothing is retrained.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.common import ROOT, scratch_site
from language.starter import StarterPair, starter_pairs

PARTS = 4
TRAINING_PAIRS = 5000  # About as many: a sample of the pack trains quickly.


class HouseWording(NamedTuple):
    english: str
    usual: str
    house: str


HOUSE = [
    HouseWording("denied", "否認", "自述沒有"),
    HouseWording("showed", "顯示", "可見到"),
    HouseWording("revealed", "顯示", "呈現出"),
    HouseWording("improved", "改善", "轉好"),
    HouseWording("arranged", "安排", "排定"),
    HouseWording("consulted", "會診", "照會"),
    HouseWording("discharged", "出院", "辦妥出院"),
    HouseWording("stable", "穩定", "穩當"),
    HouseWording("gradually", "逐漸", "漸次"),
    HouseWording("rose to", "上升至", "攀升到"),
    HouseWording("hemodialysis", "血液透析", "血液洗腎"),
    HouseWording("creatinine", "肌酸酐", "肌酐"),
    HouseWording("edema", "水腫", "浮腫"),
    HouseWording("fever", "發燒", "發熱"),
]


def specialty_of(pair: StarterPair) -> str:
    return pair.doc.rpartition("-")[0]


def house_wordings(pair: StarterPair) -> list[HouseWording]:
    """One for each time that its phrase stands by itself, unlike the edema of "pulmonary edema"."""
    from terminology.selectors import current_tagger

    tagged = current_tagger().tag(pair.en)
    words = [tagged.text[unit.start : unit.end].lower() for unit in tagged.units]
    found = [
        wording
        for at in range(len(words))
        for wording in HOUSE
        if wording.english in (words[at], " ".join(words[at : at + 2]))
    ]
    uses = Counter(wording.usual for wording in found)
    return [wording for wording in found if pair.zh.count(wording.usual) == uses[wording.usual]]


def reference(pair: StarterPair) -> str:
    chinese, wordings = pair.zh, house_wordings(pair)
    for number, wording in enumerate(wordings):
        chinese = chinese.replace(wording.usual, f"{{{number}}}", 1)
    return chinese.format(*(wording.house for wording in wordings)).replace("沒有有", "沒有")


def prepare(specialty: str) -> None:
    from django.conf import settings

    from terminology.services import load_starter_terms
    from translation.catalogue import building
    from translation.catalogue.versions import make_live
    from translation.learning.services import improving
    from translation.pieces import Pair

    settings.MEDSUM_JOBS_INLINE = True
    improving.retraining_is_due = lambda least_new_pairs: False
    load_starter_terms()
    pairs = [Pair(pair.en, pair.zh) for pair in starter_pairs() if specialty_of(pair) != specialty]
    pairs = pairs[:: len(pairs) // TRAINING_PAIRS]
    make_live(version=building.train_version(pairs=pairs, origin="train", user=None), user=None)


def submit(sentences: Iterable[str], patient: str, user: Any) -> Any:
    from translation.drafts.services import submit_text

    text = "Course and Treatment:\n" + "\n\n".join(sentences)
    return submit_text(text=text, user=user, patient_name=patient, full=True).draft


def release(draft: Any, references: dict[str, str], user: Any) -> dict[str, str]:
    """Returns the drafts by their English. A sentence that is split otherwise is withheld."""
    from translation.drafts import findings, selectors, services

    drafts = {}
    for segment in list(selectors.segments_of(draft)):
        if segment.source in references and segment.kind == "sentence":
            drafts[segment.source] = segment.machine.target
            chinese = references[segment.source]
            services.save_text(segment=segment, text=chinese, base=segment.version, user=user)
        else:
            services.set_withheld(segment=segment, withheld=True, reason="No pair", user=user)
    services.refresh_flags(draft=draft, each_sentence=True)  # As the release dialog does.
    for segment in selectors.segments_of(draft).filter(withheld=False):
        if keys := findings.open_errors(segment):
            services.override_errors(segment=segment, finding_keys=keys, reason="As is", user=user)
    draft.refresh_from_db()
    services.release(draft=draft, version=draft.version, user=user)
    return drafts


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


def report_wordings(summaries: list[list[StarterPair]], drafts: dict[StarterPair, str]) -> None:
    had, corrected = defaultdict(set), defaultdict(dict)
    for pair in (pair for pairs in summaries for pair in pairs if pair in drafts):
        for wording in house_wordings(pair):
            had[wording].add(pair.doc)
            if wording.house not in drafts[pair]:
                corrected[wording].setdefault(pair.doc, pair)
    print(
        "| Phrase | House wording | Patients with it | Corrected for |\n| --- | --- | ---: | ---: |"
    )
    for wording in filter(had.__contains__, HOUSE):
        counts = len(had[wording]), len(corrected[wording])
        print(f"| {wording.english} | {wording.house} | {counts[0]} | {counts[1]} |")
    for wording, pairs in corrected.items():
        for pair in list(pairs.values()) if len(pairs) > 2 else ():
            print(f"{wording.house}: {pair.doc} {pair.en} {drafts[pair]} {reference(pair)}")


def replay(specialty: str, picture: Path) -> None:
    from core.models import User
    from translation.catalogue.drafter import current_drafter
    from translation.learning.models import MemoryEntry, Wording
    from translation.pipeline.scoring import edit_rate

    user = User.objects.create_user("doctor", roles=["clinician"])
    own = (pair for pair in starter_pairs() if specialty_of(pair) == specialty)
    summaries = [list(pairs) for _doc, pairs in groupby(own, lambda pair: pair.doc)]
    drafter = current_drafter()
    unlearned = {
        pair: draft.target
        for pairs in summaries
        for pair, draft in zip(pairs, drafter.draft([pair.en for pair in pairs]), strict=True)
    }
    learned = {}
    for pairs in summaries:
        references = {pair.en: reference(pair) for pair in pairs}
        drafts = release(submit(references, pairs[0].doc, user), references, user)
        learned |= {pair: drafts[pair.en] for pair in pairs if pair.en in drafts}

    def rate(drafts: dict[StarterPair, str], chosen: Sequence[Sequence[StarterPair]]) -> float:
        pairs = [pair for pairs in chosen for pair in pairs if pair in learned]
        return edit_rate([drafts[pair] for pair in pairs], list(map(reference, pairs)))

    report_wordings(summaries, learned)
    holds = list(MemoryEntry.objects.values_list("hold", flat=True))
    print({hold or "in use": holds.count(hold) for hold in set(holds)})
    print(
        "Carried:",
        *(f"{w.english} → {w.after} {w.beside or ''}" for w in Wording.objects.all()),
        sep="\n  ",
    )
    print("| Summaries | TER without learning | With |\n| --- | ---: | ---: |")
    for part in range(PARTS):
        first, last = (len(summaries) * edge // PARTS for edge in (part, part + 1))
        rates = (f"{rate(drafts, summaries[first:last]):.1f}" for drafts in (unlearned, learned))
        print(f"| {first + 1}-{last} | {' | '.join(rates)} |")
    runs = {"Without learning": unlearned, "Corrections carry over": learned}
    plot({name: [rate(run, [it]) for it in summaries] for name, run in runs.items()}, picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    specialties = sorted(set(map(specialty_of, starter_pairs())))
    parser.add_argument("--specialty", choices=specialties, default="nephrology")
    parser.add_argument("--plot", type=Path, default=ROOT / "docs" / "benchmarks" / "replay.png")
    options = parser.parse_args()
    scratch_site()
    prepare(options.specialty)
    replay(options.specialty, options.plot)


if __name__ == "__main__":
    main()
