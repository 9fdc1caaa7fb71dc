"""Finding a model's files on this machine, and getting them from the Hugging Face hub."""

import shutil
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from core.errors import UserError
from language.i18n import gettext as _
from translation.engines.neural.offers import Offer

# No pickled weights and no Python files: loading either would run the publisher's code.
_SAFE_FILES = (".safetensors", ".json", ".jinja", ".txt", ".model", ".spm")


def model_in(path: Path) -> Path:
    """The GGUF file, or the Transformers folder, that `path` is or holds."""
    if path.is_file() and path.suffix.lower() == ".gguf":
        return path
    files = sorted(path.glob("*.gguf")) if path.is_dir() else []
    if len(files) > 1:
        raise UserError(_("%(path)s holds several GGUF files. Name one.") % {"path": path})
    if files:
        return files[0]
    if (path / "config.json").is_file():
        return path
    cause = _("%(path)s holds neither a GGUF file nor a Transformers model.")
    raise UserError(cause % {"path": path})


def missing_runtime(is_gguf: bool) -> str:
    """What must be installed to run a model of this format. Empty if nothing."""
    extra, modules = ("gguf", ["xllamacpp"]) if is_gguf else ("neural", ["torch", "transformers"])
    if all(map(find_spec, [*modules, "huggingface_hub"])):
        return ""
    return _("Install the extra first: pip install '.[%(extra)s]'") % {"extra": extra}


def download(offer: Offer, folder: Path, report: Callable[[float], None]) -> str:
    """Returns the revision. Files that are there already stay. `report` gets the bytes so far."""
    import huggingface_hub  # An extra.
    from tqdm import tqdm

    received = 0.0

    class Progress(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += n or 0
            report(received)

    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()) and shutil.disk_usage(folder).free < 1.1e9 * offer.gigabytes:
        cause = _("The disk has no room for %(size).1f GB.")
        raise UserError(cause % {"size": offer.gigabytes})
    try:
        found = huggingface_hub.model_info(offer.repository, revision=offer.revision or None)
        names = [each.rfilename for each in found.siblings or ()]
        safe = [name for name in names if name.endswith(_SAFE_FILES) and "/" not in name]
        if not offer.file and not any(name.endswith(".safetensors") for name in safe):
            raise UserError(_("It has no safetensors weights. Download it, and give the folder."))
        for name in [offer.file] if offer.file else safe:
            huggingface_hub.hf_hub_download(
                offer.repository, name, revision=found.sha, local_dir=folder, tqdm_class=Progress
            )
    except UserError:
        raise
    except Exception as error:  # The hub's client and its transport each have their own.
        cause = _(
            "%(name)s could not be downloaded: %(cause)s On a closed network, download it "
            "elsewhere and give its folder."
        )
        first_line = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise UserError(cause % {"name": offer.repository, "cause": first_line}) from None
    return found.sha or ""
