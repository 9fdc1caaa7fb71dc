from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annotate.sheets.loading import papers_of
from annotate.sheets.unstored import unstored_copy
from annotate.sheets.writers.pdf import as_pdf
from core.commands import MedSumCommand
from core.errors import UserError
from core.files import ENCODING_HELP, MEGABYTE, File, decode, read_path, refuse
from summaries.blocks import Block
from summaries.boxes import with_plain_boxes
from summaries.documents import Document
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
        parser.add_argument("--sheet", metavar="OUT.pdf", help="write the family sheet, as a draft")
        parser.add_argument("--encoding", default="", help=ENCODING_HELP)
        parser.add_argument("--engine", metavar="NAME", help="builtin, moses, neural or llm")

    def handle(self, *args: Any, **options: Any) -> None:
        file = read_path(options["file"], MAX_BYTES, encoding=options["encoding"])
        self.as_json = options["json"]
        drafter = current_drafter(options["engine"])
        if options["sheet"] and options["lines"]:
            raise UserError("A sheet is made from a whole summary. Leave out --lines.")
        if options["sheet"]:
            self.write_sheet(file, drafter, Path(options["sheet"]))
            return
        for block, draft in (self.lines if options["lines"] else self.summaries)(file, drafter):
            self.write(block, draft)

    def write_sheet(self, file: File, drafter: Drafter, path: Path) -> None:
        if path.suffix.lower() != ".pdf":
            raise refuse(str(path), "The sheet is a PDF, so its name must end in .pdf.")
        if path.exists() and Path(file.name).exists() and path.samefile(file.name):
            raise refuse(str(path), "This is the summary itself. Give the sheet another name.")
        papers = []
        for document in self.documents(file):
            sections = draft_summary(document, drafter)
            papers += papers_of(unstored_copy(document, sections, drafter))
            for block, draft in (row for section in sections for row in section.rows):
                if self.as_json:
                    self.write(block, draft)
        try:
            path.write_bytes(as_pdf(papers))
        except OSError as error:
            raise refuse(str(path), f"{error.strerror}.") from None
        self.note(f"The draft sheet is in {path}. It is not for the patient.")

    def documents(self, file: File) -> list[Document]:
        documents = list(read_documents(file))
        for what in (each for document in documents for each in document.left_out):
            self.note(f"  warning: {what}")
        return documents

    def lines(self, file: File, drafter: Drafter) -> Iterator[tuple[Block, SentenceDraft]]:
        """An answer for every line, empty ones too, so that output and input stay in step."""
        lines = decode(file).removesuffix("\n").split("\n")
        for number, line in enumerate(lines, start=1):
            check_length(file, line, number)
        for start in range(0, len(lines), _BATCH):
            blocks = [Block(with_plain_boxes(line)) for line in lines[start : start + _BATCH]]
            yield from zip(blocks, drafter.draft_blocks(blocks, alone=True), strict=True)

    def summaries(self, file: File, drafter: Drafter) -> Iterator[tuple[Block, SentenceDraft]]:
        for document in self.documents(file):
            for section in draft_summary(document, drafter):
                if section.title and not self.as_json:
                    self.stdout.write(f"【{section.title}】")
                yield from section.rows

    def write(self, block: Block, draft: SentenceDraft) -> None:
        # An unticked item's Chinese says so itself.
        target = f"☑{draft.target}" if block.ticked else draft.target
        if self.as_json:
            self.write_json(_row(block, draft, target))
            return
        self.stdout.write(f"{block.marker} {target}".lstrip() + "\n")
        self.stdout.flush()
        for flag in draft.flags:
            self.note(f"  {flag.severity}: {flag.message}")


def _row(block: Block, draft: SentenceDraft, target: str) -> dict[str, Any]:
    row: dict[str, Any] = {
        "source": block.text,
        "target": target,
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
