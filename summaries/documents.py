"""One summary as a reader hands it over, and the limits on it."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import date

from core.errors import InputError
from core.files import refuse
from core.left_out import LeftOut, tidied
from core.text import MAX_SENTENCE_LENGTH, clean_text
from language.i18n import gettext as _
from summaries.details import MAX_FIELD_CHARACTERS, details_of
from summaries.splitting import split_summary

MAX_CHARACTERS = 200_000
MAX_LINES = 10_000

# Tabs, line ends and form feeds belong in text. Lone surrogates come from broken JSON escapes.
_BINARY = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Document:
    text: str
    external_id: str = ""
    patient_name: str = ""
    chart_number: str = ""
    admitted_on: date | None = None
    discharged_on: date | None = None
    # The file, and the row within it, for messages.
    source: str = ""
    row: int | None = None
    # The file itself, where `text` is only what was read out of it.
    original: bytes = b""
    sex: str = ""  # "M" or "F"
    born_on: date | None = None
    department: str = ""
    doctor: str = ""
    allergies: tuple[str, ...] = ()  # As written. Empty if none is known or none is stated.
    left_out: tuple[LeftOut, ...] = ()

    def fingerprint(self, *, by_id: bool) -> str:
        """Equal for the same patient's same words, however they were wrapped or encoded.

        With `by_id`, the ids of documents that name no patient stand for their patients.
        """
        patient = self.chart_number + self.patient_name or (self.external_id if by_id else "")
        stay = self.admitted_on or ""
        words = " ".join(unicodedata.normalize("NFKC", self.text).split())
        return hashlib.sha256(f"{patient}\0{stay}\0{words}".encode()).hexdigest()


def prepare(document: Document) -> Document:
    """The document cleaned and checked, with the details that it lacks read from its text."""
    check(document)
    document = replace(
        document,
        text="\f".join(map(clean_text, document.text.split("\f"))),
        external_id=clean_field(document.external_id),
        patient_name=clean_field(document.patient_name),
        chart_number=clean_field(document.chart_number),
        department=clean_field(document.department)[:MAX_FIELD_CHARACTERS],
        doctor=clean_field(document.doctor)[:MAX_FIELD_CHARACTERS],
        left_out=tidied(document.left_out),
    )
    sections = split_summary(document.text)
    for section in sections:
        is_long = sum(len(line.text) + 1 for line in section.lines) > MAX_SENTENCE_LENGTH
        for block in section.blocks if is_long else ():
            if len(block.text) > MAX_SENTENCE_LENGTH:
                raise _refusal(document, _too_long(block.text))
    found = details_of(sections, document.text)
    return replace(document, **{name: found[name] for name in found if not getattr(document, name)})


def clean_field(text: str) -> str:
    return " ".join(clean_text(text).split())


def check(document: Document, *, needs_words: bool = True) -> None:
    if fault := _fault(document, needs_words):
        raise _refusal(document, fault)


def _refusal(document: Document, cause: str) -> InputError:
    return refuse(document.source, cause, document.row) if document.source else InputError(cause)


def _too_long(sentence: str) -> str:
    return _(
        "The sentence that starts “%(start)s” has %(count)s characters; the limit is %(limit)s. "
        "Break it into shorter ones."
    ) % {"start": sentence[:30], "count": f"{len(sentence):,}", "limit": f"{MAX_SENTENCE_LENGTH:,}"}


def _fault(document: Document, needs_words: bool) -> str:
    text = document.text
    fields = (document.external_id, document.patient_name, document.chart_number)
    if len(text) > MAX_CHARACTERS:
        return _(
            "The summary has %(count)s characters; the limit is %(limit)s. "
            "If these are several summaries, give each its own file or row."
        ) % {"count": f"{len(text):,}", "limit": f"{MAX_CHARACTERS:,}"}
    if text.count("\n") > MAX_LINES:
        return _("The summary has more than %(limit)s lines.") % {"limit": f"{MAX_LINES:,}"}
    if any(_BINARY.search(value) for value in (text, *fields)):
        return _("This is binary data, not the text of a summary.")
    if needs_words and not any(map(str.isalpha, text)):
        return _("The summary is empty: it has no words.")
    if max(map(len, fields)) > MAX_FIELD_CHARACTERS:
        return _("An id, name or chart number is longer than %(limit)s characters.") % {
            "limit": MAX_FIELD_CHARACTERS
        }
    return ""
