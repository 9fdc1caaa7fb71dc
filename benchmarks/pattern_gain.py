"""What translating the queues' first patterns adds to drafts of real text.

    python -m benchmarks.pattern_gain mine
    python -m benchmarks.pattern_gain list ANSWERS.tsv
    python -m benchmarks.pattern_gain derived ANSWERS.tsv
    python -m benchmarks.pattern_gain score ANSWERS.tsv [PLOT.png]
    python -m benchmarks.pattern_gain changes ANSWERS.tsv

Run it in an initialised MEDSUM_HOME of its own, which keeps the corpus, the run and its parses.
`list` prints the patterns that ANSWERS.tsv lacks. Its rows are the English, a tab, and the Chinese,
= for "already right", or - for a pattern to ignore. `derived` prints what extension offers; a row
with - unticks one. `changes` prints drafts of the mined text without and with the patterns.
"""

import os
import random
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

import django

from benchmarks.common import json_rows

DEPTH = 300
SAMPLED = 1000
STOPS = (0, 25, 50, 100, 200, 300)
ORDERS = {"gain": "Expected gain", "round_robin": "The paper's round-robin"}


def mine() -> None:
    from patterns.mining.services import mine_and_wait
    from summaries.models import Summary
    from summaries.services import add_summary

    if not Summary.objects.exists():
        scored = {row["doc"] for row in json_rows("eval/real-dev.jsonl")}
        for row in json_rows("corpora/mtsamples.jsonl.gz"):
            if row["id"] not in scored:
                add_summary(text=row["text"], purpose=Summary.Purpose.CORPUS, user=None)
    run = mine_and_wait()
    print(f"{run.summary_count} summaries, {run.patterns.exclude(position=None).count()} queued")


def queues(order: str) -> list[list]:
    from patterns.mining.selectors import latest_run

    queued = latest_run().patterns.exclude(position=None).order_by(f"{order}_position")
    return [list(queued.filter(is_class=is_class)[:DEPTH]) for is_class in (True, False)]


def read_answers(path: Path) -> dict[str, str]:
    lines = path.read_text().splitlines() if path.exists() else []
    return dict(line.split("\t") for line in lines)


@cache
def engines_own(key: str) -> str:
    from annotate.queues.models import QueueItem
    from annotate.queues.pretranslation import note_present_drafts
    from terminology.selectors import current_tagger
    from translation.catalogue.live import builtin_engine

    item = QueueItem(key=key)
    note_present_drafts(builtin_engine(), current_tagger().lexicon, [item])
    return item.engine_draft


def list_unanswered(answers: dict[str, str]) -> None:
    from patterns.mining.selectors import samples_of

    listed = {p.english: p for order in ORDERS for queue in queues(order) for p in queue}
    for english, pattern in listed.items():
        if english not in answers:
            shown = [
                f"{s.pieces[0][-25:]}«{s.pieces[1]}»{s.pieces[2][:20]}"
                for s in samples_of(pattern)[:1]
            ]
            print(english, pattern.count, engines_own(pattern.key), *shown, sep="|")


def approved(patterns: list, answers: dict[str, str], outcomes: Counter) -> list:
    from patterns.book import Pattern
    from patterns.vetting import current_check

    kept, faults_in = [], current_check()
    for mined in patterns:
        chinese = answers[mined.english]
        if chinese == "-":
            outcomes["ignored"] += 1
        elif chinese in ("=", engines_own(mined.key)):
            outcomes["already right"] += 1
        elif faults_in(mined.keys, chinese):
            outcomes["refused by the checks"] += 1
        else:
            outcomes["approved"] += 1
            kept.append(Pattern.parse(mined.english, chinese))
    return kept


def extended(patterns: list) -> list:
    """With every derived pattern confirmed."""
    from annotate.queues.doubt import own_drafts
    from language.standing import Standing
    from patterns.book import Pattern
    from patterns.derivation import derive
    from patterns.extension import mined_counts, senses_of, soundness
    from patterns.selectors import current_patterns
    from terminology.selectors import current_tagger

    parents = {pattern.keys: pattern.target for pattern in patterns}
    derived = derive(
        parents,
        mined_counts(),
        senses_of(current_tagger().lexicon),
        closed={pattern.keys for pattern in current_patterns()},
        is_sound=soundness(parents, own_drafts()),
    )
    return patterns + [Pattern(None, d.keys, d.target, Standing.APPROVED) for d in derived]


