"""Checks that "more than" and "less than" keep their direction."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from language.flags import Flag, Span
from language.i18n import gettext_noop
from translation.checks.base import ADDED, CHANGED, LOST, Check
from translation.checks.comparison import Comparison, Half
from translation.checks.quantities import Quantity

_ABOVE_BEFORE = (
    r">=?|≥|(?:more|greater|higher|longer|larger|older|bigger|faster|heavier) than|above|for over"
    r"|exceed\w*"
    r"|at least|minimum(?: of)?|超過|[大高多長快]於|至少|最少|起碼|逾|超出"
)
_BELOW_BEFORE = (
    r"<=?|≤|(?:less|fewer|lower|shorter|smaller|younger|slower) than|below|at most"
    r"|\bmax(?:imum|\.)?(?: dose)?(?: of| is|:)?|[小低少短慢]於|不到|未滿|未達|不足|最多|至多|上限"
)
_GAP = (
    r"(?: |the |about |or equal to |或?等於|[為是約可]|\w{1,3}的|[服使]用|[吃服給]|每[日天次週]"
    r"|一天|\0|[A-Za-z]{2,4} ){0,12}"
)
_BEFORE = re.compile(
    rf"(?P<not>(?:\bno|\bnot(?: to)?|n't|\bnever) |[不未勿無][可得要能應宜]?)?(?<![-=])"
    rf"(?:(?P<above>{_ABOVE_BEFORE})|(?P<below>{_BELOW_BEFORE})|(?P<over>\bover|beyond|\bafter|滿)"
    rf"|(?P<under>\bunder|within|up to|\bin|limit\w*(?: \w+){{0,3}}|restrict\w*(?: \w+){{0,3}}"
    r"|最[高大長]|[限高多長可]?達|限制?在?))"
    rf"{_GAP}$",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"[\0 個分級期]*(?:/\d+[A-Za-z ]*)?(?:(?P<above>或?以上|or (?:more|above|higher|longer|older))"
    r"|(?P<below>或?以下|or (?:less|below|lower|fewer))|(?P<over>[多餘+])|(?P<under>[以之]?內"
    r"|為限))",
    re.IGNORECASE,
)
_NEGATED = re.compile(
    r"(?:\bnot?\b|n't|\bnever|\bavoid|[不勿未別]|避免|禁止)[^,;。]*$", re.IGNORECASE
)
# "Over 3 days" and "under 3 L of oxygen" compare nothing.
_ALSO_AFTER_PLAIN_OVER = ("time", "volume", "energy")
_BY_OR_TO = re.compile(
    r"(?:increas|decreas|reduc|taper|titrat|drop|r[io]s|rais)\w*[a-z ]* (?:(?P<by>by)|to) $"
    r"|[增減升降][加少量低高]?(?:[至到為]|(?P<han_by>了?)) ?$",
    re.IGNORECASE,
)
_IS_ABOVE = {"above": True, "over": True, "below": False, "under": False}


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


def find_bound(half: Half, quantity: Quantity) -> Bound | None:
    text = half.schedule.rest
    match = _BEFORE.search(text, max(quantity.start - 40, 0), quantity.start)
    after = _AFTER.match(text, quantity.end)
    if after and (not match or not (match["above"] or match["below"])):
        match = after
    if not match:
        more = re.search("[多餘]", text[slice(*quantity.span)])
        return Bound(quantity.span, above=True, firm=False) if more else None
    kind = next(kind for kind in _IS_ABOVE if match[kind])
    turned = bool(match.groupdict().get("not"))
    hedged = bool(_NEGATED.search(text, 0, match.start()))
    span = min(match.start(), quantity.start), max(match.end(), quantity.end)
    over_a_measure = match[kind].lower() in ("over", "under") and (
        text[quantity.start].isdigit()
        and (not quantity.unit or quantity.unit.dimension not in _ALSO_AFTER_PLAIN_OVER)
    )
    firm = kind in ("above", "below") or over_a_measure
    return Bound(span, _IS_ABOVE[kind] != turned, firm, hedged, turned)


class ComparatorCheck(Check):
    id = "comparator"
    name = gettext_noop("More than or less than")

    def run(self, pair: Comparison) -> Iterator[Flag]:
        for source, target in pair.numbers.same:
            if _by_or_to(pair.english, source) * _by_or_to(pair.chinese, target) < 0:
                spans = ((max(q.start - back, 0), q.end) for q, back in ((source, 3), (target, 2)))
                yield self.flag(pair, CHANGED, *spans)
            ours, theirs = find_bound(pair.english, source), find_bound(pair.chinese, target)
            if ours and theirs:
                if not ours.agrees_with(theirs) and (ours.firm or theirs.firm):
                    yield self.flag(pair, CHANGED, ours.span, theirs.span)
            elif ours and ours.firm and not _stated_apart(ours, pair.chinese):
                yield self.flag(pair, LOST, source=ours.span)
            elif theirs and theirs.firm and not _stated_apart(theirs, pair.english):
                yield self.flag(pair, ADDED, target=theirs.span)


def _by_or_to(half: Half, quantity: Quantity) -> int:
    """1 for a change by this amount, -1 for a change to it, 0 for neither."""
    match = _BY_OR_TO.search(half.text, max(quantity.start - 40, 0), quantity.start)
    return 0 if not match else 1 if match["by"] or match["han_by"] is not None else -1


def _stated_apart(bound: Bound, other: Half) -> bool:
    """The comparator stands away from its number, as in 至少要休息2週."""
    words = f"{_ABOVE_BEFORE}|以上" if bound.above != bound.hedged else f"{_BELOW_BEFORE}|以下"
    attached = [found.span for q in other.quantities if (found := find_bound(other, q))]
    return any(
        not any(start <= match.start() < end for start, end in attached)
        for match in re.finditer(words, other.text, re.IGNORECASE)
    )
