"""Storing phrase models, choosing the live one, and unpacking one where a decoder can read it."""

import io
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import UserError
from core.models import StoredFile, User
from translation.models import ModelVersion


def add_version(
    *, folder: Path, origin: str, details: dict[str, Any], user: User | None
) -> ModelVersion:
    """Store a trained model. It is not used until it is made live."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.iterdir()):
            archive.write(path, path.name)
    with transaction.atomic():
        stored = StoredFile.store("model.zip", packed.getvalue())
        version = ModelVersion.objects.create(
            archive=stored, origin=origin, details=details, created_by=user
        )
        audit.record(user, "model.train", version)
    return version


@transaction.atomic
def make_live(*, version: ModelVersion, user: User | None) -> None:
    # Locking the oldest row makes two switches at once take turns.
    ModelVersion.objects.select_for_update().order_by("pk").first()
    ModelVersion.objects.filter(is_live=True).update(is_live=False)
    version.is_live = True
    version.save(update_fields=["is_live"])
    audit.record(user, "model.make_live", version)


def live_version() -> ModelVersion:
    version = ModelVersion.objects.filter(is_live=True).first()
    if version is None:
        raise UserError(_("There is no translation model yet. Run `medsum init`."))
    return version


def model_folder(version: ModelVersion) -> Path:
    """This machine's copy of a model, unpacked from the database on first use."""
    stored = StoredFile.objects.defer("content").get(pk=version.archive_id)
    folder: Path = settings.MEDSUM_HOME / "models" / stored.sha256[:16]
    if not folder.is_dir():
        folder.parent.mkdir(exist_ok=True)
        unpacking = Path(tempfile.mkdtemp(dir=folder.parent, prefix="unpacking-"))
        zipfile.ZipFile(io.BytesIO(stored.read())).extractall(unpacking)
        try:
            unpacking.rename(folder)
        except OSError:  # Another process finished first.
            shutil.rmtree(unpacking)
    return folder
