import io
import resource
import signal
import sqlite3
import stat
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection

from annotate.erasure.services import erase_summaries
from core.models import AuditEvent, User
from medsum_site.backup import tables, writing
from summaries.erasure.services import Reason
from summaries.models import Summary
from summaries.selectors import find_summaries
from summaries.services import add_summary
from tests.integration.deployment.installation import (
    MEDSUM,
    NEWEST_BACKUP,
    environment,
    medsum,
)
from tests.sample_site import MARKER, fill_site

pytestmark = pytest.mark.django_db(transaction=True)


def run(command, *arguments):
    call_command(command, *map(str, arguments), stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue()


def everything():
    def plain(row):
        return [bytes(value) if isinstance(value, memoryview) else value for value in row]

    rows = {
        label: model._base_manager.order_by("pk").values_list()
        for label, model in tables.stored_models(apps).items()
    }
    rows["core.auditevent"] = rows["core.auditevent"].exclude(action__startswith="backup.")
    return {label: [plain(row) for row in found] for label, found in rows.items()}


def altered(path, member, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[member] = change(members[member])
    with zipfile.ZipFile(copy := path.with_name("altered.zip"), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return copy


@pytest.mark.processes
def test_everything_comes_back_after_a_stay_in_another_installations_sqlite(tmp_path):
    """With DATABASE_URL set, this goes from PostgreSQL to SQLite and back."""
    fill_site()
    deleted = add_summary(text="Deleted later.", user=None)
    deleted_id = deleted.pk
    deleted.delete()
    before = everything()
    run("backup", tmp_path / "a.zip")
    assert stat.S_IMODE((tmp_path / "a.zip").stat().st_mode) == 0o600

    pilot = environment(tmp_path / "pilot")
    medsum("restore", "-", env=pilot, stdin=(tmp_path / "a.zip").read_bytes())
    (tmp_path / "b.zip").write_bytes(medsum("backup", "-", env=pilot).stdout)
    User.objects.create_user("latecomer")
    run("restore", tmp_path / "b.zip", "--replace")

    assert everything() == before
    assert find_summaries(MARKER).count() == 1
    assert add_summary(text="New.", user=None).pk > deleted_id
    with pytest.raises(IntegrityError, match="append-only"):
        AuditEvent.objects.all().delete()


def test_a_refused_or_failed_restore_changes_nothing(tmp_path, admin, settings):
    settings.MEDSUM_HOME = tmp_path
    add_summary(text="Cough.", user=admin)
    run("backup", good := tmp_path / "a.zip")
    User.objects.create_user("latecomer")
    before = everything()

    with pytest.raises(CommandError, match="--replace"):
        run("restore", good)
    for member, change, cause in [
        (tables.MANIFEST, lambda content: content[:50], "damaged"),
        (tables.MANIFEST, lambda content: content.replace(b"0001_", b"9999_"), "later release"),
        (tables.member_name("core.user"), lambda content: b"", "Rows of core.user are missing"),
    ]:
        with pytest.raises(CommandError, match=cause):
            run("restore", altered(good, member, change), "--replace")
    assert everything() == before
    (kept,) = tmp_path.glob("before-restore-*.zip")
    assert b"latecomer" in zipfile.ZipFile(kept).read(tables.member_name("core.user"))


def test_a_backup_is_of_one_moment_and_blocks_nobody(tmp_path, monkeypatch):
    write_table = writing._write_table

    def write_then_edit(archive, label, model):
        written = write_table(archive, label, model)
        if label == "summaries.summary":
            with ThreadPoolExecutor() as other:
                other.submit(
                    lambda: (add_summary(text="Meanwhile.", user=None), connection.close())
                )
        return written

    monkeypatch.setattr(writing, "_write_table", write_then_edit)
    run("backup", tmp_path / "a.zip")
    assert Summary.objects.count() == 1
    assert zipfile.ZipFile(tmp_path / "a.zip").read(tables.member_name("summaries.sentence")) == b""


def test_with_a_key_set_only_its_holder_reads_a_backup(tmp_path, settings):
    settings.MEDSUM_HOME = tmp_path
    key, other_key, backup = (tmp_path / name for name in ("key", "other", "a.age"))
    settings.MEDSUM_BACKUP_KEY = [run("backup_key", key).strip().partition("=")[2]]
    run("backup_key", other_key)
    with pytest.raises(CommandError, match="exists"):
        run("backup_key", key)
    add_summary(text=f"{MARKER} had cough.", user=None)
    run("backup", backup)
    assert not zipfile.is_zipfile(backup)

    (cut := tmp_path / "cut.age").write_bytes(backup.read_bytes()[:-20])
    for arguments, cause in [
        ([backup], "encrypted"),
        ([backup, "--key", other_key], "does not open"),
        ([backup, "--key", cut], "no whole secret key"),
        ([cut, "--key", key], "damaged"),
    ]:
        with pytest.raises(CommandError, match=cause):
            run("restore", *arguments)
    Summary.objects.all().delete()
    key.write_text(key.read_text(), encoding="utf-16", newline="\r\n")  # As Notepad may save it.
    run("restore", backup, "--key", key)
    assert find_summaries(MARKER).count() == 1
    assert [copy.suffix for copy in tmp_path.glob("before-restore-*")] == [".age"]

    settings.MEDSUM_BACKUP_KEY = ["a passphrase"]
    with pytest.raises(CommandError, match="begin with age1"):
        run("backup", tmp_path / "b.age")


def test_a_restore_does_not_bring_back_what_was_erased_since(tmp_path, settings):
    settings.MEDSUM_HOME = tmp_path
    erased, kept = (add_summary(text=text, user=None) for text in ("Cough.", "Fever."))
    run("backup", tmp_path / "a.zip")
    erase_summaries(
        summary_ids=[erased.pk], reason=Reason.REQUEST, even_if_released=False, user=None
    )
    assert "Erased again" in run("restore", tmp_path / "a.zip")
    assert list(Summary.objects.all()) == [kept]
    run("restore", tmp_path / "a.zip", "--undo-erasures")
    assert Summary.objects.count() == 2


@pytest.mark.processes
@pytest.mark.parametrize("unnamed", [True, False], ids=["local disk", "network share"])
def test_an_interrupted_backup_leaves_no_file(tmp_path, monkeypatch, unnamed):
    def stop(*arguments):
        assert (list(tmp_path.iterdir()) == []) is unnamed  # What SIGKILL would leave.
        signal.raise_signal(signal.SIGTERM)

    if not unnamed:
        monkeypatch.delattr("os.O_TMPFILE")
    monkeypatch.setattr(writing, "_write_table", stop)
    with pytest.raises(CommandError, match="Interrupted"):
        run("backup", tmp_path / "a.zip")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.processes
def test_a_damaged_database_and_a_full_disk_are_named(tmp_path):
    def refusal(*arguments, limit=resource.RLIM_INFINITY, stdout=None, **settings):
        done = subprocess.run(
            [*MEDSUM, *map(str, arguments)],
            env=env | settings,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )
        assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
        return done.stderr

    env, database = environment(tmp_path), tmp_path / "medsum.sqlite3"
    database.write_bytes(rubbish := b"not a database" * 1000)
    assert "disk is full" in refusal("restore", NEWEST_BACKUP, "--replace", limit=100_000)
    assert database.read_bytes() == rubbish

    medsum("restore", NEWEST_BACKUP, "--replace", env=env)
    assert [file.read_bytes() for file in tmp_path.glob("*.damaged")] == [rubbish]
    key = run("backup_key", tmp_path / "key").strip().partition("=")[2]
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        assert "No space left" in refusal("backup", "-", stdout=full)
        assert "No space left" in refusal("backup", "-", stdout=full, MEDSUM_BACKUP_KEY=key)

    with closing(sqlite3.connect(database)) as opened:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'summaries_sentence'"
        (page,) = opened.execute(query).fetchone()
    with database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(rubbish[:4096])
    assert "damaged. Add --replace" in refusal("restore", NEWEST_BACKUP)
