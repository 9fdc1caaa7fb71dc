from argparse import ArgumentParser
from typing import Any

from core.commands import MedSumCommand
from translation.catalogue.engines import getting
from translation.engines.neural.offers import DEFAULT, OFFERS, Offer, find_offer


class Command(MedSumCommand):
    help = "Get an open model, try it against the built-in engine, and use it if it is better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "model",
            metavar="NAME or FOLDER",
            nargs="?",
            default=DEFAULT,
            help=f"{', '.join(OFFERS)}, a name on the hub, a folder or a GGUF file",
        )
        parser.add_argument("--list", action="store_true", help="show the models on offer")
        parser.add_argument("--force", action="store_true", help="use it even if it loses")
        parser.add_argument("--json", action="store_true", help="print the trial as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["list"]:
            self.stdout.write("\n".join(map(_described, OFFERS.values())))
            return
        if offer := find_offer(options["model"]):
            self.note(_described(offer))
        self.last_shown = ("", 0)
        tried = getting.get_and_try(options["model"], self.show_progress)
        getting.keep(tried=tried, force=options["force"], user=None)
        is_live = options["force"] or tried.trial["won"]
        if options["json"]:
            self.write_json({"model": tried.name, "live": is_live, **tried.trial})
            return
        self.write_trial(tried.trial)
        outcome = "It now drafts." if is_live else "The engine in use stays as it was."
        self.stdout.write(f"{tried.trial['verdict']} {outcome}")

    def show_progress(self, done: int, total: int, step: str) -> None:
        tenths = 10 * done // total if total else 0
        if (step, tenths) != self.last_shown:
            self.last_shown = step, tenths
            self.note(f"{step} {done} / {total}" if total else step)

    def write_trial(self, trial: dict[str, Any]) -> None:
        text = "released here" if trial["is_own_text"] else "that come with MedSum"
        self.stdout.write(f"On {trial['sentences']} sentences {text}:")
        self.stdout.write(
            f"{'':10}{'chrF':>6}{'Harmful, no flag':>18}{'Refused':>12}{'s/summary':>11}"
        )
        for row in trial["engines"]:
            harmful, refused = (
                f"{row['harmful']} of {trial['hazards']}",
                f"{row['refused']} of {row['asked']}",
            )
            self.stdout.write(
                f"{row['engine']:10}{row['chrf']:6.1f}{harmful:>18}{refused:>12}{row['seconds']:11.1f}"
            )


def _described(offer: Offer) -> str:
    name = f"{offer.name} (the default)" if offer.name == DEFAULT else offer.name
    return f"{name}: {offer.origin}; {offer.licence}; {offer.gigabytes} GB. {offer.note}"
