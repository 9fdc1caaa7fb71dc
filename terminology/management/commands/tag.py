from typing import Any

from django.core.management.base import CommandParser

from core.commands import MedSumCommand
from core.files import decode, read_path
from terminology.selectors import current_tagger


class Command(MedSumCommand):
    help = "Shows the slots of each line of a file, with their classes and Chinese."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a sentence a line; - for standard input")
        parser.add_argument("--json", action="store_true", help="print JSON Lines")

    def handle(self, *args: Any, **options: Any) -> None:
        for line in filter(str.strip, decode(read_path(options["file"])).split("\n")):
            tagged = current_tagger().tag(line)
            if options["json"]:
                slots = [
                    {"text": slot.text, "class": slot.slot_class.value, "chinese": slot.chinese}
                    for slot in tagged.slots
                ]
                self.write_json({"slots": slots, "flags": [flag.public() for flag in tagged.flags]})
                continue
            self.stdout.write(line)
            for slot in tagged.slots:
                self.stdout.write(f"  {slot.slot_class:<10} {slot.text} → {slot.chinese}")
            for flag in tagged.flags:
                self.stdout.write(f"  {flag.severity}: {flag.message}")
