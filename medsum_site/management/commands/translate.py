from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from core.commands import MedSumCommand
from core.files import MEGABYTE, File, decode, read_path
from summaries.blocks import Block
from summaries.readers import read_documents
from translation.catalogue.drafter import current_drafter
from translation.pipeline.drafter import Drafter
from translation.pipeline.parallel import check_length
from translation.pipeline.result import SentenceDraft
from translation.pipeline.summary import draft_summary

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
        for block, draft in read(file, current_drafter(options["engine"])):
            self.write(block, draft)

    def lines(self, file: File, drafter: Drafter) -> Iterator[tuple[Block, SentenceDraft]]:
        """An answer for every line, empty ones too, so that output and input stay in step."""
        lines = decode(file).removesuffix("\n").split("\n")
        for number, line in enumerate(lines, start=1):
            check_length(file, line, number)
        for start in range(0, len(lines), _BATCH):
            blocks = [Block(line) for line in lines[start : start + _BATCH]]
            yield from zip(blocks, drafter.draft_blocks(blocks, alone=True), strict=True)

    def summaries(self, file: File, drafter: Drafter) -> Iterator[tuple[Block, SentenceDraft]]:
        for document in list(read_documents(file)):
            for what in document.left_out:
                self.note(f"  left out: {what}")
            for section in draft_summary(document, drafter):
                if section.title and not self.as_json:
                    self.stdout.write(f"【{section.title}】")
                yield from section.rows

    def write(self, block: Block, draft: SentenceDraft) -> None:
        # An unticked item's Chinese says so itself.
        target = f"☑{draft.target}" if block.ticked else draft.target
        if self.as_json:
            self.write_json(_row(block, draft) | {"target": target})
            return
        self.stdout.write(f"{block.marker} {target}".lstrip() + "\n")
        self.stdout.flush()
        for flag in draft.flags:
            self.note(f"  {flag.severity}: {flag.message}")


def _row(block: Block, draft: SentenceDraft) -> dict[str, Any]:
    row: dict[str, Any] = {
        "source": block.text,
        "target": draft.target,
        "flags": [flag.public() for flag in draft.flags],
        "kind": draft.kind.value,
        "confidence": round(draft.confidence, 3),
        "must_read": draft.must_read,
    }
    if medicines := [medicine.public() for medicine in draft.medicines]:
        row |= {"medicine": medicines[0], "medicines": medicines}
    if block.ticked is not None:
        row["ticked"] = block.ticked
    return row | ({"marker": block.marker} if block.marker else {})
