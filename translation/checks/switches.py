"""Checks that a switch from one drug or route to another keeps its direction."""

import re
from collections.abc import Hashable, Iterator
from itertools import pairwise

from language.flags import Flag, Span
from language.i18n import gettext_noop
from translation.checks.base import CHANGED, LOST, Check
from translation.checks.comparison import Comparison, Half
from translation.checks.treatment import ROUTE

_OLD_THEN_NEW = re.compile(
    r"(?:shift|switch|chang|convert|escalat|upgrad|stepp)\w* (?:\w+ )?to\b|replaced (?:by|with)"
    r"|^ (?:\w+ )?to (?:\w+ )?$|->|→|[改換轉][為成用至服]|[升降]階|調整[為成]",
    re.IGNORECASE,
)
_NEW_THEN_OLD = re.compile(r"instead of|in place of|rather than|[取替]代|代替|而非|而不是")
_SWITCH_VERB = re.compile("shift|switch|chang|replac", re.IGNORECASE)
_ANY_CHANGE = re.compile("[改換轉代階停調變]|->|→")


class SwitchCheck(Check):
    id = "switch"
    name = gettext_noop("Direction of a switch")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        ours, theirs = _switches(pair, pair.english), _switches(pair, pair.chinese)
        for (old, new), span in ours.items():
            if (old, new) not in theirs and (new, old) in theirs:
                yield self.flag(pair, CHANGED, span, theirs[new, old])
            elif _SWITCH_VERB.search(pair.english.quote(span)) and not _ANY_CHANGE.search(
                pair.chinese.text
            ):
                yield self.flag(pair, LOST, source=span)


def _switches(pair: Comparison, half: Half) -> dict[tuple[Hashable, Hashable], Span]:
    drugs = [(a.span_in(half.language), a.wordings[0]) for a in pair.anchors if a.is_drug]
    routes = ROUTE.firm(half.text, half.language)
    found: dict[tuple[Hashable, Hashable], Span] = {}
    for items in (sorted(drugs), [(cue.span, cue.value) for cue in routes]):
        for (before, first), (after, second) in pairwise(items):
            between = half.text[before[1] : after[0]]
            if _OLD_THEN_NEW.search(between):
                found[first, second] = before[0], after[1]
            elif _NEW_THEN_OLD.search(between):
                found[second, first] = before[0], after[1]
    return found
