"""New models and new weights, and the test that each must pass before it goes live."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from core import audit
from core.errors import UserError
from core.models import User
from core.roles import Permission
from language.standing import Standing
from patterns.selectors import current_patterns
from patterns.store import batched
from terminology.selectors import current_tagger
from translation.catalogue import building as services
from translation.catalogue.live import builtin_engine
from translation.catalogue.models import ModelVersion
from translation.catalogue.versions import delete_version, live_version, make_live, model_folder
from translation.learning.held_out import Split, split
from translation.learning.models import MemoryEntries, MemoryEntry
from translation.learning.services.forgetting import CHOSEN
from translation.learning.template import digest
from translation.learning.tuning import fit_weights
from translation.pieces import Pair
from translation.pipeline import scoring
from translation.pipeline.confidence import Edit
from translation.pipeline.drafter import LIBRARY, MEMORY, RULE, Drafter
from translation.smt.training import model_format

LEARN, TUNE = "learn", "tune"
FEWEST_TO_JUDGE = 50
FEWEST_TO_TUNE = 10
# The hospital's own wording must outweigh the starter pack's.
_REPEATS = 3
_MOST_TRAINING_PAIRS = 50_000
_FEWEST_NEW_PAIRS, _MOST_NEW_PAIRS = 100, 5000
_BASE_TEXT_NOISE = 0.5  # Any retraining moves the chrF of a few old sentences by this much.
VERSIONS_KEPT = 20
_TAUGHT_SHOWN = 30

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
        slack = _BASE_TEXT_NOISE * (1 - self.held_out / self.sentences)
        is_as_good = self.chrf_after >= self.chrf_before - slack
        return is_as_good and self.errors_after <= self.errors_before


def learned_pairs() -> Split:
    entries = _approved().order_by("pk")
    return split(map(Pair._make, entries.values_list("english", "chinese").iterator()))


def pairs_between_retrainings() -> int:
    """A tenth of what is known, so a young site learns soon and a large one trains rarely."""
    last = ModelVersion.objects.filter(origin=LEARN).order_by("pk").last()
    known = last.details["entries"] if last else 0
    return min(max(known // 10, _FEWEST_NEW_PAIRS), _MOST_NEW_PAIRS)


def retraining_is_due(least_new_pairs: int) -> bool:
    """Enough pairs are new since the last try, or an upgrade has outdated the live model."""
    live = ModelVersion.objects.filter(is_live=True, details__has_key="entries").first()
    if live and services.is_outdated(live):
        return True
    last = ModelVersion.objects.filter(origin=LEARN).order_by("pk").last()
    newest = last.details["newest_entry"] if last else 0
    return _approved().filter(pk__gt=newest).count() >= least_new_pairs


def _approved() -> MemoryEntries:
    return MemoryEntry.objects.in_use().filter(standing=Standing.APPROVED)


def is_held_back() -> bool:
    """An admin has switched back to an older model, and only an admin moves on from it."""
    return ModelVersion.objects.filter(is_live=True, details__has_key=CHOSEN).exists()


def retrain(
    *,
    user: User | None,
    progress: Progress = lambda share: None,
    weights: dict[str, list[float]] | None = None,
) -> ModelVersion | None:
    """Train on the live model's base text and the memory. None if that was tried already."""
    live = live_version()
    with transaction.atomic():
        rows = list(_approved().order_by("pk").values_list("pk", "english", "chinese"))
        pairs = split(Pair(english, chinese) for _, english, chinese in rows)
        own = list(dict.fromkeys(pairs.training))[-_MOST_TRAINING_PAIRS:]
        base = services.base_text(live)
        text = digest(repr((base, own, pairs.judging, model_format())))
        if not own or _tried(text, live):
            return None
        edits, chosen = _edits_since(live), set(own)
        ids = [pk for pk, *pair in rows if Pair(*pair) in chosen]
        _mark_learned(ids)
    details = {key: live.details[key] for key in ("base",) if key in live.details}
    details |= {"text": text, "entries": len(rows), "newest_entry": rows[-1][0]}
    details |= services.refitted_confidence(live, edits)
    repeats = _REPEATS if len(own) * _REPEATS <= len(base) * 2 else 1
    candidate = services.train_version(
        pairs=base + own * repeats,
        origin=LEARN,
        user=user,
        details=details | {"learned_pairs": len(own)},
        progress=lambda share: progress(0.9 * share),
    )
    marked = _approved().filter(learned_after__isnull=False).values_list("pk", flat=True)
    if not set(marked).issuperset(ids):  # One was withdrawn or erased during the training.
        delete_version(version=candidate)
        return retrain(user=user, progress=progress, weights=weights)
    candidate.weights = weights or live.weights
    if len(pairs.judging) < FEWEST_TO_JUDGE:
        candidate.details["taught"] = _compare_on_taught(live, candidate, own[-_TAUGHT_SHOWN:])
    candidate.save(update_fields=["weights", "details"])
    adopt_if_no_worse(candidate=candidate, held_out=pairs.judging, user=user, against=live)
    return candidate


