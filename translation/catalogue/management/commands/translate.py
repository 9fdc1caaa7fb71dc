from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from core.commands import MedSumCommand
from core.files import MEGABYTE, File, decode, read_path
from summaries.readers import read_documents
from summaries.splitting import split_summary
from translation.catalogue.drafter import current_drafter
from translation.pipeline.drafter import Drafter
from translation.pipeline.parallel import check_length
from translation.pipeline.result import SentenceDraft

MAX_BYTES = 20 * MEGABYTE
_BATCH = 50


class Command(MedSumCommand):
    help = "Draft a summary in Traditional Chinese. Nothing is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a summary, or - for standard input")
        parser.add_argument("--lines", action="store_true", help="each line is one sentence")
        parser.add_argument("--json", action="store_true", help="write JSON Lines, with the flags")
        parser.add_argument("--engine", metavar="NAME", help="builtin, moses, neural or llm")

    def handle(self, *args: Any, **options: Any) -> None:
        file = read_path(options["file"], MAX_BYTES)
        self.as_json = options["json"]
        read = self.lines if options["lines"] else self.summaries
        for draft in read(file, current_drafter(options["engine"])):
            self.write(draft)

    def lines(self, file: File, drafter: Drafter) -> Iterator[SentenceDraft]:
        """An answer for every line, empty ones too, so that output and input stay in step."""
        lines = decode(file).removesuffix("\n").split("\n")
        for number, line in enumerate(lines, start=1):
            check_length(file, line, number)
        for start in range(0, len(lines), _BATCH):
            yield from drafter.draft(lines[start : start + _BATCH], alone=True)

    def summaries(self, file: File, drafter: Drafter) -> Iterator[SentenceDraft]:
        for document in list(read_documents(file)):
            for section in split_summary(document.text):
                sentences = [sentence.text for sentence in section.sentences]
                if section.heading and not self.as_json:
                    title = (
                        section.chinese_title or drafter.draft([section.english_title])[0].target
                    )
                    self.stdout.write(f"【{title}】")
                yield from drafter.draft(sentences, section.key, document.text)

    def write(self, draft: SentenceDraft) -> None:
        if self.as_json:
            flags = [flag.public() for flag in draft.flags]
            self.write_json({"source": draft.tagged.text, "target": draft.target, "flags": flags})
            return
        self.stdout.write(draft.target + "\n")
        self.stdout.flush()
        for flag in draft.flags:
            self.note(f"  {flag.severity}: {flag.message}")
