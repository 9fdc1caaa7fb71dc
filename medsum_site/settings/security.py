"""Who may connect and sign in, and what browsers are told."""

import secrets
from datetime import timedelta

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from medsum_site.settings import env
from medsum_site.settings.apps import INSTALLED_APPS
from medsum_site.settings.base import MEDSUM_HOME

# For a site behind the hospital's TLS proxy. `core.access.checks` says what else it needs.
MEDSUM_PRODUCTION = env.flag("MEDSUM_PRODUCTION")


def _stored_secret_key() -> str:
    path = MEDSUM_HOME / "secret_key"
    with FileLock(MEDSUM_HOME / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(64))
        return path.read_text()


def _secret_key() -> str:
    key = env.text("MEDSUM_SECRET_KEY")
    if MEDSUM_PRODUCTION and (len(key) < 50 or len(set(key)) < 10):
        raise ImproperlyConfigured(
            "MEDSUM_PRODUCTION needs a MEDSUM_SECRET_KEY of 50 or more random characters, the "
            "same on every machine. Make one with: openssl rand -hex 32"
        )
    return key or _stored_secret_key()


SECRET_KEY = _secret_key()
MEDSUM_ALLOWED_HOSTS = env.items("MEDSUM_ALLOWED_HOSTS")
# Health checks come by loopback.
ALLOWED_HOSTS = [*MEDSUM_ALLOWED_HOSTS, "localhost", "127.0.0.1", "[::1]"]

if MEDSUM_PRODUCTION:
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS.append("axes")

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "core.access.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "core.access.middleware.SignInMiddleware",
    "core.permissions.PermissionMiddleware",
    "axes.middleware.AxesMiddleware",
]

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "core.access.directory.DirectoryBackend",
]
_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator"},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
]

# The stored session ends this long after it was last saved, and activity saves it.
SESSION_COOKIE_AGE = 60 * env.number("MEDSUM_IDLE_MINUTES", 30)
SESSION_EXPIRE_AT_BROWSER_CLOSE = True

AXES_FAILURE_LIMIT = env.number("MEDSUM_LOCKOUT_FAILURES", 5)
AXES_COOLOFF_TIME = timedelta(minutes=env.number("MEDSUM_LOCKOUT_MINUTES", 15))
# A ward shares its computers and the proxy its address, so the account is what is locked.
AXES_LOCKOUT_PARAMETERS = ["username"]
SILENCED_SYSTEM_CHECKS = ["axes.W006"]
AXES_USERNAME_CALLABLE = "core.access.lockout.attempted_username"
AXES_LOCKOUT_CALLABLE = "core.access.lockout.locked_out_page"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True  # Sign-ins go to the audit log.
AXES_ENABLE_ADMIN = False

# Public keys. Whoever holds the secret key of any of them can open a backup.
MEDSUM_BACKUP_KEY = env.items("MEDSUM_BACKUP_KEY")
MEDSUM_DATABASE_ROLE = env.text("MEDSUM_DATABASE_ROLE")
MEDSUM_DATABASE_ROLE_PASSWORD = env.text("MEDSUM_DATABASE_ROLE_PASSWORD")

MEDSUM_LDAP_URL = env.text("MEDSUM_LDAP_URL")
MEDSUM_LDAP_STARTTLS = env.flag("MEDSUM_LDAP_STARTTLS", True)
MEDSUM_LDAP_CA_CERTS = env.text("MEDSUM_LDAP_CA_CERTS")
MEDSUM_LDAP_BIND_DN = env.text("MEDSUM_LDAP_BIND_DN")
MEDSUM_LDAP_BIND_PASSWORD = env.text("MEDSUM_LDAP_BIND_PASSWORD")
MEDSUM_LDAP_USER_BASE = env.text("MEDSUM_LDAP_USER_BASE")
MEDSUM_LDAP_USER_ATTRIBUTE = env.text("MEDSUM_LDAP_USER_ATTRIBUTE", "uid")
MEDSUM_LDAP_ROLE_GROUPS = {
    role: group
    for role in ("resident", "visiting_staff", "clinician", "admin")
    if (group := env.text(f"MEDSUM_LDAP_GROUP_{role.upper()}"))
}
