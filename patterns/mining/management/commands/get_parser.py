from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from core.commands import MedSumCommand
from core.errors import UserError
from patterns.mining.parser_choice import parsers
from patterns.mining.parsers import download
from patterns.mining.parsers.base import Parser
from patterns.mining.parsers.stanza_parser import PROCESSORS, StanzaParser


class Command(MedSumCommand):
    help = "Download a parser's English model for mining, unless it is here already."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", choices=["spacy", "stanza"], default="spacy")
        parser.add_argument(
            "--from",
            default=download.RELEASE_URL,
            metavar="WHEEL",
            help="a file or an address of spaCy's model, for a closed network",
        )
        parser.add_argument("--strict", action="store_true", help="exit with 1 if it fails")

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["name"]
        parser = parsers()[name]
        if not self.works(parser):
            self.note(f"Getting the {name} model…")
            if isinstance(parser, StanzaParser):
                self.get_stanza(parser)
            else:
                download.install_model(settings.MEDSUM_SPACY_MODEL, options["from"], self.note)
        if self.works(parser):
            self.stdout.write(f"The {name} parser is ready: {parser.model_version()}")
            return
        notice = (
            f"The {name} model was not installed. With no parser, mining filters patterns by "
            f"their boundary words. Try again with: medsum get_parser {name}"
        )
        if options["strict"]:
            raise UserError(notice)
        self.note(notice)

    def works(self, parser: Parser) -> bool:
        """Stanza keeps files that fail their checksum, so only a parse shows that it works."""
        if not parser.model_version():
            return False
        try:
            if isinstance(parser, StanzaParser):
                parser.parse([("The", "fever", "subsided", ".")])
        except Exception as error:  # A damaged model fails anywhere in its library.
            self.note(f"The {parser.name} model here cannot parse ({type(error).__name__}).")
            return False
        return True

    def get_stanza(self, parser: StanzaParser) -> None:
        if parser.folder is None:
            self.note("Stanza is not installed. Install MedSum with its `stanza` extra.")
            return
        import stanza

        try:
            stanza.download("en", model_dir=str(parser.folder), package=None, processors=PROCESSORS)
        except Exception as error:  # Stanza passes on whatever its HTTP clients raise.
            self.note(f"Stanza could not download its model ({type(error).__name__}).")
