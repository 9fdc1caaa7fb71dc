"""What the words beside a number make of it: a ceiling, a floor, a delay, a change."""

import re
from typing import NamedTuple

from language.cues import Cue, Cues
from language.figures.quantities import Quantity
from language.flags import Span
from language.text import cover

# What may stand between a comparator and its number. Frequencies are blanked out by now.
_GAP = re.compile(
    r"(?: |the |about |a total of |or equal to |或?等於|[為是約可能要需應須只僅得:]"
    r"|\w{1,3}的|[服使]用|[吃服給用提打喝]|每[日天次週]|一天|\0"
    r"|(?!one |in |for )[A-Za-z]{2,4} ){0,14}",
    re.IGNORECASE,
).fullmatch
_TAIL = re.compile(r"[\0 個分級期]*(?:/\d+[A-Za-z ]*)?").fullmatch
_LONGEST_GAP = 40
# "Over 3 days" and "under 3 L of oxygen" compare nothing.
_SPREAD_OVER = ("time", "volume", "energy")


class Bound(NamedTuple):
    """`hedged` says that a negation earlier in the clause may turn it: "do not take more than"."""

    span: Span
    above: bool
    firm: bool
    hedged: bool = False
    turned: bool = False  # "No more than" is below already.

    def agrees_with(self, other: "Bound") -> bool:
        if (self.above != self.hedged) == (other.above != other.hedged):
            return True
        return self.above == other.above and not (self.turned or other.turned)


def find_bound(text: str, cues: Cues, quantity: Quantity, clause_start: int) -> Bound | None:
    """`text` has its dates and frequencies blanked out."""
    before = _leading(text, cues, "bound", quantity) or _leading(text, cues, "soft_bound", quantity)
    after = cues.after("bound_after", quantity.end)
    if after and not (after.start - quantity.end < 20 and _TAIL(text, quantity.end, after.start)):
        after = None
    is_plain = before is not None and before.value in ("above", "below")
    cue = after if after and not is_plain else before
    if not cue:
        more = re.search("[多餘]", text[slice(*quantity.span)])
        return Bound(quantity.span, above=True, firm=False) if more else None
    turn = cues.ending("bound_turned", cue.start) if cue is before else None
    start = turn.start if turn else cue.start
    hedged = any(
        text[c.start : c.end] not in "無沒有" for c in cues.inside("negation", clause_start, start)
    )
    is_measure = text[quantity.start].isdigit() and not (
        quantity.unit and quantity.unit.dimension in _SPREAD_OVER
    )
    firm = cue.value in ("above", "below") or (
        text[slice(*cue.span)].lower() in ("over", "under") and is_measure
    )
    above = cue.value in ("above", "over")
    span = cover((start, cue.end), quantity.span)
    return Bound(span, above != bool(turn), firm, hedged, bool(turn))


def _leading(text: str, cues: Cues, topic: str, quantity: Quantity) -> Cue | None:
    cue = cues.before(topic, quantity.start)
    if cue and quantity.start - cue.end < _LONGEST_GAP and _GAP(text, cue.end, quantity.start):
        return cue
    return None
