"""What each release stored opens whole: its home, its PostgreSQL database and its backup."""

import gzip
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import IntegrityError, connection
from django.urls import reverse

from core import jobs
from core.models import AuditEvent, Job, User
from medsum_site.backup import restoring, tables
from summaries.selectors import find_summaries
from tests.integration.erasure.searching import places_holding
from tests.make_backup_fixture import BACKUPS, HOMES
from tests.sample_site import CORRECTION, MARKER
from tests.support import PASSWORD
from translation.drafts.models import Draft
from translation.learning.models import MemoryEntry
from translation.learning.services.remembering import follow_releases

pytestmark = pytest.mark.django_db(transaction=True)

VERSIONS = sorted(path.stem for path in BACKUPS.glob("*.zip"))
# What a migration may change, because it is worked out again from what is kept.
DERIVED = {
    "learning.correction": None,
    "learning.memoryentry": {"hold", "is_studied"},
}


def restore_backup(version, home):
    call_command("restore", BACKUPS / f"{version}.zip", stdout=io.StringIO(), stderr=io.StringIO())


def upgrade_in_place(version, home):
    """The test's database becomes the old one, page for page or statement for statement."""
    if connection.vendor == "sqlite":
        zipfile.ZipFile(HOMES / f"{version}.zip").extractall(home)
        connection.ensure_connection()
        with closing(sqlite3.connect(home / "medsum.sqlite3")) as old:
            old.backup(connection.connection)
        (home / "medsum.sqlite3").unlink()
    else:
        dump = gzip.decompress((HOMES / f"{version}.sql.gz").read_bytes()).decode()
        restoring._drop_tables()
        with connection.cursor() as cursor:
            cursor.execute("DROP FUNCTION audit_refuse")
            cursor.execute(re.sub(r"(?m)^\\(un)?restrict .*", "", dump))  # These are for psql.
    connection.close()
    call_command("migrate", verbosity=0)


def losses(version):
    """Each value that the release stored, and that is now missing or different."""
    models = tables.stored_models(apps)
    with zipfile.ZipFile(BACKUPS / f"{version}.zip") as archive:
        for label, table in json.loads(archive.read(tables.MANIFEST))["tables"].items():
            if (derived := DERIVED.get(label, set())) is None:
                continue
            key = models[label]._meta.pk.attname
            rows = json.dumps(list(models[label]._base_manager.values()), default=tables.to_json)
            present = {row[key]: row for row in json.loads(rows)}
            for line in archive.read(tables.member_name(label)).splitlines():
                old = dict(zip(table["columns"], json.loads(line), strict=True))
                new = present.get(old[key], {})
                for name in old.keys() - derived:
                    if new.get(name, ...) != old[name]:
                        yield label, old[key], name


@pytest.mark.parametrize("open_old", [upgrade_in_place, restore_backup])
@pytest.mark.parametrize("version", VERSIONS)
def test_nothing_is_lost_and_the_work_goes_on(version, open_old, tmp_path, settings, client_for):
    settings.MEDSUM_HOME = tmp_path
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    open_old(version, tmp_path)
    assert list(losses(version)) == []

    follow_releases()
    assert MemoryEntry.objects.in_use().filter(english="She denied nausea.").exists()
    clinician = User.objects.get(username="clinician")
    assert clinician.check_password(PASSWORD)
    released, withdrawn, waiting = Draft.objects.order_by("pk")
    jobs.finish_here(Job.objects.get(pk=waiting.job_id))
    browser = client_for(clinician)
    for page, draft, text in [
        ("text", released, CORRECTION),
        ("copy", released, CORRECTION),
        ("editor", withdrawn, "她發燒4天。"),
        ("editor", waiting, "噁心"),
    ]:
        assert text in browser.get(reverse(f"workbench:{page}", args=[draft.pk])).text
    assert find_summaries(MARKER).get() == released.summary

    admin = client_for(User.objects.get(username="admin"))
    log = admin.get(reverse("audit_log"), {"summary": released.pk}).context["rows"]
    assert {"summary.release", "worklist.search"} <= {entry.event.action for entry in log}
    with pytest.raises(IntegrityError, match="append-only"):
        AuditEvent.objects.all().delete()

    call_command("erase", "--summary", released.pk, "--yes", stdout=io.StringIO())
    assert places_holding([MARKER.lower(), "chart:1234567"], tmp_path) == set()
