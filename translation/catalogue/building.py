"""Building the built-in engine's model."""

import json
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from core.models import StoredFile, User
from language.starter import starter_digest, starter_pairs
from terminology.selectors import current_tagger
from translation.catalogue.live import TRUST, builtin_engine
from translation.catalogue.models import ModelVersion
from translation.catalogue.versions import add_version, make_live
from translation.engines.base import Request
from translation.pieces import Pair
from translation.pipeline.confidence import Edit, refit
from translation.smt.training import model_format, train_model

STARTER, TRAIN = "starter", "train"
MOST_EDITS = 1000  # Each is drafted again, so only the latest count.


def train_version(
    *,
    pairs: Sequence[Pair],
    origin: str,
    user: User | None,
    details: dict[str, Any] | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> ModelVersion:
    """Train and store a model. It is not used until it is made live."""
    with tempfile.TemporaryDirectory() as folder:
        trained = train_model(pairs, current_tagger(), Path(folder), progress)
        counts = {"sentence_pairs": trained.sentence_pairs, "phrase_pairs": trained.phrase_pairs}
        return add_version(
            folder=Path(folder),
            origin=origin,
            details=counts | (details or {}) | {"format": model_format()},
            user=user,
        )


def ensure_starter_model(progress: Callable[[float], None] = lambda share: None) -> bool:
    """Train on the starter pack, once for each pack. A hospital's own live model stays live.

    One that an earlier release trained on the hospital's text is trained on that text again.
    """
    live = ModelVersion.objects.filter(is_live=True).first()
    if live and live.origin != STARTER:
        has_learned = live.details.get("entries")  # Then retraining renews it, with the memory.
        if has_learned or not is_outdated(live):
            return False
        pairs, origin = base_text(live), TRAIN if "base" in live.details else STARTER
    else:
        current = {"details__starter": starter_digest(), "details__format": model_format()}
        if live and ModelVersion.objects.filter(origin=STARTER, **current).exists():
            return False
        pairs, origin = starter_text(), STARTER
    details = (
        {"base": live.details["base"]}
        if live and origin == TRAIN
        else {"starter": starter_digest()}
    )
    version = train_version(
        pairs=pairs, origin=origin, user=None, details=details, progress=progress
    )
    make_live(version=version, user=None)
    return True


def is_outdated(version: ModelVersion) -> bool:
    """It still drafts, but it knows its words in forms that sentences no longer come in."""
    return version.details.get("format") != model_format()


def refitted_confidence(version: ModelVersion, edits: Sequence[Edit]) -> dict[str, Any]:
    """Details for the next version: this one's confidence, refitted to edits it has not learned."""
    tagger = current_tagger()
    asked = ((Request(tagger.tag(edit.english)), edit) for edit in edits[-MOST_EDITS:])
    return {TRUST: refit(builtin_engine(version), asked)}


def starter_text() -> list[Pair]:
    return [Pair(pair.en, pair.zh) for pair in starter_pairs()]


def keep_base_text(pairs: Sequence[Pair], with_starter: bool) -> dict[str, Any]:
    """Store the text that `medsum train` was given. Returns the version's details that name it."""
    stored = StoredFile.store("parallel.json", json.dumps(pairs, ensure_ascii=False).encode())
    return {"base": {"file": stored.pk, "with_starter": with_starter}}


def base_text(version: ModelVersion) -> list[Pair]:
    """What a version was trained on before any released work, for retraining to start from."""
    base = version.details.get("base")
    if base is None:
        return starter_text()
    given = [Pair(*pair) for pair in json.loads(StoredFile.objects.get(pk=base["file"]).read())]
    return starter_text() + given if base["with_starter"] else given
