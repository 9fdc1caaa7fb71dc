"""New models and new weights, and the test that each must pass before it goes live."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import UserError
from core.models import User
from core.roles import Permission
from language.standing import Standing
from patterns.selectors import current_patterns
from terminology.selectors import current_tagger
from translation.catalogue import building as services
from translation.catalogue.live import builtin_engine
from translation.catalogue.models import ModelVersion
from translation.catalogue.versions import delete_version, live_version, make_live, model_folder
from translation.learning.held_out import Split, split
from translation.learning.models import MemoryEntry
from translation.learning.template import digest
from translation.learning.tuning import fit_weights
from translation.pieces import Pair
from translation.pipeline import scoring
from translation.pipeline.drafter import Drafter

LEARN, TUNE = "learn", "tune"
FEWEST_TO_JUDGE = 50
FEWEST_TO_TUNE = 10
# The hospital's own wording must outweigh the starter pack's.
_REPEATS = 3
_MOST_TRAINING_PAIRS = 50_000
_FEWEST_NEW_PAIRS, _MOST_NEW_PAIRS = 100, 5000
VERSIONS_KEPT = 20

Progress = Callable[[float], None]


class Trial(NamedTuple):
    """Scores of the live model and of a candidate, from decoding the same sentences with both."""

    against: str
    held_out: int
    sentences: int
    chrf_before: float
    chrf_after: float
    errors_before: int
    errors_after: int

    @property
    def passed(self) -> bool:
        return self.chrf_after >= self.chrf_before and self.errors_after <= self.errors_before


def learned_pairs() -> Split:
    entries = MemoryEntry.objects.in_use().filter(standing=Standing.APPROVED).order_by("pk")
    return split(map(Pair._make, entries.values_list("english", "chinese").iterator()))


def pairs_between_retrainings() -> int:
    """A tenth of what is known, so a young site learns soon and a large one trains rarely."""
    last = ModelVersion.objects.filter(origin=LEARN).order_by("pk").last()
    known = last.details["entries"] if last else 0
    return min(max(known // 10, _FEWEST_NEW_PAIRS), _MOST_NEW_PAIRS)


def retraining_is_due(least_new_pairs: int) -> bool:
    """Enough pairs are new since the last try, or one that it learned from has been withdrawn."""
    last = ModelVersion.objects.filter(origin=LEARN).order_by("pk").last()
    entries = MemoryEntry.objects.in_use().filter(standing=Standing.APPROVED)
    newest = last.details["newest_entry"] if last else 0
    if last and entries.filter(pk__lte=newest).count() < last.details["entries"]:
        return True
    return entries.filter(pk__gt=newest).count() >= least_new_pairs


def retrain(*, user: User | None, progress: Progress = lambda share: None) -> ModelVersion | None:
    """Train on the live model's base text and the memory. None if that was tried already."""
    live = live_version()
    entries = MemoryEntry.objects.in_use().filter(standing=Standing.APPROVED)
    ids = list(entries.order_by("pk").values_list("pk", flat=True))
    pairs = learned_pairs()
    own = list(dict.fromkeys(pairs.training))[-_MOST_TRAINING_PAIRS:]
    base = services.base_text(live)
    text = digest(repr((base, own, pairs.judging)))
    if not (own or live.details.get("entries")) or _tried(text, live):
        return None
    details = {key: live.details[key] for key in ("base",) if key in live.details}
    details |= {"text": text, "entries": len(ids), "newest_entry": max(ids, default=0)}
    repeats = _REPEATS if len(own) * _REPEATS <= len(base) * 2 else 1
    candidate = services.train_version(
        pairs=base + own * repeats,
        origin=LEARN,
        user=user,
        details=details | {"learned_pairs": len(own)},
        progress=lambda share: progress(0.9 * share),
    )
    candidate.weights = live.weights
    candidate.save(update_fields=["weights"])
    adopt_if_no_worse(candidate=candidate, held_out=pairs.judging, user=user)
    return candidate


def _tried(text: str, live: ModelVersion) -> bool:
    return (
        live.details.get("text") == text or ModelVersion.objects.filter(details__text=text).exists()
    )


