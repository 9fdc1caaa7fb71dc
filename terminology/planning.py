"""What importing some rows would do to the terms there are."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from core.errors import InputError
from language.entries import STARTER_SOURCE, Entry, term_key, term_words
from language.i18n import gettext as _
from language.i18n import gettext_noop
from language.standing import Standing
from language.tokens import fold
from language.vetting import reason_to_hold_back
from terminology.readers.rows import Rejected, TermRow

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


@dataclass
class Plan:
    additions: list[tuple[str, TermRow]] = field(default_factory=list)  # With their keys.
    changes: dict[int, TermRow] = field(default_factory=dict)  # By the id of the term to change.
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(OUTCOMES, 0))
    samples: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    first_malformed: Rejected | None = None

    def record(self, outcome: str, row: TermRow | Rejected, **details: str) -> None:
        self.counts[outcome] += 1
        if outcome != "unchanged" and len(self.samples[outcome]) < SAMPLE_ROWS:
            self.samples[outcome].append(row._asdict() | details)

    def report(self) -> dict[str, Any]:
        return {"counts": self.counts, "samples": self.samples}


Readings = dict[str, dict[tuple[str, str], TermRow]]


def _reading(term: TermRow | Existing) -> tuple[str, str]:
    """Lists differ in their spacing and in the width of their brackets."""
    return term.slot_class, fold(term.chinese).replace(" ", "")


def gather(rows: Iterable[TermRow | Rejected], plan: Plan) -> Readings:
    """The distinct readings of each term. Rejected rows go into the plan."""
    readings: Readings = defaultdict(dict)
    for row in rows:
        if isinstance(row, Rejected):
            plan.record("rejected", row)
            if row.malformed:
                plan.first_malformed = plan.first_malformed or row
            continue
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
            if twin := twins.get(reading):
                _plan_known(row, twin, rivals, plan, approved)
            else:
                _plan_unknown(key, row, rivals, plan, approved)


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
