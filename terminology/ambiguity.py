"""Choosing among an abbreviation's readings, and saying that there was a choice."""

from core.flags import Flag, Severity, Span
from core.i18n import gettext_noop
from terminology.entries import Entry, is_abbreviation
from terminology.rules.base import Passage
from terminology.slots import SlotClass

AMBIGUOUS = gettext_noop("“%(text)s” was read as %(reading)s. It can also mean %(others)s.")


def likeliest_first(
    readings: tuple[Entry, ...], passage: Passage, start: int, end: int
) -> tuple[Entry, ...]:
    return readings


def flag(readings: tuple[Entry, ...], written: str, span: Span) -> Flag | None:
    """Ordinary words with several senses are the engine's business, and are not flagged."""
    first, *others = readings
    is_term = first.ambiguous and first.slot_class != SlotClass.WORD
    if not (is_term or is_abbreviation(first.english) or "/" in first.english):
        return None
    params = {
        "text": written,
        "reading": first.chinese or written,
        "others": "、".join(other.chinese or written for other in others),
    }
    return Flag("ambiguous_abbreviation", Severity.WARNING, AMBIGUOUS, params, span)
