"""Who may connect and sign in, and what browsers are told."""

import secrets

from filelock import FileLock

from medsum_site.settings import env
from medsum_site.settings.base import MEDSUM_HOME


def _stored_secret_key() -> str:
    path = MEDSUM_HOME / "secret_key"
    with FileLock(MEDSUM_HOME / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(64))
        return path.read_text()


SECRET_KEY = env.text("MEDSUM_SECRET_KEY") or _stored_secret_key()
ALLOWED_HOSTS = env.items("MEDSUM_ALLOWED_HOSTS", "localhost,127.0.0.1,[::1]")

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "core.permissions.PermissionMiddleware",
]
