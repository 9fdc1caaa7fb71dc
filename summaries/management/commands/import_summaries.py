import time
from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from core.commands import MedSumCommand
from core.files import ENCODING_HELP, encoding_named, read_path
from summaries.documents import Document
from summaries.importing import import_documents
from summaries.models import CorpusImport
from summaries.readers import OnFault, read_documents, read_paths
from terminology.services import start_count

_SECONDS_BETWEEN_NOTES = 10


class Command(MedSumCommand):
    help = "Add summaries to the corpus. Importing the same summary again adds nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files",
            nargs="+",
            metavar="FILE",
            help="a folder, zip, text, PDF, docx, RTF, HTML, CSV, xlsx, JSON Lines, CDA or FHIR",
        )
        parser.add_argument(
            "--skip-bad", action="store_true", help="list what cannot be read and import the rest"
        )
        parser.add_argument("--encoding", default="", help=ENCODING_HELP)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, files: list[str], skip_bad: bool, **options: Any) -> None:
        encoding = encoding_named(options["encoding"])
        # It can be read only once.
        piped = read_path("-", encoding=encoding) if "-" in files else None

        def read(on_fault: OnFault) -> Iterator[Document]:
            if piped:
                yield from read_documents(piped, on_fault)
            yield from read_paths([name for name in files if name != "-"], on_fault, encoding)

        self._noted_at = time.monotonic()
        result = CorpusImport(name=", ".join(files)[-255:])
        import_documents(result, read, skip_bad=skip_bad, progress=self._progress)
        if result.added:
            start_count(user=None)
        for reason in result.skip_reasons:
            self.note(f"Skipped {reason}")
        for note, count in result.left_out_notes:
            self.note(f"{note} (Summaries: {count:,})")
        counts = {name: getattr(result, name) for name in ("added", "already_stored", "skipped")}
        if options["json"]:
            self.write_json(counts)
        else:
            line = "{added:,} added, {already_stored:,} already stored, {skipped:,} skipped."
            self.stdout.write(line.format(**counts))

    def _progress(self, done: int, total: int, step: str) -> None:
        if time.monotonic() - self._noted_at > _SECONDS_BETWEEN_NOTES:
            self._noted_at = time.monotonic()
            self.note(f"{step} {done:,} of {total:,}" if total else step)
