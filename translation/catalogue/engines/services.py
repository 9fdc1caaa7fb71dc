"""Choosing an engine, and asking the workers to check and compare engines."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from core import audit, jobs
from core.errors import InputError
from core.files import File, refuse
from core.models import Job, User
from core.roles import Permission
from translation.catalogue.engines import registry
from translation.catalogue.engines.models import Comparison, EngineChoice, OpenModel
from translation.pipeline.parallel import read_pairs

HEALTH_JOB = "engines.health"
TRIAL_JOB = "engines.trial"  # The same, for an engine that is not in use.
COMPARISON_JOB = "engines.compare"
MOST_SENTENCES = 1000


@transaction.atomic
def choose_engine(*, name: str, model: OpenModel | None = None, user: User | None) -> None:
    if user:
        user.require(Permission.MANAGE_ENGINES)
    if name != registry.NEURAL:
        registry.require_set_up(name)
    elif not settings.MEDSUM_NEURAL_MODEL:
        model = model or registry.neural_model()
    choice = EngineChoice.objects.create(engine=name, model=model, chosen_by=user)
    audit.record(user, "engine.choose", choice, engine=name)
    check_health(name=name, user=user)  # It undoes the choice of a model that is not here.


def check_health(*, name: str, user: User | None) -> Job:
    """A worker does it, because the workers are where the engines run."""
    if user:
        user.require(Permission.MANAGE_ENGINES)
    registry.require_set_up(name)
    # Loading a model that nobody drafts with must not keep a clinician waiting.
    kind = HEALTH_JOB if name == registry.chosen_name() else TRIAL_JOB
    return jobs.enqueue(kind, {"language": get_language()}, user=user, key=name)


def start_comparison(*, file: File, engines: Sequence[str], user: User) -> Comparison:
    user.require(Permission.MANAGE_ENGINES)
    if not engines:
        raise InputError(_("Choose at least one engine."))
    for name in engines:
        registry.require_set_up(name)
    pairs = read_pairs(file)
    if len(pairs) > MOST_SENTENCES:
        cause = _("It has more than the limit of %(limit)d sentences.")
        raise refuse(file.name, cause % {"limit": MOST_SENTENCES})
    with transaction.atomic():
        comparison = Comparison.objects.create(
            name=file.name[-255:],
            engines=[name for name in registry.ENGINE_NAMES if name in engines],
            pairs=pairs,
            job=jobs.enqueue(COMPARISON_JOB, {"language": get_language()}, user=user),
        )
        audit.record(user, "engine.compare", comparison, sentences=len(pairs))
    return comparison


@transaction.atomic
def delete_comparison(*, comparison: Comparison, user: User) -> None:
    """Also stops it, if it is still running."""
    user.require(Permission.MANAGE_ENGINES)
    jobs.cancel(comparison.job)
    audit.record(user, "engine.delete_comparison", comparison)
    comparison.delete()
