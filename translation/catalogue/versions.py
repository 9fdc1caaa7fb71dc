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
from translation.catalogue.models import ModelVersion

_NAME_LENGTH = 16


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


@transaction.atomic
def delete_version(*, version: ModelVersion) -> None:
    """Unless it is live. Its files go with the last version that uses them."""
    ModelVersion.objects.select_for_update().order_by("pk").first()
    unused = ModelVersion.objects.filter(pk=version.pk, is_live=False)
    if unused.exists():
        audit.record(None, "model.delete", version)
        unused.delete()
        if not ModelVersion.objects.filter(archive_id=version.archive_id).exists():
            StoredFile.objects.filter(pk=version.archive_id).defer("content").delete()


def live_version() -> ModelVersion:
    version = ModelVersion.objects.filter(is_live=True).first()
    if version is None:
        raise UserError(_("There is no translation model yet. Run `medsum init`."))
    return version


def model_folder(version: ModelVersion) -> Path:
    """This machine's copy of a model, unpacked from the database on first use."""
    stored = StoredFile.objects.defer("content").get(pk=version.archive_id)
    folder: Path = settings.MEDSUM_HOME / "models" / stored.sha256[:_NAME_LENGTH]
    if not folder.is_dir():
        folder.parent.mkdir(exist_ok=True)
        unpacking = Path(tempfile.mkdtemp(dir=folder.parent, prefix="unpacking-"))
        zipfile.ZipFile(io.BytesIO(stored.read())).extractall(unpacking)
        try:
            unpacking.rename(folder)
        except OSError:  # Another process finished first.
            shutil.rmtree(unpacking)
        remove_copies_of_deleted()
    return folder


def remove_copies_of_deleted() -> None:
    folders = list((settings.MEDSUM_HOME / "models").glob("[0-9a-f]" * _NAME_LENGTH))
    digests = ModelVersion.objects.values_list("archive__sha256", flat=True)
    wanted = {digest[:_NAME_LENGTH] for digest in digests}
    for folder in folders:
        if folder.name not in wanted:
            shutil.rmtree(folder, ignore_errors=True)
