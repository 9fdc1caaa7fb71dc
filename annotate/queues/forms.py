"""Reading what the pages send. Nothing here is shown as a form."""

import math

from django.http import QueryDict
from django.utils.translation import gettext as _

from annotate.queues.decisions import Answer
from annotate.queues.models import ErrorType, Outcome
from core.errors import InputError
from patterns.notation import MAX_LENGTH

_MAX_ID_DIGITS = 18


def read_answer(data: QueryDict) -> Answer:
    """By hand rather than by a `Form`, whose set-up would be a tenth of a save's time."""
    if data.get("outcome") not in Outcome.values:
        raise InputError(_("The answer could not be read. Reload the page."))
    term_class, _colon, term = text(data, "term").partition(":")
    return Answer(
        outcome=text(data, "outcome"),
        chinese=text(data, "chinese"),
        draft=text(data, "draft")[:MAX_LENGTH],
        draft_source=text(data, "draft_source")[:20],
        used_draft=bool(data.get("used_draft")),
        errors=[error for error in ErrorType.values if error in data.getlist("errors")],
        seconds=_seconds(text(data, "seconds")),
        term=term,
        term_class=term_class,
        suggested_class=text(data, "suggested_class"),
    )


def text(data: QueryDict, name: str) -> str:
    """PostgreSQL cannot store a NUL."""
    return data.get(name, "").replace("\0", "")


def ids(data: QueryDict, name: str) -> list[int]:
    values = data.getlist(name)
    return [int(value) for value in values if value.isdecimal() and len(value) <= _MAX_ID_DIGITS]


def _seconds(value: str) -> float:
    try:
        seconds = float(value)
    except ValueError:
        return 0
    return max(seconds, 0) if math.isfinite(seconds) else 0
