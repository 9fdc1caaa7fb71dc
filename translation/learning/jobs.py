"""Learning in the background. The memory has its own short job, so training never delays it."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from core.errors import UserError
from core.files import File
from core.jobs import JobContext, Queue, enqueue, register
from core.models import Job, StoredFile, User
from core.roles import Permission
from language.i18n import gettext_noop
from translation.catalogue.engines.registry import require_set_up
from translation.catalogue.models import ModelVersion
from translation.learning.services import carrying, improving, remembering, studying
from translation.learning.services.forgetting import STUDY
from translation.learning.tmx import read_tmx
from translation.learning.tuning import DECODERS

LEARN, TUNE, IMPORT = "learning.learn", "learning.tune", "learning.import"


def start_study(*, user: User | None, retrain: bool = False) -> Job:
    """`retrain`: whatever the number of new pairs."""
    return enqueue(STUDY, {"retrain": retrain}, user=user, key="retrain" if retrain else "study")


def start_tuning(*, user: User | None, decoder: str) -> Job:
    require_set_up(decoder)
    if decoder not in DECODERS:
        raise UserError(_("Only the built-in decoder and Moses have weights to tune."))
    return enqueue(TUNE, {"decoder": decoder}, user=user, key=decoder)


def start_import(*, file: File, approved: bool, user: User) -> Job:
    """A file that cannot be read is refused here, and nothing is stored."""
    user.require(Permission.MANAGE_ENGINES)
    read_tmx(file)
    with transaction.atomic():
        stored = StoredFile.store(file.name, file.content)
        return enqueue(IMPORT, {"file": stored.pk, "approved": approved}, user=user)


@register(LEARN, Queue.DRAFTS)
def learn(context: JobContext) -> None:
    sentences = remembering.follow_releases()
    with context.finishing() as result:
        result["sentences"] = sentences
        start_study(user=None)


@register(STUDY, Queue.MINING)
def study(context: JobContext) -> dict[str, Any]:
    def counting(step: str) -> Any:
        return lambda done, total: context.progress(done, total, step)

    remembering.follow_releases()
    remembering.follow_terms(counting(gettext_noop("Updating the memory")))
    studying.score_releases()
    carrying.find_corrections(counting(gettext_noop("Reading the corrections")), imported=True)
    result: dict[str, Any] = {"proposals": studying.propose_recurring(), "version": None}
    has_model = ModelVersion.objects.filter(is_live=True).exists()
    is_due = improving.retraining_is_due(improving.pairs_between_retrainings())
    by_itself = (is_due or context.params.get("replace")) and not improving.is_held_back()
    if has_model and (by_itself or context.params.get("retrain")):
        step = counting(gettext_noop("Training and testing a model"))
        version = improving.retrain(
            user=context.job.created_by,
            progress=lambda share: step(int(100 * share), 100),
            weights=context.params.get("weights"),
        )
        result["version"] = version and version.pk
    return result


@register(TUNE, Queue.MINING)
def tune(context: JobContext) -> dict[str, Any]:
    remembering.remember_releases()
    step = gettext_noop("Tuning the weights")
    version = improving.tune(
        user=context.job.created_by,
        decoder=context.params.get("decoder", "builtin"),
        progress=lambda share: context.progress(int(100 * share), 100, step),
    )
    return {"version": version and version.pk}


@register(IMPORT, Queue.MINING)
def import_tmx(context: JobContext) -> None:
    stored = StoredFile.objects.get(pk=context.params["file"])
    reading = read_tmx(File(stored.name, stored.read()))
    step = gettext_noop("Checking the sentences")
    entries = remembering.prepare_import(
        reading.units, lambda done, total: context.progress(done, total, step)
    )
    with context.finishing() as result:
        intake = remembering.import_entries(
            entries=entries,
            source=stored.name,
            approved=context.params["approved"],
            user=context.job.created_by,
        )
        result.update(intake._asdict(), skipped=reading.skipped, incomplete=reading.incomplete)
        stored.delete()
        start_study(user=None)
