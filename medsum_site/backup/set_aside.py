"""The copy that a restore leaves in MEDSUM_HOME of the database that it replaces."""

import json
import mmap
import re
import zipfile
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from core.access.append_only import ERASED, QUOTING_ACTIONS
from medsum_site.backup import tables
from medsum_site.backup.writing import save_backup

_PREFIX = "before-restore-"
_DAMAGED = ".damaged"
_SQLITE_FILES = ("", "-wal", "-shm")
_FINGERPRINT = re.compile(rb"[0-9a-f]{64,}")


def _new_path(suffix: str) -> Path:
    return settings.MEDSUM_HOME / f"{_PREFIX}{timezone.now():%Y%m%d-%H%M%S-%f}{suffix}"


def save_copy() -> Path:
    path = _new_path(".zip.age" if settings.MEDSUM_BACKUP_KEY else ".zip")
    save_backup(path)
    return path


@contextmanager
def damaged_sqlite_moved() -> Iterator[Path]:
    """Its files come back if the restore fails."""
    database, aside = connection.settings_dict["NAME"], _new_path(_DAMAGED)
    pairs = [(Path(f"{database}{end}"), Path(f"{aside}{end}")) for end in _SQLITE_FILES]
    connection.close()
    for own, moved in pairs:
        if own.exists():
            own.rename(moved)
    try:
        yield aside
    except BaseException:
        connection.close()
        for own, moved in pairs:
            own.unlink(missing_ok=True)
            if moved.exists():
                moved.rename(own)
        raise


def readable_copies() -> list[Path]:
    home: Path = settings.MEDSUM_HOME
    return [*home.glob(f"{_PREFIX}*.zip"), *home.glob(f"{_PREFIX}*{_DAMAGED}*")]


def holds(copy: Path, fingerprints: Set[str], names: Callable[[str], bool]) -> bool:
    """Whether it has one of these summaries, or another under the same name or number."""
    if copy.suffix != ".zip":
        return _bytes_hold(copy, fingerprints)
    with zipfile.ZipFile(copy) as archive:
        return any(
            row["fingerprint"] in fingerprints
            or names(row["patient_name"])
            or names(row["chart_number"])
            for row in _rows(archive, "summaries.summary")
        )


def _bytes_hold(copy: Path, fingerprints: Set[str]) -> bool:
    if not copy.stat().st_size:
        return False
    with copy.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        runs = (run.decode() for run in _FINGERPRINT.findall(content))
        return any(run[at : at + 64] in fingerprints for run in runs for at in range(len(run) - 63))


def keep_only_audit_log(copy: Path) -> None:
    """A damaged database has none that can be read."""
    if copy.suffix != ".zip":
        for file in copy.parent.glob(f"{copy.stem}{_DAMAGED}*"):
            file.unlink()
        return
    log = copy.with_suffix(".audit.jsonl")
    log.touch(mode=0o600)
    with zipfile.ZipFile(copy) as archive, log.open("w", encoding="utf-8") as lines:
        for event in _rows(archive, "core.auditevent"):
            if event["action"].startswith(QUOTING_ACTIONS):
                event["details"] = ERASED
            print(json.dumps(event, ensure_ascii=False), file=lines)
    copy.unlink()


def _rows(archive: zipfile.ZipFile, label: str) -> Iterator[dict[str, Any]]:
    columns = json.loads(archive.read(tables.MANIFEST))["tables"][label]["columns"]
    with archive.open(tables.member_name(label)) as member:
        for line in member:
            yield dict(zip(columns, json.loads(line), strict=True))
