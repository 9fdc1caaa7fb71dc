"""Joins clauses where a template cannot. A join that could turn a ban into an order is refused."""

import re
from collections.abc import Callable

from translation.orders.grammar.clauses import PLEASE, clause_text
from translation.orders.grammar.phrase import HOLE, Phrase, Roles, joined

_EACH = re.compile("每[日週]").match
_AHEAD_OF = re.compile("[^飯餐睡]前").search
_OF_THE_VERB = ("mood", "neg", "frame", "order", "light")


def _clause(phrase: Phrase) -> Phrase:
    return Phrase(clause_text(phrase), phrase.roles)


def _may_follow(first: Phrase, second: Phrase) -> bool:
    """In “do not drive, swim”, the second verb is banned too, or may be."""
    is_plain_order = second.has("bare") and not second.has("neg", "safe", "cond")
    return not (first.has("ban") and not first.has("nominal") and is_plain_order)


def _carried(first: Phrase, second: Phrase) -> Roles:
    """What the next clause needs to know: the last verb, and whether any of them is an order."""
    lasting = [role for role in first.roles if role[0] in ("order", "permits", "react")]
    return (*lasting, *second.roles)


def _and(first: Phrase, second: Phrase) -> Phrase | None:
    if not _may_follow(first, second):
        return None
    is_plain = second.text.startswith(PLEASE) and not second.text.startswith("請勿")
    if is_plain and not first.has("ban", "statement"):
        link = "，" if "，並" in first.text.rpartition("；")[2] else "，並"
        return Phrase(f"{first.text}{link}{second.text[1:]}", _carried(first, second))
    return _after(first, second)


def _also(first: Phrase, second: Phrase) -> Phrase:
    """After ", and" comes a clause of its own, even when a ban came before."""
    return _and(first, second) or _after(first, second)


def _comma(first: Phrase, second: Phrase) -> Phrase | None:
    return _after(first, second) if _may_follow(first, second) else None


def _after(first: Phrase, second: Phrase) -> Phrase:
    mark = "；" if second.has("cond", "unless") else "，"
    return Phrase(first.text + mark + second.text, _carried(first, second))


def _apart(first: Phrase, second: Phrase) -> Phrase:
    return Phrase(f"{first.text}；{second.text}", _carried(first, second))


def _but(first: Phrase, second: Phrase) -> Phrase:
    return Phrase(f"{first.text}，但{second.text}", _carried(first, second))


def _so(first: Phrase, second: Phrase) -> Phrase:
    return Phrase(f"{first.text}，所以{second.text}", _carried(first, second))


def _then(first: Phrase, second: Phrase) -> Phrase:
    text = second.text if second.has("ban") else second.text.removeprefix(PLEASE)
    return Phrase(f"{first.text}，之後{text}", _carried(first, second))


def _filled(first: Phrase, gap: Phrase) -> Phrase | None:
    """“…and heat afterwards” takes the verb of the clause before it."""
    frame = first.last("frame")
    is_contrast = first.has("timed", "where", "cond", "only", "dose", "soon") or gap.has("sequel")
    if not frame or not is_contrast:
        return None
    if first.has("tool") and gap.text:  # "Clean it with saline, then iodine" cleans no iodine.
        return None
    if first.has("span") and not first.has("time", "date") and _AHEAD_OF(gap.last("time")):
        return None  # In "A for 7 days and B for 5 before surgery", both may end with it.
    if gap.has("count") and (each := _EACH(first.last("freq"))):  # "Twice a day, the left once"
        roles = [
            (("freq", each[0] + value) if name == "count" else (name, value))
            for name, value in gap.roles
        ]
        gap = gap._replace(roles=tuple(roles))
    before, _, after = frame.partition(HOLE)
    verb = tuple(role for role in first.roles if role[0] in _OF_THE_VERB)
    kept = tuple(role for role in first.roles if role[0] in ("bare", "asked", "ban", "timed"))
    if first.has("passive") and gap.text:
        verb, gap = (*verb, ("subject", gap.text), ("passive", "1")), gap._replace(text="")
    core = joined([before, gap.text, after]) if gap.text else before.removesuffix("將") + after
    return _clause(Phrase(core, (*verb, *gap.roles, *kept)))


def _passive(first: Phrase, participle: Phrase) -> Phrase | None:
    """“…should be dissolved and taken at once” shares its subject and its “should”."""
    if not first.has("passive") or first.has("bare"):
        return None
    link = "，也不可" if first.has("ban") else "，並"
    return Phrase(first.text + link + clause_text(participle), first.roles)


def _gap(join: Callable[[Phrase, Phrase], Phrase | None]) -> Callable[..., Phrase | None]:
    def action(first: Phrase, gap: Phrase) -> Phrase | None:
        second = _filled(first, gap)
        return second and join(first, second)

    return action


ACTIONS: dict[object, Callable[..., Phrase | None]] = {
    "@clause": _clause,
    "@and": _and,
    "@also": _also,
    "@comma": _comma,
    "@apart": _apart,
    "@but": _but,
    "@so": _so,
    "@then": _then,
    "@and-passive": _passive,
    "@apart-gap": _gap(_apart),
    "@and-gap": _gap(_and),
    "@then-gap": _gap(_then),
}