def tune(
    *, user: User | None, decoder: str = "builtin", progress: Progress = lambda share: None
) -> ModelVersion | None:
    """Fit the live model's weights. None if no better ones were found."""
    live, pairs = live_version(), learned_pairs()
    if len(pairs.tuning) < FEWEST_TO_TUNE:
        message = _(
            "Tuning needs %(least)d held-out sentences, and there are %(count)d. "
            "One in ten released sentences is held out for it."
        )
        raise UserError(message % {"least": FEWEST_TO_TUNE, "count": len(pairs.tuning)})
    moses_ini = model_folder(live) / "moses.ini" if decoder == "moses" else None
    tuning = fit_weights(_drafter(live), pairs.tuning, moses_ini, progress)
    if tuning.after <= tuning.before:
        return None
    details = {key: value for key, value in live.details.items() if key not in ("trial", "starter")}
    details["tuning"] = {
        "sentences": len(pairs.tuning),
        "decoder": decoder,
        "rounds": tuning.rounds,
    }
    with transaction.atomic():
        candidate = ModelVersion.objects.create(
            archive_id=live.archive_id,
            weights={name: list(values) for name, values in tuning.weights.items()},
            origin=TUNE,
            details=details,
            created_by=user,
        )
        audit.record(user, "model.tune", candidate)
    adopt_if_no_worse(candidate=candidate, held_out=pairs.judging, user=user)
    return candidate


def adopt_if_no_worse(
    *, candidate: ModelVersion, held_out: Sequence[Pair], user: User | None
) -> Trial:
    """Decode with both models, and switch if chrF is no lower and no more drafts have errors.

    Too few held-out pairs are made up with the live model's own base text, which can show only
    that nothing broke.
    """
    live = live_version()
    pairs = list(held_out)
    if (missing := FEWEST_TO_JUDGE - len(pairs)) > 0:
        base = services.base_text(live)
        pairs += base[:: max(len(base) // missing, 1)][:missing]
    (chrf_before, errors_before), (chrf_after, errors_after) = (
        _score(version, pairs) for version in (live, candidate)
    )
    trial = Trial(
        live.name, len(held_out), len(pairs), chrf_before, chrf_after, errors_before, errors_after
    )
    with transaction.atomic():
        # An admin who switched models meanwhile is not overruled.
        unchanged = (
            ModelVersion.objects.select_for_update().filter(pk=live.pk, is_live=True).first()
        )
        candidate.details["trial"] = trial._asdict() | {"passed": trial.passed}
        candidate.save(update_fields=["details"])
        if trial.passed and unchanged:
            make_live(version=candidate, user=user)
    _delete_old_versions()
    return trial


def _delete_old_versions() -> None:
    """Of those that learning made, the newest stay, and as many that passed their trial."""
    own = ModelVersion.objects.filter(origin__in=(LEARN, TUNE)).order_by("-pk")
    passed = own.filter(details__trial__passed=True)
    last_try = own.filter(origin=LEARN)[:1]
    kept = [version.pk for version in (*own[:VERSIONS_KEPT], *passed[:VERSIONS_KEPT], *last_try)]
    for version in own.exclude(pk__in=kept):
        delete_version(version=version)


def _drafter(version: ModelVersion) -> Drafter:
    return Drafter(current_tagger(), builtin_engine(version), current_patterns())


def _score(version: ModelVersion, pairs: Sequence[Pair]) -> tuple[float, int]:
    drafts = _drafter(version).draft([pair.en for pair in pairs], alone=True)
    chrf = scoring.chrf([draft.target for draft in drafts], [pair.zh for pair in pairs])
    return round(chrf, 2), scoring.error_count(drafts)


def roll_back(*, version: ModelVersion, user: User) -> None:
    """Make another version live. One that failed its trial cannot be."""
    user.require(Permission.MANAGE_ENGINES)
    if not version.details.get("trial", {}).get("passed", True):
        raise UserError(_("This model drafted worse than the one before it, so it cannot go live."))
    make_live(version=version, user=user)
