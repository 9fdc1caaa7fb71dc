"""The product's settings, in a scratch home. Only DATABASE_URL and REDIS_URL come from outside."""

import atexit
import os
import shutil
import tempfile

from hatch_build import compile_messages

for name in [name for name in os.environ if name.startswith("MEDSUM_")]:
    if not name.startswith(("MEDSUM_TEST_", "MEDSUM_MOSES_BIN")):
        del os.environ[name]
os.environ["MEDSUM_HOME"] = tempfile.mkdtemp(prefix="medsum-test-")
atexit.register(shutil.rmtree, os.environ["MEDSUM_HOME"], ignore_errors=True)
# Playwright keeps an event loop running in the thread that the tests query from.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
if "PYTEST_XDIST_WORKER" not in os.environ:
    compile_messages()

from medsum_site.settings import *  # noqa: E402, F403
from medsum_site.settings import DATABASES, MEDSUM_HOME  # noqa: E402

MEDSUM_JOBS_INLINE = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads lock as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": MEDSUM_HOME / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] = (
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
    )
# The test server starts a thread per request, and each would keep its connection.
DATABASES["default"]["CONN_MAX_AGE"] = 0
