"""Write a small backup for later releases to open: `python -m tests.make_backup_fixture NAME`.

Run it once for each release, with its version as NAME, and never again for a published one.
"""

import os
import sys
from pathlib import Path

import django

BACKUPS = Path(__file__).parent / "fixtures" / "backups"


def main(name):
    os.environ.pop("DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command

    from tests.sample_site import fill_site

    call_command("migrate", verbosity=0)
    fill_site()
    BACKUPS.mkdir(parents=True, exist_ok=True)
    call_command("backup", str(BACKUPS / f"{name}.zip"))


if __name__ == "__main__":
    main(sys.argv[1])
