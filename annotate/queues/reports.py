"""The paper's Tables 11, 13 and 14, and how the work is going."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import median

from django.db.models import Count, Exists, F, Min, OuterRef, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.queues.impact import Impact, impacts
from annotate.queues.models import ANSWERS, Decision, ErrorType, Outcome, Verdict
from language.standing import Standing
from patterns.mining.selectors import coverage_after
from patterns.models import DERIVED, BilingualPattern, Origin, PatternRevision

Cell = str | int | float | None


@dataclass(frozen=True)
class Report:
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    charted: int  # The column that is drawn against the first.
    unit: str = ""
    is_line: bool = False
    totals: Sequence[Cell] = field(default_factory=tuple)

    @property
    def chart_title(self) -> str:
        return self.header[self.charted]

    @property
    def points(self) -> list[tuple[Cell, Cell]]:
        return [(row[0], row[self.charted]) for row in self.rows if row[self.charted] is not None]

    @property
    def series(self) -> dict[str, list[tuple[Cell, Cell]]]:
        return {self.chart_title: self.points}


def _percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 2) if whole else None


def _gram(order: int) -> str:
    return _("%(n)d-gram") % {"n": order}


def _answers() -> QuerySet[Decision]:
    return Decision.objects.filter(ANSWERS)


def _first_answers(*, is_class: bool) -> QuerySet[Decision]:
    """One for each pattern, so that a second opinion or a second round does not count twice."""
    earlier = _answers().filter(item=OuterRef("item"), pk__lt=OuterRef("pk"))
    return _answers().filter(~Exists(earlier), item__is_class=is_class)


def accuracy() -> Report:
    translated = Q(outcome=Outcome.TRANSLATED)
    counts = (
        _first_answers(is_class=True)
        .exclude(outcome=Outcome.RIGHT)
        .values_list("item__order")
        .annotate(
            accept=Count("pk", filter=translated),
            wrong=Count("pk", filter=Q(verdict=Verdict.WRONG)),
            ignore=Count("pk", filter=~translated),
            mended=Count("pk", filter=Q(verdict=Verdict.MENDED)),
        )
        .order_by("-item__order")
    )
    return Report(
        _("Class patterns translated (Table 11)"),
        _(
            "Accuracy is (Accept − Wrong) / (Accept + Ignore), by each pattern's first answer. "
            "A report of a wrong class counts as ignored."
        ),
        [_("N-gram"), _("Accept"), _("Wrong"), _("Ignore"), _("Mended"), _("Accuracy (%)")],
        [
            (_gram(order), accept, wrong, ignore, mended, _percent(accept - wrong, accept + ignore))
            for order, accept, wrong, ignore, mended in counts
        ],
        charted=5,
        unit="%",
    )


def extension() -> Report:
    approved = Q(standing=Standing.APPROVED)
    counts = list(
        BilingualPattern.objects.filter(approved | Q(origin__in=DERIVED), is_class=True)
        .exclude(Q(standing=Standing.REJECTED) | Q(origin=Origin.VARIANT))
        .values_list("order")
        .annotate(
            doctor=Count("pk", filter=~Q(origin__in=DERIVED)),
            coverage=Count("pk", filter=Q(origin=Origin.COVERAGE)),
            cluster=Count("pk", filter=Q(origin=Origin.CLUSTER)),
            confirmed=Count("pk", filter=approved & Q(origin__in=DERIVED)),
        )
        .order_by("-order")
    )

    def row(name: str, doctor: int, coverage: int, cluster: int, confirmed: int) -> list[Cell]:
        total = doctor + coverage + cluster
        factor = round(total / doctor, 2) if doctor else None
        return [name, doctor, coverage, cluster, total, confirmed, factor]

    sums = [sum(column) for column in zip(*counts, strict=True)][1:]
    return Report(
        _("Extension of class patterns (Table 13)"),
        _("Doctor counts approved patterns that were not derived. The factor is Total / Doctor."),
        [
            _("N-gram"),
            _("Doctor"),
            _("By coverage"),
            _("By cluster"),
            _("Total"),
            _("Confirmed"),
            _("Factor"),
        ],
        [row(_gram(order), *rest) for order, *rest in counts],
        charted=6,
        totals=row(_("Total"), *sums) if counts else (),
    )


def _lexical_reviews() -> QuerySet[Decision]:
    return _first_answers(is_class=False).filter(outcome=Outcome.TRANSLATED).exclude(draft="")


def lexical_errors() -> Report:
    corrected = list(
        _lexical_reviews().exclude(chinese=F("draft")).values_list("errors", flat=True)
    )
    counts = Counter(error for errors in corrected for error in errors or ["untagged"])
    names = {error.value: str(error.label) for error in ErrorType} | {"untagged": _("Not tagged")}
    rows = [(name, counts[e], _percent(counts[e], len(corrected))) for e, name in names.items()]
    return Report(
        _("Errors in lexical drafts (Table 14)"),
        _("As a share of the corrected drafts. One draft may have several errors."),
        [_("Error type"), _("Count"), _("Share (%)")],
        rows if corrected else [],
        charted=2,
        unit="%",
    )


def lexical_unchanged() -> Report:
    counts = list(
        _lexical_reviews()
        .values_list("draft_source")
        .annotate(reviewed=Count("pk"), unchanged=Count("pk", filter=Q(chinese=F("draft"))))
        .order_by("draft_source")
    )
    return Report(
        _("Lexical drafts left unchanged"),
        _("The share of the drafts that the visiting staff accepted as they were."),
        [_("Drafted by"), _("Reviewed"), _("Unchanged"), _("Unchanged (%)")],
        [(source, every, same, _percent(same, every)) for source, every, same in counts],
        charted=3,
        unit="%",
    )


def time_per_pattern() -> Report:
    names = {
        "typed": _("Class pattern, typed"),
        "drafted": _("Class pattern, from the draft"),
        "accepted": _("Lexical pattern, accepted"),
        "corrected": _("Lexical pattern, corrected"),
        "right": _("Already right"),
        "ignored": _("Ignored or reported"),
    }
    seconds = defaultdict(list)
    for outcome, is_class, used_draft, chinese, draft, spent in _answers().values_list(
        "outcome", "item__is_class", "used_draft", "chinese", "draft", "seconds"
    ):
        if outcome != Outcome.TRANSLATED:
            kind = "right" if outcome == Outcome.RIGHT else "ignored"
        elif is_class:
            kind = "drafted" if used_draft else "typed"
        else:
            kind = "accepted" if chinese == draft else "corrected"
        seconds[kind].append(spent)
    return Report(
        _("Time per pattern"),
        _("Counted while the page is in view, up to five minutes a pattern."),
        [_("Answer"), _("Patterns"), _("Median seconds")],
        [(name, len(s), round(median(s), 1)) for k, name in names.items() if (s := seconds[k])],
        charted=2,
    )


def people() -> Report:
    counts = (
        _answers()
        .values_list("user", "user__full_name", "user__username")
        .annotate(
            answers=Count("pk"),
            translated=Count("pk", filter=Q(outcome=Outcome.TRANSLATED)),
            approved=Count("pk", filter=Q(verdict=Verdict.APPROVED)),
            mended=Count("pk", filter=Q(verdict=Verdict.MENDED)),
            wrong=Count("pk", filter=Q(verdict=Verdict.WRONG)),
            spent=Sum("seconds"),
        )
        .order_by("-answers", "user__username")
    )
    impact = defaultdict(Impact, impacts())
    return Report(
        _("Progress per person"),
        _("Skipped patterns and answers that were undone are not counted."),
        [
            _("Name"),
            _("Answers"),
            _("Translated"),
            _("Approved"),
            _("Mended"),
            _("Wrong"),
            _("Minutes"),
            _("Sentences drafted"),
            _("Released unchanged"),
        ],
        [
            (name or user, *rest, round(spent / 60, 1), impact[pk].drafted, impact[pk].unchanged)
            for pk, name, user, *rest, spent in counts
        ],
        charted=1,
    )


def agreement() -> Report:
    other = (
        _answers().filter(item=OuterRef("item"), round=OuterRef("round")).exclude(pk=OuterRef("pk"))
    )
    answers = _answers().filter(Exists(other), item__is_class=True).order_by("item", "round", "pk")
    names = [
        _("The same translation"),
        _("Both ignored it"),
        _("Different translations"),
        _("Only one translated it"),
    ]
    counts = [0] * len(names)
    for _pattern, pair in groupby(answers.values_list("item", "round", "chinese"), lambda r: r[:2]):
        first, second, *_later = (row[2] for row in pair)
        if first == second:
            counts[0 if first else 1] += 1
        else:
            counts[2 if first and second else 3] += 1
    total = sum(counts)
    rows = [(name, n, _percent(n, total)) for name, n in zip(names, counts, strict=True)]
    agreed = counts[0] + counts[1]
    return Report(
        _("Agreement between two residents"),
        _("The second resident is not shown the first one's answer."),
        [_("Outcome"), _("Patterns"), _("Share (%)")],
        rows if total else [],
        charted=2,
        unit="%",
        totals=(_("In agreement"), agreed, _percent(agreed, total)) if total else (),
    )


def coverage() -> Report:
    in_force = BilingualPattern.objects.filter(standing=Standing.APPROVED).values("key")
    approvals = PatternRevision.objects.filter(standing=Standing.APPROVED, key__in=in_force)
    by_day = defaultdict(list)
    for key, first in approvals.values_list("key").annotate(first=Min("created_at")):
        by_day[timezone.localdate(first).isoformat()].append(key)
    days = sorted(by_day)
    shares = coverage_after(by_day[day] for day in days) if days else []
    return Report(
        _("Corpus coverage over time"),
        _(
            "The share of the latest run's words that lie inside a pattern now in force, "
            "by the day of its first approval."
        ),
        [_("Day"), _("Approved that day"), _("Coverage (%)")],
        [(d, len(by_day[d]), _percent(share, 1)) for d, share in zip(days, shares, strict=True)],
        charted=2,
        unit="%",
        is_line=True,
    )


REPORTS: dict[str, Callable[[], Report]] = {
    "coverage": coverage,
    "accuracy": accuracy,
    "extension": extension,
    "lexical-unchanged": lexical_unchanged,
    "lexical-errors": lexical_errors,
    "time": time_per_pattern,
    "people": people,
    "agreement": agreement,
}
