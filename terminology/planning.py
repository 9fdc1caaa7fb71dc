"""What importing some rows would do to the terms there are."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from core.errors import InputError
from core.left_out import LeftOut, tidied
from language.entries import STARTER_SOURCE, Entry, term_key, term_words
from language.i18n import gettext as _
from language.i18n import gettext_noop
from language.slots import SlotClass
from language.standing import Standing
from language.tokens import fold
from language.vetting import reason_to_hold_back
from terminology.readers.rows import Item, ProductRow, Rejected, TermRow

MAX_TERMS = 1_000_000
SAMPLE_ROWS = 200
OUTCOMES = ("new", "changed", "conflicting", "rejected", "held_back", "unchanged")

WAS_REJECTED = gettext_noop("Staff have rejected this translation.")


class Existing(NamedTuple):
    pk: int
    key: str
    slot_class: str
    chinese: str
    standing: str
    source: str
    code: str
    priority: int
    by_person: int | None  # Who last changed it by hand.
    by_import: int | None


@dataclass
class Plan:
    additions: list[tuple[str, TermRow]] = field(default_factory=list)  # With their keys.
    changes: dict[int, TermRow] = field(default_factory=dict)  # By the id of the term to change.
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(OUTCOMES, 0))
    samples: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    first_malformed: Rejected | None = None
    # Terms that an earlier import brought and this one holds too: their ids, by source.
    held: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    products: dict[ProductRow, None] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)

    def record(self, outcome: str, row: TermRow | Rejected, **details: str) -> None:
        self.counts[outcome] += 1
        if outcome != "unchanged" and len(self.samples[outcome]) < SAMPLE_ROWS:
            self.samples[outcome].append(row._asdict() | details)

    def report(self) -> dict[str, Any]:
        return {
            "counts": self.counts,
            "samples": self.samples,
            "left_out": tidied(self.left_out),
            "product_count": len(self.products),
            "products": [each._asdict() for each in islice(self.products, SAMPLE_ROWS)],
        }


Readings = dict[str, dict[tuple[str, str], TermRow]]


def _reading(term: TermRow | Existing) -> tuple[str, str]:
    """Lists differ in their spacing and in the width of their brackets."""
    return term.slot_class, fold(term.chinese).replace(" ", "")


def gather(rows: Iterable[Item], plan: Plan) -> Readings:
    """The distinct readings of each term. Rejected rows go into the plan."""
    readings: Readings = defaultdict(dict)
    for row in rows:
        if isinstance(row, LeftOut):
            plan.left_out.append(row)
            continue
        if isinstance(row, Rejected):
            plan.record("rejected", row)
            if row.malformed:
                plan.first_malformed = plan.first_malformed or row
            continue
        if row.product:
            plan.products[row.product] = None
        known, reading = readings[term_key(row.english)], _reading(row)
        if reading not in known or row.ambiguous:
            known[reading] = row
        if len(readings) > MAX_TERMS:
            limit = _(
                "One import may hold %(limit)s terms. Split the list, or choose fewer vocabularies."
            )
            raise InputError(limit % {"limit": f"{MAX_TERMS:,}"})
    return readings


def compare(
    readings: Readings, existing: Iterable[Existing], plan: Plan, *, approved: bool
) -> None:
    known: dict[str, list[Existing]] = defaultdict(list)
    for term in existing:
        if term.key in readings:
            known[term.key].append(term)
    for key, rows in readings.items():
        terms = known.get(key, [])
        twins = {_reading(term): term for term in terms}
        rivals = [
            term
            for reading, term in twins.items()
            if reading not in rows and term.standing != Standing.REJECTED
        ]
        for reading, row in rows.items():
            twin = twins.get(reading)
            if _would_only_harm(row, twin, rivals):
                plan.record("unchanged", row)
            elif twin:
                _plan_known(row, twin, rivals, plan, approved)
            else:
                _plan_unknown(key, row, rivals, plan, approved)


def _would_only_harm(row: TermRow, twin: Existing | None, rivals: list[Existing]) -> bool:
    """A row with no Chinese must not take a term's away, nor a brand be made of "Through"."""
    if row.product:
        entry = Entry(row.english, row.slot_class, source=row.source)
        return bool(rivals) or (
            not twin and bool(reason_to_hold_back(entry, term_words(row.english)))
        )
    is_blank = not row.chinese and row.slot_class != SlotClass.DRUG and row.source != STARTER_SOURCE
    return is_blank and any(rival.chinese for rival in rivals)


def _plan_known(
    row: TermRow, twin: Existing, rivals: list[Existing], plan: Plan, approved: bool
) -> None:
    is_outranked = any(rival.priority > twin.priority for rival in rivals)
    if twin.standing == Standing.REJECTED:
        plan.record("rejected", row, reason=WAS_REJECTED)
    elif approved and (twin.standing != Standing.APPROVED or is_outranked):
        plan.changes[twin.pk] = row._replace(chinese=twin.chinese)
        plan.record("changed", row, was=twin.chinese)
    else:
        plan.record("unchanged", row)
        if twin.by_import:
            plan.held[row.source].append(twin.pk)


def _plan_unknown(
    key: str, row: TermRow, rivals: list[Existing], plan: Plan, approved: bool
) -> None:
    for rival in rivals:
        # The same list's earlier wording is replaced, unless that would undo somebody's review.
        is_earlier = (rival.source, rival.code) == (row.source, row.code) and row.chinese
        is_replaceable = rival.standing == Standing.UNREVIEWED or (approved and not rival.by_person)
        if is_earlier and is_replaceable and rival.pk not in plan.changes:
            plan.changes[rival.pk] = row
            plan.record("changed", row, was=rival.chinese)
            return
    plan.additions.append((key, row))
    if differing := [
        rival
        for rival in rivals
        if rival.slot_class != row.slot_class or (rival.chinese and row.chinese)
    ]:
        plan.record("conflicting", row, was="、".join(rival.chinese or "—" for rival in differing))
    else:
        plan.record("new", row)
    if not approved and row.source != STARTER_SOURCE:
        entry = Entry(row.english, row.slot_class, row.chinese, source=row.source)
        if reason := reason_to_hold_back(entry, term_words(row.english)):
            plan.record("held_back", row, reason=reason)
