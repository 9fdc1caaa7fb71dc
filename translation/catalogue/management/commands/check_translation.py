from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from core.commands import MedSumCommand
from core.files import File, json_lines, read_path, refuse
from language.i18n import gettext as _
from terminology.selectors import current_tagger
from translation.checks import check_translation
from translation.pieces import Pair
from translation.pipeline.parallel import check_length


class Command(MedSumCommand):
    help = 'Checks JSON Lines of {"en", "zh"} and prints the flags of each pair.'

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a file, or - for standard input")
        parser.add_argument("--json", action="store_true", help="print JSON Lines")

    def handle(self, *args: Any, **options: Any) -> None:
        pairs = list(_pairs(read_path(options["file"])))
        tagger = current_tagger()
        for number, pair in enumerate(pairs, start=1):
            flags = check_translation(tagger.tag(pair.en), pair.zh)
            if options["json"]:
                self.write_json({"flags": [flag.public() for flag in flags]})
                continue
            for line in [f"{f.severity} [{f.check}] {f.message}" for f in flags] or ["no flags"]:
                self.stdout.write(f"{number}: {line}")


def _pairs(file: File) -> Iterator[Pair]:
    """Unlike text for training, a pair may lack its Chinese: that is a finding."""
    for number, row in json_lines(file):
        english, chinese = row.get("en"), row.get("zh")
        if not (isinstance(english, str) and isinstance(chinese, str)):
            raise refuse(file.name, _("Both “en” and “zh” must be there, as text."), number)
        check_length(file, max(english, chinese, key=len), number)
        yield Pair(english, chinese)