class Scorer:
    """Drafts again only the sentences whose patterns have changed."""

    def __init__(self, rows: Iterable[dict]) -> None:
        self.rows = list(rows)
        self._drafts: dict[tuple, str] = {}

    def drafts(self, patterns: list) -> list[str]:
        from patterns.book import PatternBook
        from terminology.selectors import current_tagger
        from translation.catalogue.drafter import current_drafter
        from translation.catalogue.live import builtin_engine, lexical_entries

        book, engine, tagger = PatternBook(patterns), builtin_engine(), current_tagger()
        engine.decoder = engine.decoder.with_patterns(lexical_entries(book))
        drafter, drafts = replace(current_drafter(), engine=engine, patterns=book), []
        for row in self.rows:
            key = row["en"], *(match.pattern for match in book.matches_in(tagger.tag(row["en"])))
            if key not in self._drafts:
                self._drafts[key] = drafter.draft([row["en"]], alone=True)[0].target
            drafts.append(self._drafts[key])
        return drafts

    def score(self, patterns: list) -> float:
        from translation.pipeline.scoring import chrf

        return chrf(self.drafts(patterns), [row["zh"] for row in self.rows])

    def changes(self, patterns: list) -> str:
        from translation.pipeline.scoring import chrf

        gains = [
            chrf([new], [row["zh"]]) - chrf([old], [row["zh"]])
            for row, old, new in zip(self.rows, self.drafts([]), self.drafts(patterns), strict=True)
            if old != new
        ]
        better, worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
        return f"{len(gains)} drafts changed: {better} better, {worse} worse"


def reach(queued: list, rows: list[dict]) -> str:
    """Whatever their answers, patterns can change only the words that they cover."""
    from language.standing import Standing
    from patterns.book import Pattern, PatternBook
    from terminology.selectors import current_tagger

    book = PatternBook(Pattern(None, each.keys, (), Standing.UNREVIEWED) for each in queued)
    sentences = [current_tagger().tag(row["en"]).keys for row in rows]
    covered = [{at for match in book.matches(keys) for at in match.units} for keys in sentences]
    share = sum(map(len, covered)) / sum(map(len, sentences))
    return f"in {sum(map(bool, covered))} sentences, over {share:.1%} of the words"


def score(answers: dict[str, str], plot: str | None) -> None:
    scorer, curves = Scorer(json_rows("eval/real-dev.jsonl")), {}
    for order, title in ORDERS.items():
        classes, lexical = queues(order)
        curves[title] = []
        for stop in STOPS:
            outcomes: Counter = Counter()
            patterns = approved(classes[:stop] + lexical[:stop], answers, outcomes)
            curves[title].append(scorer.score(patterns))
        wider = extended(patterns)
        print(title, dict(outcomes), scorer.changes(patterns), sep="\n  ")
        print("  the queued patterns occur", reach(classes + lexical, scorer.rows))
        print(
            "  " + ", ".join(f"{2 * n}: {s:.2f}" for n, s in zip(STOPS, curves[title], strict=True))
        )
        confirmed = [pattern for pattern in wider if answers.get(pattern.english) != "-"]
        for name, chosen in (("unread", wider), ("confirmed", confirmed)):
            print(f"  {len(chosen) - len(patterns)} derived, {name}: {scorer.score(chosen):.2f}")
    if plot:
        draw(curves, plot)


def first_patterns(order: str, answers: dict[str, str]) -> list:
    return approved([pattern for queue in queues(order) for pattern in queue], answers, Counter())


def list_derived(answers: dict[str, str]) -> None:
    for order in ORDERS:
        patterns = first_patterns(order, answers)
        for pattern in extended(patterns)[len(patterns) :]:
            print(pattern.english, pattern.chinese, sep="\t")


def list_changes(answers: dict[str, str]) -> None:
    from summaries.models import Sentence

    prose = Sentence.objects.filter(section__key__in=("history", "course"), kind="sentence")
    texts = random.Random(0).sample(sorted(set(prose.values_list("text", flat=True))), SAMPLED)
    scorer = Scorer({"en": text} for text in texts)
    drafts = scorer.drafts([]), scorer.drafts(first_patterns("gain", answers))
    for text, old, new in zip(texts, *drafts, strict=True):
        if old != new:
            print(text, old, new, sep="\n  ")


def draw(curves: dict[str, list[float]], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for title, scores in curves.items():
        axes.plot([2 * stop for stop in STOPS], scores, marker="o", label=title)
    axes.set(xlabel="Patterns answered, half of them class patterns", ylabel="chrF on real-dev")
    start = next(iter(curves.values()))[0]
    axes.set_ylim(start - 0.5, max(start + 1, *map(max, curves.values())))
    axes.legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "medsum_site.settings")
    django.setup()
    match sys.argv[1:]:
        case ["mine"]:
            mine()
        case ["list", answers]:
            list_unanswered(read_answers(Path(answers)))
        case ["derived", answers]:
            list_derived(read_answers(Path(answers)))
        case ["changes", answers]:
            list_changes(read_answers(Path(answers)))
        case ["score", answers, *plot]:
            score(read_answers(Path(answers)), next(iter(plot), None))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
