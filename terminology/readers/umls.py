"""UMLS: MRCONSO.RRF for the names and MRSTY.RRF for their semantic types, a line at a time."""

import re
from collections.abc import Iterable, Iterator

from core.files import refuse
from language.i18n import gettext as _
from language.slots import SlotClass
from terminology.readers.rows import ReadOptions, Rejected, TermRow, make_row

MAX_WORDS = 8

# Catalogue titles such as "Anemia, NOS" and "Fever [D]", which no chart would hold.
_IS_TITLE = re.compile(r"[,;:(\[{^]|\bN(?:OS|EC)\b").search
_NAMES_LINE = re.compile(r"\s*C\d{7}\|[A-Z]{3}\|")
_TYPES_LINE = re.compile(r"\s*C\d{7}\|T\d{3}\|")


def is_names_file(head: str) -> bool:
    return bool(_NAMES_LINE.match(head))


def is_types_file(head: str) -> bool:
    return bool(_TYPES_LINE.match(head))


def _records(name: str, lines: Iterable[str], width: int) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, start=1):
        fields = line.strip("\ufeff \r\n\x1a").split("|")
        if len(fields) >= width:
            yield number, fields
        elif fields != [""]:
            cause = _("It has %(found)d fields, and this UMLS file should have %(width)d.")
            raise refuse(name, cause % {"found": len(fields), "width": width}, number)


def concept_classes(name: str, lines: Iterable[str], options: ReadOptions) -> dict[str, SlotClass]:
    """The class of each concept that has a mapped type. Of several, the first listed counts."""
    classes: dict[str, SlotClass] = {}
    for _number, (concept, tui, *_rest) in _records(name, lines, 6):
        if slot_class := options.semantic_types.get(tui):
            classes.setdefault(concept, slot_class)
    return classes


def read_names(
    name: str, lines: Iterable[str], classes: dict[str, SlotClass], options: ReadOptions
) -> Iterator[TermRow | Rejected]:
    """The English names that are not suppressed. UMLS has no Traditional Chinese."""
    for number, fields in _records(name, lines, 18):
        concept, language, vocabulary = fields[0], fields[1], fields[11]
        english, suppressed = fields[14], fields[16] != "N"
        if language != "ENG" or suppressed or concept not in classes:
            continue
        if options.vocabularies and vocabulary not in options.vocabularies:
            continue
        if english.count(" ") < MAX_WORDS and not _IS_TITLE(english):
            yield make_row(name, number, english, classes[concept], "", "umls", concept)
