"""Configuration that stops start-up, each with what to do about it."""

import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import Error

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_LOOSE_SEPARATOR = re.compile(r"(\\.)| *([,=]) *")


def tight_dn(name: str) -> str:
    """Directories' own tools write `cn=doctors, dc=org`, which ldap3 refuses."""
    return _LOOSE_SEPARATOR.sub(lambda match: match[1] or match[2], name)


def production_checks(**kwargs: Any) -> list[Error]:
    return list(_production_errors())


def directory_checks(**kwargs: Any) -> list[Error]:
    return list(_directory_errors()) if settings.MEDSUM_LDAP_URL else []


def _production_errors() -> Iterator[Error]:
    hosts = settings.MEDSUM_ALLOWED_HOSTS
    if any("/" in host or (":" in host and not host.endswith("]")) for host in hosts):
        yield Error(
            "MEDSUM_ALLOWED_HOSTS holds a scheme, a port or a path.",
            hint="Give names alone, such as medsum.example.org.",
            id="access.E001",
        )
    if not settings.MEDSUM_PRODUCTION:
        return
    if not hosts or "*" in hosts:
        yield Error(
            "MEDSUM_PRODUCTION needs the names that browsers use for this site.",
            hint="Set MEDSUM_ALLOWED_HOSTS, such as medsum.example.org. * is not accepted.",
            id="access.E002",
        )
    if settings.DEBUG:
        yield Error(
            "MEDSUM_DEBUG would show patient text on error pages.",
            hint="Unset MEDSUM_DEBUG.",
            id="access.E003",
        )


def _directory_errors() -> Iterator[Error]:
    try:
        url = urlsplit(settings.MEDSUM_LDAP_URL)
        is_valid = url.scheme in ("ldap", "ldaps") and bool(url.hostname) and url.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        yield Error(
            "MEDSUM_LDAP_URL cannot be read.",
            hint="Write it as ldaps://host or ldap://host:389.",
            id="access.E010",
        )
    elif url.scheme == "ldap" and not (settings.MEDSUM_LDAP_STARTTLS or url.hostname in _LOOPBACK):
        yield Error(
            "Passwords would cross the network unencrypted.",
            hint="Use ldaps://, or leave MEDSUM_LDAP_STARTTLS on.",
            id="access.E011",
        )
    if not find_spec("ldap3"):
        yield Error(
            "MEDSUM_LDAP_URL is set, but the LDAP extra is not installed.",
            hint="Install medsum[ldap].",
            id="access.E012",
        )
    else:
        yield from _unreadable_names()
    if not settings.MEDSUM_LDAP_USER_BASE:
        yield Error(
            "MedSum does not know where the directory keeps its people.",
            hint="Set MEDSUM_LDAP_USER_BASE, such as ou=people,dc=example,dc=org.",
            id="access.E013",
        )
    if bool(settings.MEDSUM_LDAP_BIND_DN) != bool(settings.MEDSUM_LDAP_BIND_PASSWORD):
        yield Error(
            "Only one of MEDSUM_LDAP_BIND_DN and MEDSUM_LDAP_BIND_PASSWORD is set.",
            hint="Set both, or neither for an anonymous search.",
            id="access.E014",
        )
    if settings.MEDSUM_LDAP_CA_CERTS and not Path(settings.MEDSUM_LDAP_CA_CERTS).is_file():
        yield Error(
            "MEDSUM_LDAP_CA_CERTS is not a file.",
            hint="Give the path of the PEM file of the authority that signed the directory.",
            id="access.E015",
        )


def _unreadable_names() -> Iterator[Error]:
    from ldap3.core.exceptions import LDAPInvalidDnError
    from ldap3.utils.dn import safe_dn

    groups = settings.MEDSUM_LDAP_ROLE_GROUPS.items()
    names = {f"MEDSUM_LDAP_GROUP_{role.upper()}": group for role, group in groups}
    for setting, name in (
        names | {"MEDSUM_LDAP_USER_BASE": settings.MEDSUM_LDAP_USER_BASE}
    ).items():
        try:
            if name:
                safe_dn(tight_dn(name))
        except LDAPInvalidDnError:
            yield Error(
                f"{setting} is not a distinguished name.",
                hint="Write it whole, such as cn=doctors,dc=example,dc=org.",
                id="access.E016",
            )
