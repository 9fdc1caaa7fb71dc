import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from annotate.erasure.services import erase_summaries, released_among
from core import jobs
from core.access.numbers import NUMBER_PATTERN, summary_id_of, summary_numbers
from core.commands import MedSumCommand
from core.errors import InputError, UserError
from summaries.erasure.selectors import mentioning, summaries_of_patient
from summaries.erasure.services import Reason
from summaries.models import Summary


class Command(MedSumCommand):
    help = "Erase a patient, or one summary, from the database, the models and MEDSUM_HOME."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--chart-number", metavar="N", help="every summary of this patient")
        what.add_argument("--summary", metavar="N", help="one summary, by its number")
        parser.add_argument("--reason", choices=Reason.values, default=Reason.OTHER.value)
        parser.add_argument("--yes", action="store_true", help="ask nothing, even if released")

    def handle(self, *args: Any, reason: str, yes: bool, **options: Any) -> None:
        chosen = _chosen(options["chart_number"], options["summary"])
        ids = [summary.pk for summary in chosen]
        released, others = released_among(ids), mentioning(chosen)
        if not yes:
            self._confirm(f"Erase for good the summaries numbered {_numbers(ids)}?")
            if released:
                self._confirm(
                    f"Released: {_numbers(released)}. A medical record must be kept for at least "
                    "seven years. Erase all the same?"
                )
        job = erase_summaries(
            summary_ids=ids, reason=Reason(reason), even_if_released=bool(released), user=None
        )
        self.note("Clearing models and files…")
        jobs.finish_here(job)
        self.stdout.write(f"Erased the summaries numbered {_numbers(ids)}.")
        if released:
            self.stdout.write(f"These had been released: {_numbers(released)}.")
        if others:
            self.stdout.write(
                "These hold the same name or number, and were left: "
                f"{_numbers(summary.pk for summary in others)}."
            )

    def _confirm(self, question: str) -> None:
        if not sys.stdin.isatty():
            raise UserError(f"{question} Add --yes to do so. Nothing was erased.")
        self.stderr.write(f"{question} Type yes: ", style_func=str, ending="")
        self.stderr.flush()
        if sys.stdin.readline().strip().lower() != "yes":
            raise UserError("Nothing was erased.")


def _chosen(chart_number: str | None, number: str | None) -> list[Summary]:
    if number is None:
        if found := list(summaries_of_patient(chart_number or "")):
            return found
        raise InputError("No summary has this chart number.")
    pk = summary_id_of(number) if re.match(NUMBER_PATTERN, number) else None
    if found := list(Summary.objects.filter(pk=pk or 0)):
        return found
    raise InputError("No summary has this number.")


def _numbers(summary_ids: Iterable[int]) -> str:
    return ", ".join(summary_numbers(sorted(summary_ids)).values())
