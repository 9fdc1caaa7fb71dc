"""Apps, storage, jobs, languages and logging."""

import os
import sys
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from medsum_site.settings import env

SITE_DIR = Path(__file__).resolve().parent.parent
# A wheel holds templates and static files inside the package; a checkout, at its root.
ASSET_DIR = SITE_DIR if (SITE_DIR / "templates").is_dir() else SITE_DIR.parent

MEDSUM_HOME = Path(env.text("MEDSUM_HOME", "~/.medsum")).expanduser().resolve()
try:
    MEDSUM_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
except OSError as error:
    raise ImproperlyConfigured(f"MEDSUM_HOME: {MEDSUM_HOME}: {error.strerror}.") from None

MEDSUM_HOSPITAL = env.text("MEDSUM_HOSPITAL")
DEBUG = env.flag("MEDSUM_DEBUG")

ROOT_URLCONF = "medsum_site.urls"
WSGI_APPLICATION = "medsum_site.wsgi.application"
AUTH_USER_MODEL = "core.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
# The default keeps messages, which may quote a summary, in a cookie.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024
# An upload never goes to a temporary file. The web server limits its size.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
FILE_UPLOAD_MAX_MEMORY_SIZE = sys.maxsize

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "core.navigation.context",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSET_DIR / "static"]
# Served from where they are installed, so no collectstatic step can be forgotten.
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("zh-hant", "繁體中文"), ("en", "English")]
LOCALE_PATHS = [SITE_DIR / "locale"]
FORMAT_MODULE_PATH = ["medsum_site.formats"]
TIME_ZONE = env.text("MEDSUM_TIME_ZONE", "Asia/Taipei")
USE_TZ = True


def _database() -> dict[str, Any]:
    url = env.text("DATABASE_URL")
    if not url:
        # Compacting makes a nameless copy of the database, which belongs beside it.
        os.environ.setdefault("SQLITE_TMPDIR", str(MEDSUM_HOME))
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": MEDSUM_HOME / "medsum.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that turns into a write fails at once instead of waiting.
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;",
            },
        }
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgresql://user:password@host/name. "
            "Leave it unset to use SQLite."
        )
    try:
        database = dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:
        raise ImproperlyConfigured(
            "DATABASE_URL cannot be read. Percent-encode special characters in the password."
        ) from None
    return database


DATABASES = {"default": _database()}

REDIS_URL = env.text("REDIS_URL")
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://")):
    raise ImproperlyConfigured("REDIS_URL must look like redis://host:6379/0.")

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
        "max_retries": 0,
    }
else:
    _spool = MEDSUM_HOME / "broker"
    _spool.mkdir(exist_ok=True)
    CELERY_BROKER_URL = "filesystem://localhost//"
    CELERY_BROKER_TRANSPORT = "medsum_site.spool:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(_spool),
        "data_folder_out": str(_spool),
        "polling_interval": 0.2,
    }
# A lost message costs only a delay: `core.jobs` sends it again from the database.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "drafts"
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
MEDSUM_CELERY_APP = "medsum_site.celery.app"
MEDSUM_JOBS_INLINE = False  # Tests run jobs where they are queued.
MEDSUM_JOB_STALL_SECONDS = env.number("MEDSUM_JOB_STALL_SECONDS", 45, minimum=3)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "private": {
            "()": "core.logs.PrivateFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "waitress.queue": {"level": "ERROR"},
    },
}
