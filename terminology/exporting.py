"""Writing terms out, in forms that can be imported again."""

from typing import cast

from django.db.models import QuerySet

from core.tables import CONTENT_TYPES, TableFormat, write_table
from language.standing import Standing
from terminology.models import Term
from terminology.readers.tbx import write_tbx

FORMATS = {**CONTENT_TYPES, "tbx": "application/x-tbx+xml"}


def export_terms(terms: QuerySet[Term], file_format: str) -> bytes:
    """A term's usual reading comes first. TBX has no standings, and holds terms in use."""
    terms = terms.order_by("key", "-priority", "pk")
    fields = ("english", "slot_class", "chinese", "source", "code", "note", "ambiguous", "standing")
    rows = [
        (*reading, _noted(note, ambiguous), standing)
        for *reading, note, ambiguous, standing in terms.values_list(*fields)
    ]
    if file_format == "tbx":
        in_use = (Standing.UNREVIEWED, Standing.APPROVED)
        return write_tbx(row[:-1] for row in rows if row[-1] in in_use)
    header = ("english", "class", "chinese", "source", "code", "note", "standing")
    return write_table(header, rows, cast(TableFormat, file_format))


def _noted(note: str, ambiguous: bool) -> str:
    """Files say in the note whether a reading is one of several meanings."""
    parts = [part for part in note.split(", ") if part and part != "ambiguous"]
    return ", ".join([*parts, "ambiguous"] if ambiguous else parts)
