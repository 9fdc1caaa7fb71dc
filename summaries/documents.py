"""One summary as a reader hands it over, and the limits on it."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import date

from core.errors import InputError
from core.files import refuse
from language.i18n import gettext as _
from summaries.characters import HAN, narrow
from summaries.dates import read_date
from summaries.headings import find_heading
from summaries.left_out import LeftOut

MAX_CHARACTERS = 200_000
MAX_FIELD_CHARACTERS = 200
_LONGEST_LETTERHEAD_LINE = 200

# Tabs, line ends and form feeds belong in text. Lone surrogates come from broken JSON escapes.
_BINARY = re.compile("[\x00-\x08\x0e-\x19\x1b\ud800-\udfff]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")

_LABEL_START = r"(?:^|(?<=[\t,;|])|(?<=  )|(?<=\d ))"
_NAME = re.compile(
    rf"(?:{_LABEL_START}(?i:(?:patient(?:'s)? )?name)|(?<!醫師)姓 *名)[ ]*[:\t][ \t]*"
    rf"([{HAN}][{HAN}○〇OX*‧·]{{1,9}}(?![{HAN}]*:)|"
    r"[A-Z][A-Za-z'.-]*(?:,? (?!(?i:chart|medical|date|admission|discharge|birth|patient)\b)"
    r"[A-Z][A-Za-z'.-]*(?![A-Za-z]* ?:)){0,3})",
    re.MULTILINE,
)
_CHART = re.compile(
    r"(?:\b(?i:(?:chart|medical record) ?(?:no\.?|number|#)|MRN)|病 *歷 *號 *碼?)[ \t:#]{0,8}"
    r"([A-Z]{0,3}\d[\dA-Z-]{0,30})"
)
_ADMITTED = re.compile(r"(?i:admission date|date of admission|[住入]院日期)[ \t:]*(.{6,20})")
_DISCHARGED = re.compile(r"(?i:discharge date|date of discharge|出院日期)[ \t:]*(.{6,20})")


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
    """The document checked, with the patient's details filled in from its letterhead."""
    document = replace(
        document,
        text=_INVISIBLE.sub("", document.text),
        external_id=document.external_id.strip(),
        patient_name=document.patient_name.strip(),
        chart_number=document.chart_number.strip(),
    )
    check(document)
    return with_details_from(document, _letterhead(document.text))


def check(document: Document, *, needs_words: bool = True) -> None:
    if fault := _fault(document, needs_words):
        raise refuse(document.source, fault, document.row) if document.source else InputError(fault)


def with_details_from(document: Document, letterhead: str) -> Document:
    letterhead = narrow(letterhead)
    return replace(
        document,
        patient_name=document.patient_name or _value(_NAME, letterhead),
        chart_number=document.chart_number or _value(_CHART, letterhead),
        admitted_on=document.admitted_on or read_date(_value(_ADMITTED, letterhead)),
        discharged_on=document.discharged_on or read_date(_value(_DISCHARGED, letterhead)),
    )


def _fault(document: Document, needs_words: bool) -> str:
    text = document.text
    fields = (document.external_id, document.patient_name, document.chart_number)
    if len(text) > MAX_CHARACTERS:
        return _(
            "The summary has %(count)s characters; the limit is %(limit)s. "
            "If these are several summaries, give each its own file or row."
        ) % {"count": f"{len(text):,}", "limit": f"{MAX_CHARACTERS:,}"}
    if any(_BINARY.search(value) for value in (text, *fields)):
        return _("This is binary data, not the text of a summary.")
    if needs_words and not any(map(str.isalpha, text)):
        return _("The summary is empty: it has no words.")
    if max(map(len, fields)) > MAX_FIELD_CHARACTERS:
        return _("An id, name or chart number is longer than %(limit)s characters.") % {
            "limit": MAX_FIELD_CHARACTERS
        }
    return ""


def _letterhead(text: str) -> str:
    """The lines above the first usual section. A name further down may be somebody else's."""
    lines = []
    for line in text[:2000].splitlines():
        heading = find_heading(line, after_gap=True, previous=None)
        if heading and heading.kind:
            break
        if len(line) <= _LONGEST_LETTERHEAD_LINE:
            lines.append(line)
    return "\n".join(lines)


def _value(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.search(text)
    return match[1].strip()[:MAX_FIELD_CHARACTERS] if match else ""
