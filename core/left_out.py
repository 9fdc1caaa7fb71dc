"""What a file holds that was not read. Whoever uploads or reviews it is told."""

from collections.abc import Iterable
from typing import NamedTuple

from core.text import clean_text
from language.i18n import gettext as _
from language.i18n import gettext_noop

_MESSAGES = {
    "picture": gettext_noop("A picture was not read: %(what)s"),
    "object": gettext_noop("An embedded object was not read: %(what)s"),
    "page": gettext_noop("Page %(what)s is a picture with no text, and was not read."),
    "struck": gettext_noop("Struck-through or deleted text was left out: %(what)s"),
    "hidden": gettext_noop("Hidden text was left out: %(what)s"),
    "comment": gettext_noop("A comment was left out: %(what)s"),
    "margin": gettext_noop("Text in a page's header, footer or margin was left out: %(what)s"),
    "column": gettext_noop("The column %(what)s was not read."),
    "sheet": gettext_noop("The sheet %(what)s was not read."),
    "entry": gettext_noop("A coded entry was not read: %(what)s"),
    "in_error": gettext_noop("An entry marked as made in error was left out: %(what)s"),
    "symbol": gettext_noop("A symbol could not be read, and is shown as �: %(what)s"),
    "body": gettext_noop("A part in the format %(what)s was not read."),
    "more": gettext_noop("%(what)s more things were left out."),
}
_LONGEST_QUOTE = 200
_MOST_NAMED = 30


class LeftOut(NamedTuple):
    kind: str
    what: str

    def __str__(self) -> str:
        return _(_MESSAGES[self.kind]) % {"what": self.what}

    def unquoted(self) -> "LeftOut":
        """For a list that covers many patients: without any one's words."""
        return self if self.kind in ("column", "sheet", "body") else LeftOut(self.kind, "…")


def tidied(found: Iterable[LeftOut]) -> tuple[LeftOut, ...]:
    """Each thing once and briefly, so that the list can be read."""
    things = list(dict.fromkeys(LeftOut(kind, _brief(what)) for kind, what in found))
    if len(things) > _MOST_NAMED + 1:
        things[_MOST_NAMED:] = [LeftOut("more", str(len(things) - _MOST_NAMED))]
    return tuple(things)


def _brief(text: str) -> str:
    text = " ".join(clean_text(text).split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…"