def _edits_since(version: ModelVersion) -> list[Edit]:
    """The drafts and releases of sentences that the version has not learned, kept ones too."""
    new = _approved().filter(pk__gt=version.details.get("newest_entry", 0)).exclude(draft="")
    rows = new.order_by("pk").values_list(
        "english", "draft", "chinese", "sentence__machine__engine"
    )
    return [
        Edit(english, draft, chinese, engine or "builtin")
        for english, draft, chinese, engine in rows
        if engine not in (MEMORY, LIBRARY, RULE)
    ]


def _mark_learned(ids: Sequence[int]) -> None:
    newest = ModelVersion.objects.aggregate(newest=Max("archive"))["newest"]
    for batch in batched(ids):
        MemoryEntry.objects.filter(pk__in=batch, learned_after=None).update(learned_after=newest)


def _compare_on_taught(
    live: ModelVersion, candidate: ModelVersion, pairs: Sequence[Pair]
) -> dict[str, float]:
    """No test, since the candidate has seen them; it shows what the retraining changed."""
    english, chinese = [pair.en for pair in pairs], [pair.zh for pair in pairs]
    before, after = (
        [draft.target for draft in _drafter(version).draft(english, alone=True)]
        for version in (live, candidate)
    )
    return {
        "sentences": len(pairs),
        "changed": sum(old != new for old, new in zip(before, after, strict=True)),
        "chrf_before": round(scoring.chrf(before, chinese), 2),
        "chrf_after": round(scoring.chrf(after, chinese), 2),
    }


def _tried(text: str, live: ModelVersion) -> bool:
    return (
        live.details.get("text") == text or ModelVersion.objects.filter(details__text=text).exists()
    )


def pairs_to_tune() -> Split:
    pairs = learned_pairs()
    if len(pairs.tuning) < FEWEST_TO_TUNE:
        message = _(
            "Tuning needs %(least)d held-out sentences, and there are %(count)d. "
            "One in ten released sentences is held out for it."
        )
        raise UserError(message % {"least": FEWEST_TO_TUNE, "count": len(pairs.tuning)})
    return pairs


def tune(
    *, user: User | None, decoder: str = "builtin", progress: Progress = lambda share: None
) -> ModelVersion | None:
    """Fit the live model's weights. None if no better ones were found."""
    live, pairs = live_version(), pairs_to_tune()
    moses_ini = model_folder(live) / "moses.ini" if decoder == "moses" else None
    tuning = fit_weights(_drafter(live), pairs.tuning, moses_ini, progress)
    if tuning.after <= tuning.before:
        return None
    own = ("trial", "taught", "starter", CHOSEN)
    details = {key: value for key, value in live.details.items() if key not in own}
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
    adopt_if_no_worse(candidate=candidate, held_out=pairs.judging, user=user, against=live)
    return candidate


def adopt_if_no_worse(
    *,
    candidate: ModelVersion,
    held_out: Sequence[Pair],
    user: User | None,
    against: ModelVersion | None = None,
) -> Trial:
    """Decode with both models, and switch if chrF is no lower and no more drafts have errors.

    Too few held-out pairs are made up with the live model's own base text, which can show only
    that nothing broke. `against` is the model that was live when the work began.
    """
    live = against or live_version()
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
    with transaction.atomic():
        newer = ModelVersion.objects.filter(pk__gt=version.pk)
        version.details.pop(CHOSEN, None)
        if any(each.details.get("trial", {}).get("passed", True) for each in newer):
            version.details[CHOSEN] = True
        version.save(update_fields=["details"])
        make_live(version=version, user=user)
