"""What every reader yields, and the checks that a row must pass."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from core.left_out import LeftOut
from core.tables import is_error_value
from core.text import clean_text
from language.entries import MAX_TERM_LENGTH, RESERVED_SOURCES
from language.i18n import gettext_noop
from language.slots import SlotClass
from language.taiwan_wording import find_simplified, to_taiwan
from language.tokens import HAN, fold

NO_ENGLISH = gettext_noop("It has no English term.")
UNKNOWN_CLASS = gettext_noop(
    "Its class is not one of SURGERY, DIAGNOSIS, DRUG, TEST, BODY, PLACE, FREQUENCY, ROUTE or WORD."
)
NO_CLASS = gettext_noop("It has no class, and none was chosen for the list.")
NOT_MEDICAL = gettext_noop("Its code is not that of a test, an operation or a treatment.")
TOO_MANY_CELLS = gettext_noop(
    "It has more cells than the header. Put quotes round text with commas."
)
DEPRECATED = gettext_noop("The list marks it as deprecated or forbidden.")
SIMPLIFIED = gettext_noop("Its Chinese is in Simplified characters.")
_ERROR_VALUE = gettext_noop("A cell holds a spreadsheet's error, such as #N/A.")
_NOT_CHINESE = gettext_noop("Its Chinese is a remark or a blank, not a translation.")
_TOO_LONG = gettext_noop("A term may have at most 300 characters.")
_DAMAGED = gettext_noop("A character of its Chinese is lost or spelt in parts.")
_NEEDS_CHINESE = gettext_noop("A dictionary word needs its Chinese.")
_CHINESE_AS_ENGLISH = gettext_noop(
    "Its English is in Chinese. Are the columns the wrong way round?"
)

has_chinese = re.compile(f"[{HAN}]").search
_has_letter = re.compile("[A-Za-z]").search
_is_damaged = re.compile(
    rf"[\ue000-\uf8ff\ufffd]|\?[{HAN}]|[{HAN}]\?|^\?+$|【[{HAN}]{{2,3}}】"
).search
_is_placeholder = re.compile(
    r"(?i)\W*(?:n/?a|null|none|nan|tbd|todo|ditto|同[上前左右]|如上|見上|待[補查譯定]|未翻譯)?\W*"
).fullmatch


class ProductRow(NamedTuple):
    """A row of the hospital's formulary."""

    code: str
    names: tuple[str, ...]
    chinese: str
    purpose: str


class TermRow(NamedTuple):
    file: str
    number: int
    english: str
    slot_class: SlotClass
    chinese: str
    source: str
    code: str = ""
    note: str = ""
    product: ProductRow | None = None  # If the term is one of a product's names.

    @property
    def ambiguous(self) -> bool:
        return "ambiguous" in self.note.lower() or "多義" in self.note


class Rejected(NamedTuple):
    file: str
    number: int
    english: str
    chinese: str
    reason: str
    malformed: bool = False  # The author's slip, and not just a row that is of no use here.


Item = TermRow | Rejected | LeftOut


class ReadOptions(NamedTuple):
    default_class: SlotClass | None = None  # For rows that name none.
    semantic_types: Mapping[str, SlotClass | None] = {}
    vocabularies: frozenset[str] = frozenset()  # UMLS sources to take; empty for all.
    encoding: str = ""


def tidy(text: str) -> str:
    return " ".join(clean_text(text).split())


def fault_in(english: str, slot_class: SlotClass, chinese: str) -> str:
    """Why this cannot be a term, or "" if it can."""
    if max(len(english), len(chinese)) > MAX_TERM_LENGTH:
        return _TOO_LONG
    if not _has_letter(fold(english)):
        return _CHINESE_AS_ENGLISH if has_chinese(english) else NO_ENGLISH
    if _is_damaged(chinese):
        return _DAMAGED
    return _NEEDS_CHINESE if slot_class == SlotClass.WORD and not chinese else ""


def fault_in_file(english: str, chinese: str) -> str:
    """What a file's cells may hold in place of a term, and nobody would type."""
    if is_error_value(english) or is_error_value(chinese):
        return _ERROR_VALUE
    if has_chinese(chinese):
        is_remark = _is_placeholder(chinese) and not re.match(
            r"(?i)ditto|same|as above|pending|tb", english
        )
        return _NOT_CHINESE if is_remark else SIMPLIFIED if find_simplified(chinese) else ""
    # A symbol or a name may stand for itself, or for the abbreviation of it: pH, mmHg, aspirin.
    words = [
        word for word in re.findall(r"[a-z]{3,}", chinese.lower()) if word not in english.lower()
    ]
    is_english = (len(words) > 1 and " " in chinese) or re.match(r"(?i)see |same\b|error", chinese)
    is_blank = (
        _is_placeholder(chinese)
        and chinese not in ("", "%", "℃")
        and chinese.lower() != english.lower()
    )
    return _NOT_CHINESE if is_english or is_blank else ""


def make_row(
    file: str,
    number: int,
    english: str,
    slot_class: SlotClass,
    chinese: str,
    source: str = "",
    code: str = "",
    note: str = "",
) -> TermRow | Rejected:
    """A row without a source takes the file's name. No file may pass for the starter pack."""
    english, chinese, source = tidy(fold(english)), tidy(chinese), tidy(source)
    if 6 * len(find_simplified(chinese)) <= len(chinese):  # A slip, as the NHI's lists have.
        chinese = to_taiwan(chinese)
    if fault := fault_in(english, slot_class, chinese) or fault_in_file(english, chinese):
        return reject(file, number, english, chinese, fault, malformed=fault == _CHINESE_AS_ENGLISH)
    if not source or source in RESERVED_SOURCES:
        source = PurePath(file).stem
        source += " (file)" if source in RESERVED_SOURCES else ""
    return TermRow(
        file, number, english, slot_class, chinese, source[:100], tidy(code)[:60], tidy(note)
    )


def reject(
    file: str, number: int, english: str, chinese: str, reason: str, *, malformed: bool = False
) -> Rejected:
    english, chinese = (tidy(text[:MAX_TERM_LENGTH]) for text in (english, chinese))
    return Rejected(file, number, english, chinese, reason, malformed)
