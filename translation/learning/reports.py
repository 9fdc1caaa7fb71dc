"""What the quality page and the commands show."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from translation.catalogue.models import ModelVersion
from translation.learning import selectors
from translation.learning.models import ReleaseScore, Wording

COMMONEST = 20


class Totals(NamedTuple):
    sentences: int = 0
    unchanged: int = 0
    flagged: int = 0
    with_errors: int = 0
    unflagged_edited: int = 0
    edits: int = 0
    tokens: int = 0
    editing_ms: int = 0
    characters: int = 0
    covered: int = 0

    def plus(self, other: "Totals") -> "Totals":
        return Totals(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))

    @property
    def edit_rate(self) -> float:
        return _percent(self.edits, self.tokens)

    @property
    def left_unchanged(self) -> float:
        return _percent(self.unchanged, self.sentences)

    @property
    def seconds(self) -> float:
        return round(self.editing_ms / 1000 / max(self.sentences, 1), 1)

    @property
    def flag_rate(self) -> float:
        return _percent(self.flagged, self.sentences)

    @property
    def edited_without_flag(self) -> float:
        return _percent(self.unflagged_edited, self.sentences - self.flagged)

    @property
    def error_rate(self) -> float:
        return _percent(self.with_errors, self.sentences)

    @property
    def coverage(self) -> float:
        return _percent(self.covered, self.characters)


def _percent(part: int, whole: int) -> float:
    return round(100 * part / max(whole, 1), 1)


class WeekRow(NamedTuple):
    week: date
    engine: str
    totals: Totals


def weekly_quality(weeks: int) -> list[WeekRow]:
    """From the releases in force, oldest week first."""
    scores = ReleaseScore.objects.filter(
        release__withdrawn_at=None, week__gt=timezone.localdate() - timedelta(weeks=weeks)
    )
    grouped = scores.values_list("week", "engine").order_by("week", "engine")
    rows = grouped.annotate(*(Sum(name) for name in Totals._fields))
    return [WeekRow(week, engine, Totals(*sums)) for week, engine, *sums in rows]


def overall(rows: list[WeekRow]) -> Totals:
    total = Totals()
    for row in rows:
        total = total.plus(row.totals)
    return total


def series(
    rows: list[WeekRow], measure: Callable[[Totals], float]
) -> dict[str, list[tuple[str, float]]]:
    """A line for each engine, after one for them all if there are several."""
    by_week, by_engine = defaultdict(list), defaultdict(list)
    for row in rows:
        by_week[row.week.isoformat()].append(row)
        by_engine[row.engine].append((row.week.isoformat(), measure(row.totals)))
    together = [(week, measure(overall(group))) for week, group in by_week.items()]
    return ({_("All engines"): together} if len(by_engine) > 1 else {}) | dict(
        sorted(by_engine.items())
    )


def commonest_corrections() -> list[Wording]:
    """Only those made for two patients or more: people who may not read summaries see these."""
    return list(selectors.recurring_corrections()[:COMMONEST])


def trial_json(version: ModelVersion | None) -> dict[str, Any] | None:
    return (
        {"name": version.name, "live": version.is_live, **version.details["trial"]}
        if version
        else None
    )


def describe_trial(version: ModelVersion) -> str:
    trial = version.details["trial"]
    outcome = "is live" if version.is_live else f"is not used, and {trial['against']} stays live"
    report = (
        f"Model {version.name} {outcome}. On {trial['sentences']} sentences "
        f"({trial['held_out']} held out): chrF {trial['chrf_before']} → {trial['chrf_after']}, "
        f"drafts with errors {trial['errors_before']} → {trial['errors_after']}."
    )
    if taught := version.details.get("taught"):
        report += (
            f" Too few are held out to measure a gain. Of {taught['sentences']} sentences that it "
            f"learned, {taught['changed']} are drafted differently: "
            f"chrF {taught['chrf_before']} → {taught['chrf_after']}."
        )
    return report
