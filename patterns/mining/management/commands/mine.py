import time
from datetime import date
from typing import Any

from django.core.management.base import CommandParser

from core.commands import MedSumCommand
from core.errors import InputError
from patterns.mining import figures, selectors, services
from patterns.mining.models import Clustering, QueueOrder, Run
from patterns.mining.progress import progress_of
from patterns.mining.scope import OTHER_SECTIONS, Scope
from summaries.models import CorpusImport, Summary
from summaries.sections import BY_KEY, BY_TITLE, fold_title

_REPORT_SECONDS = 5
_SHOWN_PATTERNS = 15


class Command(MedSumCommand):
    help = "Mine the stored summaries for patterns, and wait. Running workers share the work."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--min-count", type=int, metavar="N", help="default: MEDSUM_MINING_MIN_COUNT")
        add("--parser", default="", metavar="NAME", help="auto, stanza, spacy or none")
        add("--seed", type=int, default=0, help="of the sampling of sentences")
        add("--clustering", choices=Clustering.values, default=Clustering.SINGLE_LINK)
        add("--order", choices=QueueOrder.values, default=QueueOrder.GAIN)
        add("--section", action="append", default=[], help="only this section; may be repeated")
        add("--import", action="append", default=[], metavar="NAME", help="only this import")
        add("--id", action="append", default=[], help="only the summary with this id")
        add("--purpose", choices=Summary.Purpose.values, default="")
        add("--discharged-from", type=date.fromisoformat, metavar="YYYY-MM-DD")
        add("--discharged-until", type=date.fromisoformat, metavar="YYYY-MM-DD")
        add("--json", action="store_true", help="print the counts and the class queue")

    def handle(self, *args: Any, **options: Any) -> None:
        self.reported = ("", 0.0)
        scope = Scope(
            sections=[_section_key(name) for name in options["section"]],
            imports=[pk for name in options["import"] for pk in _import_ids(name)],
            purpose=options["purpose"],
            external_ids=options["id"],
            discharged_from=str(options["discharged_from"] or ""),
            discharged_until=str(options["discharged_until"] or ""),
        )
        run = services.mine_and_wait(
            report=self.report,
            scope=scope,
            min_count=options["min_count"],
            parser=options["parser"],
            seed=options["seed"],
            clustering=options["clustering"],
            queue_order=options["order"],
        )
        if not run.has_parser:
            self.note(
                "No parser was used, so patterns were filtered by their boundary words. "
                "`medsum get_parser` installs one."
            )
        if run.chosen_at is None:
            self.note("No pattern was found, so the queues are unchanged.")
        queue = selectors.queue(run, is_class=True).only("run", "key", "count", "cluster")
        if options["json"]:
            rows = [{"pattern": p.english, "count": p.count, "cluster": p.cluster} for p in queue]
            self.write_json({"counts": figures.counts(run), "queue": rows})
            return
        self.write_funnel(run)
        self.stdout.write("\nThe class queue begins:" if queue else "\nThe class queue is empty.")
        for pattern in queue[:_SHOWN_PATTERNS]:
            self.stdout.write(f"{pattern.count:>10,}  {pattern.english}")

    def report(self, run: Run) -> None:
        step, at = self.reported
        if step == run.step and time.monotonic() - at < _REPORT_SECONDS:
            return
        self.reported = (run.step, time.monotonic())
        now = next(progress for progress in progress_of(run) if progress.step == run.step)
        left = f", about {now.seconds:.0f} s left" if now.seconds else ""
        self.note(f"Run {run.pk} ({run.step}) {now.step.label}: {now.percent}%{left}")

    def write_funnel(self, run: Run) -> None:
        totals = figures.funnel_totals(run)
        self.stdout.write(
            f"Run {run.pk}: {run.summary_count:,} summaries, {run.sentence_count:,} sentences, "
            f"minimum count {run.min_count}, parser {run.parser}\n"
        )
        self.stdout.write("order" + "".join(f"{column:>12}" for column in totals))
        for row in [*figures.funnel(run), {"order": "total", **totals}]:
            self.stdout.write(f"{row['order']:>5}" + "".join(f"{row[c]:>12,}" for c in totals))


def _section_key(name: str) -> str:
    if name in BY_KEY or name == OTHER_SECTIONS:
        return name
    if kind := BY_TITLE.get(fold_title(name)):
        return kind.key
    raise InputError(f"No section is called {name}. Choose from: {', '.join(BY_KEY)}, other.")


def _import_ids(name: str) -> list[int]:
    ids = list(CorpusImport.objects.filter(name=name).values_list("pk", flat=True))
    if not ids:
        raise InputError(f"No import is called {name}. The corpus page lists their names.")
    return ids
