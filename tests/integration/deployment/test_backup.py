import io
import json
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection
from django.db.migrations.executor import MigrationExecutor

from core.models import AuditEvent, User
from medsum_site.backup import tables, writing
from summaries.models import Summary
from summaries.selectors import find_summaries
from summaries.services import add_summary
from tests.integration.deployment.installation import BACKUPS, environment, medsum
from tests.sample_site import CORRECTION, MARKER, fill_site
from translation.catalogue.drafter import current_drafter
from translation.drafts.selectors import released_pairs

pytestmark = pytest.mark.django_db(transaction=True)


def run(command, *arguments):
    call_command(command, *map(str, arguments), stdout=io.StringIO(), stderr=io.StringIO())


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


@pytest.mark.parametrize("backup", sorted(BACKUPS.glob("*.zip")), ids=lambda path: path.stem)
def test_each_releases_backup_opens_and_works(backup):
    run("restore", backup)
    assert Summary.objects.filter(patient_name=MARKER).count() == 1
    assert CORRECTION in [pair.zh for pair in released_pairs()]
    assert "噁心" in current_drafter().draft(["She had nausea."])[0].target


def test_a_backup_from_before_a_migration_is_migrated(tmp_path, admin):
    def without_access_app(content):
        manifest = json.loads(content)
        manifest["migrations"] = [node for node in manifest["migrations"] if node[0] != "access"]
        del manifest["tables"]["access.temporarypassword"]
        return json.dumps(manifest)

    run("backup", tmp_path / "a.zip")
    run("restore", altered(tmp_path / "a.zip", tables.MANIFEST, without_access_app), "--replace")
    executor = MigrationExecutor(connection)
    assert executor.migration_plan(executor.loader.graph.leaf_nodes()) == []
    assert User.objects.get() == admin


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
