"""Keep what a release stores, for later releases to open.

    DATABASE_URL=postgresql://… python -m tests.make_backup_fixture VERSION

It writes one small hospital three ways: a backup, a home on SQLite, and a dump of PostgreSQL.
Run it once for each release, and never again for a published one.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import django

from tests.support import PASSWORD, ROOT, scratch_database

BACKUPS = Path(__file__).parent / "fixtures" / "backups"
HOMES = BACKUPS.with_name("homes")
SECOND_SUMMARY = """Diagnosis:
1. Cough
2. Nausea

Course and Treatment:
She had nausea. She had cough. He had fever. She had fever for 3 days.

Discharge Medications:
Acetaminophen 500 mg 1# TID for 3 days"""


def work_on_second_summary(clinician):
    """Edited, joined, withheld, overridden, released, withdrawn, and left open."""
    from tests.sample_site import finish_jobs
    from translation.drafts import findings, selectors, services

    draft, _ = services.submit_text(
        text=SECOND_SUMMARY,
        user=clinician,
        patient_name="林小華",
        chart_number="7654321",
        idempotency_key="second",
        full=True,
    )
    finish_jobs()
    *_, nausea, cough, _fever, three_days, _medicine = selectors.segments_of(draft)
    services.set_withheld(segment=nausea, withheld=True, reason="Not hers.", user=clinician)
    services.join_with_next(segment=cough, base=cough.version, user=clinician)
    finish_jobs()
    services.save_text(
        segment=three_days, text="她發燒4天。", base=three_days.version, user=clinician
    )
    services.refresh_flags(draft=draft, each_sentence=True)
    for segment in selectors.segments_of(draft).filter(withheld=False):
        if keys := findings.open_errors(segment):
            services.override_errors(
                segment=segment, finding_keys=keys, reason="So.", user=clinician
            )
    draft.refresh_from_db()
    services.release(draft=draft, version=draft.version, user=clinician)
    finish_jobs()
    services.withdraw_release(draft=draft, reason="The days are wrong.", user=clinician)
    finish_jobs()


def fill_hospital(folder):
    from django.core.management import call_command
    from django.test import Client

    from medsum_site.api.tokens import issue_token
    from terminology.services import propose_term
    from tests.sample_site import MARKER, SYMPTOMS, fill_site
    from translation.drafts import services

    people = fill_site()
    clinician = people["clinician"]
    pairs = [
        {"en": f"{subject} {verb} {english}.", "zh": f"{pronoun}{chinese_verb}{chinese}。"}
        for subject, pronoun in [("He", "他"), ("She", "她")]
        for verb, chinese_verb in [("had", "有"), ("denied", "否認")]
        for english, chinese in SYMPTOMS.items()
    ]
    for name, chosen in [("base", pairs[:9]), ("more", pairs[9:])]:
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, chosen)))
    call_command("train", str(folder / "base.jsonl"), "--without-starter", "--force")
    call_command("learn", str(folder / "more.jsonl"))
    work_on_second_summary(clinician)
    propose_term(english="chills", slot_class="DIAGNOSIS", chinese="畏寒", user=clinician)
    issue_token(account=clinician, name="HIS", user=None)
    clinician.set_password(PASSWORD)
    clinician.save()
    browser = Client(headers={"Host": "127.0.0.1"})
    browser.post("/sign-in/", {"username": "clinician", "password": PASSWORD})
    browser.post("/summaries/", {"query": MARKER})
    browser.get("/learning/memory/")
    services.submit_text(text="She had nausea.", user=clinician)  # Its job is still waiting.


def main(version):
    server = os.environ.pop("DATABASE_URL")
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        os.environ.update(MEDSUM_HOME=str(home), DJANGO_SETTINGS_MODULE="medsum_site.settings")
        django.setup()
        from django.core.management import call_command
        from django.db import connection

        call_command("migrate", verbosity=0)
        fill_hospital(Path(folder))
        HOMES.mkdir(exist_ok=True)
        call_command("backup", str(backup := BACKUPS / f"{version}.zip"))
        connection.close()
        with zipfile.ZipFile(HOMES / f"{version}.zip", "w", zipfile.ZIP_LZMA) as archive:
            for path in [home / "medsum.sqlite3", *home.glob("models/*/*")]:
                archive.write(path, path.relative_to(home))
        with scratch_database(server) as url:
            restore = [sys.executable, ROOT / "manage.py", "restore", backup]
            subprocess.run(restore, env=os.environ | {"DATABASE_URL": url}, check=True)
            dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url])
        (HOMES / f"{version}.sql.gz").write_bytes(gzip.compress(dump))


if __name__ == "__main__":
    main(sys.argv[1])
