"""The parsers of this installation, and which of them a run gets."""

from functools import cache
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from core.errors import InputError
from patterns.mining.models.run import NO_PARSER
from patterns.mining.parsers.base import Parser
from patterns.mining.parsers.spacy_parser import SpacyParser
from patterns.mining.parsers.stanza_parser import StanzaParser

AUTOMATIC = "auto"


@cache
def _parsers(stanza_folder: Path | None, spacy_folder: Path) -> dict[str, Parser]:
    return {p.name: p for p in (StanzaParser(stanza_folder), SpacyParser(spacy_folder))}


def parsers() -> dict[str, Parser]:
    """By name, the preferred one first. A loaded model stays for the life of the process."""
    return _parsers(settings.MEDSUM_STANZA_DIR, settings.MEDSUM_SPACY_MODEL)


def installed_parsers() -> list[str]:
    return [name for name, parser in parsers().items() if parser.model_version()]


def choose_parser(name: str = "") -> Parser | None:
    """None means filtering by boundary words. One that is asked for by name must be there."""
    name = name.lower() or settings.MEDSUM_PARSER
    if name == AUTOMATIC:
        name = next(iter(installed_parsers()), NO_PARSER)
    if name == NO_PARSER:
        return None
    if name not in parsers():
        raise InputError(
            _("There is no parser called %(name)s. Choose auto, stanza, spacy or none.")
            % {"name": name}
        )
    if not parsers()[name].model_version():
        raise InputError(
            _("The %(name)s parser has no model here. Get it with: medsum get_parser %(name)s")
            % {"name": name}
        )
    return parsers()[name]
