"""Getting an open model, trying it, and putting it to use if it wins."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from core import audit, jobs
from core.errors import ConflictError, InputError
from core.models import Job, User
from core.roles import Permission
from language.i18n import gettext_noop
from translation.catalogue.engines import registry, services
from translation.catalogue.engines.models import OpenModel
from translation.catalogue.engines.trial import run_trial
from translation.engines.neural.download import download, missing_runtime, model_in
from translation.engines.neural.offers import OFFERS, Offer, find_offer

GET_MODEL_JOB = "engines.get_model"
FOLDER = "engines"
DOWNLOADING, LOADING = gettext_noop("Downloading, in MB…"), gettext_noop("Loading the model…")
TRYING = gettext_noop("Trying it against the other engines…")
_HUB_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,95}/[A-Za-z0-9][\w.-]{0,95}", re.ASCII)

Progress = Callable[[int, int, str], None]


class Tried(NamedTuple):
    name: str
    revision: str
    path: str
    trial: dict[str, Any]


def resolve(wanted: str) -> Offer | Path:
    """What is to be downloaded, or where the model already is. Its runtime must be installed."""
    known = OpenModel.objects.filter(name=wanted).first()
    path = Path(known.path if known and Path(known.path).is_absolute() else wanted).expanduser()
    found: Offer | Path
    if offer := find_offer(wanted):
        found = offer
    elif wanted and os.path.exists(path):  # noqa: PTH110  It is False for a name that is too long.
        found = model_in(path.absolute())
    elif _HUB_NAME.fullmatch(wanted):
        found = Offer(wanted, wanted, known.revision if known else "", "", 0, "", "", "")
    else:
        cause = _("“%(name)s” is no folder here and no model's name. Choose from %(names)s.")
        raise InputError(cause % {"name": wanted[:200], "names": ", ".join(OFFERS)})
    is_gguf = found.is_file() if isinstance(found, Path) else bool(found.file)
    if cause := missing_runtime(is_gguf):
        raise InputError(cause)
    if settings.MEDSUM_NEURAL_MODEL:
        raise InputError(_("MEDSUM_NEURAL_MODEL names the model to use. Unset it first."))
    return found


def start_getting(*, wanted: str, user: User) -> Job:
    user.require(Permission.MANAGE_ENGINES)
    resolve(wanted)
    with transaction.atomic():
        if running := Job.objects.filter(kind=GET_MODEL_JOB, status__in=Job.ACTIVE).first():
            if running.params["wanted"] != wanted:
                raise ConflictError(_("Another model is being got. Wait for it, or cancel it."))
            return running
        params = {"wanted": wanted, "language": get_language()}
        return jobs.enqueue(GET_MODEL_JOB, params, user=user, key=GET_MODEL_JOB)


def get_and_try(wanted: str, progress: Progress) -> Tried:
    found = resolve(wanted)
    if isinstance(found, Path):
        name, revision, path = str(found)[-200:], "", found
    else:
        name, folder = found.name, Path(FOLDER, found.name.replace("/", "--"))
        megabytes = round(1000 * found.gigabytes)

        def report(received: float) -> None:
            done = round(received / 1e6)
            progress(done, max(done, megabytes) if megabytes else 0, DOWNLOADING)

        revision = _revision_here(found) or download(found, settings.MEDSUM_HOME / folder, report)
        path = folder / found.file
    progress(0, 0, LOADING)
    engine = registry.new_neural_engine(name, str(settings.MEDSUM_HOME / path))
    try:
        engine.get_ready()
        trial = run_trial(engine, lambda done, total: progress(done, total, TRYING))
    finally:
        engine.process.close()
    return Tried(name, revision, str(path), trial)


@transaction.atomic
def keep(*, tried: Tried, force: bool = False, user: User | None) -> OpenModel:
    """A model that is in use and now loses stays in use: the admin may have meant it."""
    fields = {**tried._asdict(), "tried_at": timezone.now()}
    model, _is_new = OpenModel.objects.update_or_create(name=tried.name, defaults=fields)
    audit.record(user, "engine.get_model", model, won=tried.trial["won"])
    if force or tried.trial["won"]:
        services.choose_engine(name=registry.NEURAL, model=model, user=user)
    return model


@transaction.atomic
def remove(*, model: OpenModel, user: User) -> None:
    """A folder that the admin gave is theirs, and stays."""
    user.require(Permission.MANAGE_ENGINES)
    if registry.chosen_name() == registry.NEURAL and registry.neural_model() == model:
        raise ConflictError(_("This model is in use. Choose another engine first."))
    audit.record(user, "engine.remove_model", model)
    path = Path(model.path)
    model.delete()
    if not path.is_absolute():
        shutil.rmtree(settings.MEDSUM_HOME.joinpath(*path.parts[:2]), ignore_errors=True)


def _revision_here(offer: Offer) -> str:
    """Trying a model again needs no network."""
    known = OpenModel.objects.filter(name=offer.name, revision=offer.revision).first()
    return known.revision if known and known.location.exists() else ""
